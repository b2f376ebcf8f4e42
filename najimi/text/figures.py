"""Reads the ids, amounts, durations, dates and other numbers of a text, whatever their spelling."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from najimi.text.spelling import (
    CALENDAR_DATE,
    NUMBER,
    WEEKDAY,
    date_parts,
    narrow,
    number_value,
    pattern,
    weekday_index,
)

Kind = Literal["id", "money", "percent", "duration", "date", "weekday", "time", "number"]


@dataclass(frozen=True, order=True)
class Figure:
    kind: Kind
    value: str
    # The currency of money, the unit of a duration, the year of a date.
    unit: str = ""


_CURRENCIES = {
    "USD": r"(?:us)?\$|usd|dollars?|bucks|米?ドル",
    "JPY": r"¥|jpy|yen|円",
    "EUR": r"€|eur|euros?|ユーロ",
    "GBP": r"£|gbp|pounds?|ポンド",
    "cent": r"cents?|セント",
}
_UNITS = {
    "business day": r"(?:business|working)[ -]days?|営業日",
    "day": r"(?:calendar )?days?|日間?",
    "week": r"weeks?|週間?",
    "month": r"months?|[かヶケカヵ箇]月",
    "year": r"years?|年間?",
    "hour": r"hours?|hrs?|時間",
    "minute": r"minutes?|mins?|分間?",
}
_CURRENCY = "|".join(_CURRENCIES.values())
_RANGE = rf"(?P<low>{NUMBER})(?:(?: ?[-~] ?| to | or |から)(?P<high>{NUMBER}))?"

_NOT_FIGURES = pattern(
    r"^[ *#(-]{0,6}\d{1,2}(?:\.(?!\d)|[)、])|\bstep \d\b|(?:ステップ|手順)\d(?!\d)"
    r"|\bone (?:moment|minute|second)\b|十分(?![間以ほ後])|[一1]日も早|一日中|万が?一"
)


def _amounts(match: re.Match[str]) -> list[str]:
    return [f"{number_value(text).normalize():f}" for text in match.group("low", "high") if text]


def _name(names: dict[str, str], spelling: str) -> str:
    return next(name for name, source in names.items() if pattern(source).fullmatch(spelling))


def _date(match: re.Match[str]) -> list[Figure]:
    year, month, day = date_parts(match)
    value = f"{month:02}-{day:02}" if day else f"{month:02}"
    return [Figure("date", value, str(year or ""))]


def _money(match: re.Match[str]) -> list[Figure]:
    return [Figure("money", value, _name(_CURRENCIES, match["unit"])) for value in _amounts(match)]


def _duration(match: re.Match[str]) -> list[Figure]:
    unit, amounts = _name(_UNITS, match["unit"]), _amounts(match)
    if unit == "year" and len(amounts[0]) == 4:
        return [Figure("number", amount) for amount in amounts]
    return [Figure("duration", "-".join(amounts), unit)]


def _time(match: re.Match[str]) -> list[Figure]:
    hour, half = int(match["hour"]), (match.groupdict().get("half") or "").lower()
    if half:
        hour = hour % 12 + (12 if half[0] == "p" or half == "午後" else 0)
    minute = "30" if match["minute"] == "半" else match["minute"] or "0"
    return [Figure("time", f"{hour:02}:{int(minute):02}")]


def _id(match: re.Match[str]) -> list[Figure]:
    return [Figure("id", re.sub("[-_]", "", match[0]).upper())]


def _digits(match: re.Match[str]) -> list[Figure]:
    return [Figure("number", re.sub(r"\D", "", match[0]))]


def _number(match: re.Match[str]) -> list[Figure]:
    if match[0].isdigit():
        return _digits(match)
    return [Figure("number", f"{number_value(match[0]).normalize():f}")]


# In order of precedence: what one reader takes, the later ones do not see.
_READERS: tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], list[Figure]]], ...] = (
    (pattern(r"(?<![a-z\d])(?!(?:usd|jpy|eur|gbp)\d|(?-i:[a-z]+)-\d{1,2}\b)"
             r"[a-z]{1,12}[-_]?\d[a-z\d]*+(?:-\d[a-z\d]*+)*+"), _id),
    (CALENDAR_DATE, _date),
    (pattern(r"(?<!\d)(?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b"), _time),
    (pattern(r"(?<!\d)t?(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d(?:\.\d+)?(?:z|[+-]\d\d:\d\d)?)?"),
     _time),
    (pattern(r"(?P<half>午[前後])?(?<!\d)(?P<hour>\d\d?)時(?!間)(?P<minute>半|\d\d?(?=分))?分?"),
     _time),
    (pattern(rf"(?<![a-z])(?P<unit>(?:us)?\$|[¥€£]|usd|jpy|eur|gbp) ?(?P<low>{NUMBER})"
             rf"(?:[-~](?P<high>{NUMBER}))?"), _money),
    (pattern(rf"{_RANGE} ?(?P<unit>{_CURRENCY})(?![a-z])"), _money),
    (pattern(rf"{_RANGE} ?(?:%|per ?cent\b|パーセント)"),
     lambda match: [Figure("percent", "-".join(_amounts(match)))]),
    (pattern(r"(?<![\d.])(?P<tenths>\d)割"),
     lambda match: [Figure("percent", str(int(match["tenths"]) * 10))]),
    (pattern(rf"between (?P<low>{NUMBER}) and (?P<high>{NUMBER}) "
             rf"(?P<unit>{'|'.join(_UNITS.values())})\b"), _duration),
    (pattern(rf"(?P<low>{NUMBER})(?:(?:(?:営業日|日)?(?: ?[-~] ?|から)| to | or )"
             rf"(?P<high>{NUMBER}))?"
             rf"[ -]?(?P<unit>{'|'.join(_UNITS.values())})(?![a-z])"), _duration),
    (pattern(WEEKDAY), lambda match: [Figure("weekday", str(weekday_index(match[0])))]),
    (pattern(r"(?<!\d)(?:\(\d{2,4}\) ?|\d{1,4}[- ])\d{2,4}[- ]\d{3,4}(?:-\d{3,4})?(?!\d)"
             r"|(?<!\d)\d{3}-\d{4}(?!\d)"), _digits),
    (pattern(r"(?<![a-z\d])\d++[a-z]++\d[a-z\d]*+"), _id),
    # Number words with no unit are mostly idioms: "one of", 一緒, 一度.
    (pattern(rf"(?=\d){NUMBER}|\d+"), _number),
)  # fmt: skip


def figures(text: str) -> set[Figure]:
    return {figure for _, figure in spelled_figures(text)}


def spelled_figures(text: str) -> list[tuple[str, Figure]]:
    """Each figure in order, with the words that state it."""
    return [(text[start:end], figure) for (start, end), figure in sorted(_scan(text))]


def _scan(text: str) -> Iterator[tuple[tuple[int, int], Figure]]:
    rest = _NOT_FIGURES.sub(_blank, narrow(text))
    for shape, read in _READERS:
        for match in shape.finditer(rest):
            for figure in read(match):
                yield match.span(), figure
        rest = shape.sub(_blank, rest)


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])
