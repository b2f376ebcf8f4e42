"""Finds the days, weeks, months and years that a text mentions, in English and Japanese."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from najimi.text import spelling
from najimi.text.spelling import MONTH, NUMBER, WEEKDAY, pattern

Tense = Literal["past", "future", "nearest"]
"""Which way to look for a date that has no year, or a weekday that has no week."""

Period = tuple[date, date]
"""The first day, and the day after the last."""

UNIT = r"(?P<unit>day|week|month|year|日|週間?|[かヶヵカケ]月|年)"
_UNITS = {"日": "day", "週": "week", "月": "month", "年": "year"}
_DAYS = {
    "the day before yesterday": -2, "一昨日": -2, "おととい": -2,
    "yesterday": -1, "last night": -1, "昨日": -1, "きのう": -1, "昨夜": -1, "昨晩": -1,
    "today": 0, "this morning": 0, "tonight": 0, "今日": 0, "本日": 0, "今朝": 0, "今夜": 0,
    "the day after tomorrow": 2, "明後日": 2, "あさって": 2,
    "tomorrow": 1, "明日": 1, "あした": 1,
}  # fmt: skip
_STEPS = {
    "先々": -2, "一昨": -2, "last": -1, "先": -1, "去": -1, "昨": -1,
    "this": 0, "今": 0, "next": 1, "来": 1, "再来": 2,
}  # fmt: skip
_STEP = rf"(?P<step>{'|'.join(_STEPS)})"
_ONE_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Mention:
    before: str
    after: str
    """The words on either side, which say what the date is for."""
    first_day: date
    day_after: date
    start: int
    end: int


def mentions(text: str, today: date, tense: Tense) -> list[Mention]:
    """In the order written. Of two that overlap, the more exact is kept."""
    text = spelling.narrow(text).lower()
    taken = bytearray(len(text))
    found: dict[int, Mention] = {}
    for expression, resolve in _RULES:
        for match in expression.finditer(text):
            start, end = match.span()
            if any(taken[start:end]):
                continue
            taken[start:end] = b"\1" * (end - start)
            try:
                period = resolve(match, today, tense)
            except (ValueError, OverflowError):
                continue  # 30 February, or a million years ago
            around = text[max(start - 24, 0) : start], text[end : end + 12]
            found[start] = Mention(*around, *period, start, end)
    return [found[start] for start in sorted(found)]


def length(count: str | None, unit: str) -> relativedelta:
    number = 1 if count in (None, "a", "an") else int(spelling.number_value(str(count)))
    return _one(unit) * number


def _unit_name(unit: str) -> str:
    return next((name for kanji, name in _UNITS.items() if kanji in unit), unit)


def _one(unit: str) -> relativedelta:
    return {
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }[_unit_name(unit)]


def _day(day: date) -> Period:
    return day, day + _ONE_DAY


def _choose(periods: list[Period], today: date, tense: Tense) -> Period:
    if tense == "past":
        periods = [period for period in periods if period[0] <= today] or periods
    elif tense == "future":
        periods = [period for period in periods if period[1] > today] or periods
    return min(periods, key=lambda it: max(it[0] - today, today - it[1] + _ONE_DAY))


def _month_or_day(
    year: int | None, month: int, day: int | None, today: date, tense: Tense
) -> Period:
    def in_year(year: int) -> Period:
        first = date(year, month, day or 1)
        return first, first + _one("day" if day else "month")

    years = [year] if year else [today.year - 1, today.year, today.year + 1]
    return _choose([in_year(year) for year in years], today, tense)


def _calendar_date(match: re.Match[str], today: date, tense: Tense) -> Period:
    return _month_or_day(*spelling.date_parts(match), today, tense)


def _bare_month(match: re.Match[str], today: date, tense: Tense) -> Period:
    return _month_or_day(None, spelling.month_number(match[0]), None, today, tense)


def _bare_year(match: re.Match[str], today: date, tense: Tense) -> Period:
    year = int(match[0][:4])
    return date(year, 1, 1), date(year + 1, 1, 1)


def _named_day(match: re.Match[str], today: date, tense: Tense) -> Period:
    return _day(today + _ONE_DAY * _DAYS[match[0]])


def _named_period(match: re.Match[str], today: date, tense: Tense) -> Period:
    unit = _unit_name(match["unit"])
    this = {
        "week": today - _ONE_DAY * today.weekday(),
        "month": today.replace(day=1),
        "year": today.replace(month=1, day=1),
    }[unit]
    first = this + _one(unit) * _STEPS[match["step"]]
    return first, first + _one(unit)


def _day_of_named_period(match: re.Match[str], today: date, tense: Tense) -> Period:
    first, _ = _named_period(match, today, tense)
    if match["weekday"]:
        return _day(first + _ONE_DAY * spelling.weekday_index(match["weekday"]))
    if match["month"]:
        day = int(match["day"]) if match["day"] else None
        return _month_or_day(first.year, int(match["month"]), day, today, tense)
    return _day(first.replace(day=int(match["date"])))


def _weekday(match: re.Match[str], today: date, tense: Tense) -> Period:
    ahead = (spelling.weekday_index(match["weekday"]) - today.weekday()) % 7
    if match["step"] == "last":
        return _day(today + _ONE_DAY * (ahead - 7))
    if match["step"] == "next":
        return _day(today + _ONE_DAY * (ahead or 7))
    return _choose([_day(today + _ONE_DAY * days) for days in (ahead, ahead - 7)], today, tense)


def _distance(match: re.Match[str], today: date, tense: Tense) -> Period:
    span = length(match["count"], match["unit"])
    return _day(today - span if match[0].endswith(("ago", "前")) else today + span)


_COUNT = rf"(?P<count>{NUMBER}|\ban?\b)"
_RULES: list[tuple[re.Pattern[str], Callable[[re.Match[str], date, Tense], Period]]] = [
    (
        pattern(
            rf"{_STEP}(?P<unit>週|月|年)の?(?:(?<![月年])(?P<weekday>{WEEKDAY})"
            r"|(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?|(?P<date>\d\d?)日)"
        ),
        _day_of_named_period,
    ),
    (pattern(rf"{_COUNT} ?{UNIT}(?:s? ago|前|後)"), _distance),
    (pattern(rf"\bin {_COUNT} {UNIT}s?\b"), _distance),
    (spelling.CALENDAR_DATE, _calendar_date),
    (pattern("|".join(_DAYS)), _named_day),
    # "On Fridays" and "every Friday" are habits, not days.
    (pattern(rf"(?:{_STEP} )?(?<!every )(?<!毎週)(?P<weekday>{WEEKDAY})(?<!days)"), _weekday),
    (
        pattern(rf"(?<!the )(?<![出以]){_STEP} ?(?P<unit>week\b|month\b|year\b|週|月|年)"),
        _named_period,
    ),
    (pattern(rf"(?:(?<=\bin )|(?<=since )|(?<=until )|(?<=from )|(?<=\bof )){MONTH}"), _bare_month),
    (pattern(r"(?:(?<=\bin )|(?<=since )|(?<=until ))(?:19|20)\d\d\b|(?:19|20)\d\d年"), _bare_year),
]
