"""Government ids, passports and bank accounts, known by their label or by a shape of their own."""

import re
from collections.abc import Iterator

from stdnum import iban
from stdnum.us import ssn

from najimi.text.secrets.labels import (
    BANK_ACCOUNT,
    BANK_LABEL,
    ID_LABEL,
    ID_NUMBER,
    IS,
    NOT_A_QUANTITY,
    OWNER,
    PASSPORT,
    PASSPORT_LABEL,
    Found,
    pattern,
)
from najimi.text.secrets.numbers import follows_another_label

_NUMBER = r"(?:[ _]?(?:number|num|no\.?|id)(?![a-z])| ?の?(?:番号|ナンバー))?(?: ?\([^()]{1,20}\))?"
# As in "TK 1234567", "C01X00T47", "20-00-00" and "QQ 12 34 56 C".
_VALUE = (
    r"((?-i:[A-Z]{1,4}[ -])?(?=[a-z]{0,9}\d)[a-z\d]{1,34}+"
    r"(?:[.ー-][a-z\d]{1,12}+| (?-i:[A-Z]{0,4})\d{2,10}+(?![/:]\d)){0,8}(?-i: [A-D]\b(?! [a-z]))?)"
)
_FEWEST_DIGITS = 5
_DATE_OR_SUM = pattern(
    r"\A(?:(?:19|20)\d\d[.-]\d\d?[.-]\d\d?|\d\d?[.-]\d\d?[.-](?:19|20)\d\d|\d+\.\d\d)\Z"
)


def _after(label: str) -> re.Pattern[str]:
    """Matches may overlap, since one number can be part of the next one's label."""
    return pattern(rf"(?={label}{_NUMBER}{OWNER}(?: to |を)?{IS}第?{_VALUE}{NOT_A_QUANTITY})")


_LABELLED = (
    (_after(PASSPORT_LABEL), PASSPORT),
    (_after(ID_LABEL), ID_NUMBER),
    (_after(BANK_LABEL), BANK_ACCOUNT),
)
# Where no bank is spoken of, an account is the customer's account with the shop.
_ANY_ACCOUNT = _after(
    r"(?:\b(?:account|acct\.?|a/c)|普通|当座|銀行|支店|記号|(?<=\d{5})[ 、,]{0,2}番号)"
)
_ABOUT_A_BANK = pattern(
    rf"{BANK_LABEL}|\b(?:bank|wire|swift|bic|direct debit|direct deposit|ach)\b"
    r"|銀行|信金|信用金庫|ゆうちょ|振り?込|口座|支店.{0,3}(?:普通|当座)"
)
_IBAN = pattern(r"(?<![a-z\d])(?=([a-z]{2}\d\d(?:[ -]?[a-z\d]){11,30}))")
_WORD_END = pattern(r"[a-z\d](?![a-z\d])")
_SSN = pattern(r"(?<![\w+-])(?<!\d )\d{3}([ -])\d\d\1\d{4}(?![\w-]| \d{3})")


def find(plain: str, asked: str) -> Iterator[Found]:
    ibans = [*_ibans(plain)]
    yield from ibans
    rules = [*_LABELLED]
    if _ABOUT_A_BANK.search(plain) or _ABOUT_A_BANK.search(asked):
        rules.append((_ANY_ACCOUNT, BANK_ACCOUNT))
    # The check digits know better than a label where an IBAN ends.
    taken = {start for start, _, _ in ibans}
    for rule, placeholder in rules:
        for match in rule.finditer(plain):
            is_long = sum(map(str.isdigit, match[1])) >= _FEWEST_DIGITS
            if is_long and match.start(1) not in taken and not _DATE_OR_SUM.match(match[1]):
                yield *match.span(1), placeholder
    for match in _SSN.finditer(plain):
        is_valid = ssn.is_valid(match[0].replace(" ", "-"))
        if is_valid and not follows_another_label(plain, match.start()):
            yield *match.span(), ID_NUMBER


def _ibans(plain: str) -> Iterator[Found]:
    """An IBAN is written in groups, so the words after one look like more of it."""
    for match in _IBAN.finditer(plain):
        for last in _WORD_END.finditer(match[1]):
            if iban.is_valid(match[1][: last.end()], check_country=False):
                yield match.start(), match.start() + last.end(), BANK_ACCOUNT
                break
