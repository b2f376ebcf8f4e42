"""How numbers, weekdays and calendar dates are spelled in English and Japanese."""

import re
from decimal import Decimal

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u00a0‐‑‒–—−〜￥’", "  ------~¥'"
)


def narrow(text: str) -> str:
    """Full-width forms as ASCII, one for one, so that positions hold in the original."""
    return text.translate(_NARROW)


def pattern(source: str) -> re.Pattern[str]:
    # ASCII word boundaries also fall between Japanese and Latin characters.
    return re.compile(source, re.ASCII | re.IGNORECASE | re.MULTILINE)


_SMALL = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = (
    {word: value for value, word in enumerate(_SMALL, 1)}
    | {word: value * 10 for value, word in enumerate(_TENS, 2)}
    | {kanji: value for value, kanji in enumerate("一二三四五六七八九", 1)}
)
_SCALES = {"十": 10, "百": 100, "hundred": 100, "千": 1000}
_GROUP_SCALES = {"thousand": 10**3, "万": 10**4, "million": 10**6, "億": 10**8}

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,24}+)(?:\.\d{1,9})?"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[:9])}))?|{'|'.join(_SMALL)})\b"
NUMBER = (
    rf"(?:(?<!\d){_DIGITS}(?:[百千万億]{{1,2}}(?:{_DIGITS})?){{0,4}}(?!\d)"
    r"(?: (?:thousand|million)\b)?"
    rf"|\b{_BELOW_100}(?: (?:hundred|thousand|million)\b(?: (?:and )?{_BELOW_100})?){{0,3}}"
    r"|[一二三四五六七八九十百千][一二三四五六七八九十百千万億]{0,11})"
)
_NUMBER_PART = pattern(r"[\d.]+|[a-z]+|[^ -]")


def number_value(text: str) -> Decimal:
    """The value of a text that matches NUMBER."""
    total = group = last = Decimal(0)
    for part in _NUMBER_PART.findall(text.lower().replace(",", "")):
        if part in _SCALES:
            group, last = group + (last or 1) * _SCALES[part], Decimal(0)
        elif part in _GROUP_SCALES:
            total += (group + last) * _GROUP_SCALES[part]
            group = last = Decimal(0)
        elif part != "and":
            last += _VALUES.get(part) or Decimal(part)
    return total + group + last


_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEKDAY = (
    r"(?:\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|\b(?-i:Mon|Tues?|Wed|Thu(?:rs)?|Fri)\b"
    r"|[月火水木金土日]曜日?|(?<=\()[月火水木金土日](?=\)))"
)


def weekday_index(text: str) -> int:
    """Monday is 0."""
    return _WEEKDAYS.index(text[:3].lower()) if text.isascii() else "月火水木金土日".index(text[0])


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"
)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_ORDINAL = r"(?:st|nd|rd|th)?\b"
_MAY_AS_A_VERB = r"(?-i:may) (?:be|have|not|take|arrive|need|still|also|require|apply)\b"
# A group is named for its part of the date, then numbered to keep the names apart.
CALENDAR_DATE = pattern(
    rf"(?<!\d)(?P<y1>{_YEAR})[-/.](?P<m1>{_MONTH_NUMBER})[-/.](?P<d1>{_DAY})(?!\d)"
    rf"|(?<!\d)(?:(?P<y2>{_YEAR})年 ?)?(?P<m2>{_MONTH_NUMBER}|十[一二]?|[一二三四五六七八九])月"
    rf"(?: ?(?P<d2>{_DAY}|[一二三四五六七八九十]{{1,3}})日)?"
    rf"|\b(?P<d3>{_DAY}){_ORDINAL} (?:of )?(?!{_MAY_AS_A_VERB})(?P<m3>{MONTH})"
    rf"(?:,? (?P<y3>{_YEAR})\b)?"
    rf"|\b(?P<m4>{MONTH})\.? (?:the )?(?P<d4>{_DAY}){_ORDINAL}(?:,? (?P<y4>{_YEAR})\b)?"
    rf"|\b(?P<m5>{MONTH}),? (?P<y5>{_YEAR})\b"
    # Slashed dates only where day and month cannot be swapped; 24/7 is not a date.
    rf"|(?<![\d/])(?!24/7\b)(?:(?P<m6>{_MONTH_NUMBER})/(?P<d6>1[3-9]|2\d|3[01])"
    rf"|(?P<d7>1[3-9]|2\d|3[01])/(?P<m7>{_MONTH_NUMBER}))(?:/(?P<y6>{_YEAR}))?(?![\d/])"
)


def month_number(text: str) -> int:
    name = text[:3].lower()
    return _MONTHS.index(name) + 1 if name in _MONTHS else int(number_value(text))


def date_parts(match: re.Match[str]) -> tuple[int | None, int, int | None]:
    """The year, month and day of a CALENDAR_DATE, as far as it states them."""
    parts = {name[0]: text for name, text in match.groupdict().items() if text}
    year, day = (int(number_value(parts[key])) if key in parts else None for key in "yd")
    return year, month_number(parts["m"]), day
