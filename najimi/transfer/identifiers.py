"""Ids as spreadsheets and databases save them."""

import re

from najimi import inputs
from najimi.errors import InputError
from najimi.text.folding import fold

SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z]+[!?]|DIV/0!)", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"[\W_ー]*(?:n[/.]?a|null|nil|none|na[nt]|undefined|unknown|missing|blank|empty|not ?set|tbd"
    r"|not (?:available|applicable|provided)|anonymous|guest|deleted(?: user)?"
    r"|不明|なし|無し|該当なし|未設定|未登録|未入力|空白|匿名|ゲスト|非会員)[\W_]*|[\W_ー]*|\\n"
)
_NOBODY = re.compile(r"0+|-1|0{8}(?:-0+){4}")
"""What shops put in a numeric column for a guest."""
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_AS_A_FLOAT = re.compile(r"\A(\d+)\.0")
_MOST_EXACT_DIGITS = 15


def is_placeholder(value: object) -> bool:
    """Such as `N/A`, `null` or a dash, which stand where there is no id."""
    text = fold(str(value)[: inputs.LONGEST_ID])
    return bool(_PLACEHOLDER.fullmatch(text) or SPREADSHEET_ERROR.fullmatch(text))


def customer_id(value: object) -> str:
    text = inputs.identifier(as_written(value, "customer id"))
    if is_placeholder(text) or _NOBODY.fullmatch(text):
        raise InputError(
            f"Its customer is {text!r}, which stands for no id, and may be several people."
        )
    return text


def as_written(value: object, what: str) -> object:
    """pandas saves 1001 as 1001.0 when its column has a blank."""
    if not (isinstance(value, str) and (whole := _AS_A_FLOAT.fullmatch(value))):
        return unrounded(value, what)
    is_exact = len(whole[1]) <= _MOST_EXACT_DIGITS
    return whole[1] if is_exact else unrounded(f"{float(value):E}", what)


def unrounded(value: object, what: str) -> object:
    if isinstance(value, str) and _ROUNDED.fullmatch(value):
        raise InputError(
            f"The {what} {value[:40]} was rounded by a spreadsheet, and has lost digits."
            " Export the file again, with that column as text."
        )
    return value
