"""Telling English from Japanese."""

import re
from typing import Literal

Language = Literal["en", "ja"]
JAPANESE = "ぁ-ゖァ-ヺー々㐀-鿿"
_JAPANESE_CHARACTER = re.compile(f"[{JAPANESE}ｦ-ﾟ]")
_LATIN_WORD = re.compile(r"\b[A-Za-z]+\b(?!-?\d)", re.ASCII)


def language_of(text: str) -> Language | None:
    """None when the text gives no sign, as with a bare order id."""
    japanese, words = len(_JAPANESE_CHARACTER.findall(text)), len(_LATIN_WORD.findall(text))
    if not japanese and not words:
        return None
    return "ja" if japanese > words * 1.5 else "en"
