"""A promise's due date, read by patterns, since a small model cannot work it out."""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from najimi.packs.hours import MONDAY_TO_FRIDAY, Hours
from najimi.text.date_mentions import length, mentions
from najimi.text.spelling import NUMBER, narrow, number_value, pattern, weekday_index


class Firmness(IntEnum):
    MENTIONED = 0  # "on Friday"
    SPAN = 1  # "within 3 days", which may also be a term of sale
    LIMIT = 2  # "by Friday"


class Deadline(NamedTuple):
    firmness: Firmness
    last_day: date


class _Found(NamedTuple):
    start: int
    end: int
    last_day: date
    is_a_span: bool = False


BusinessDays = int

_FAR_OFF = timedelta(days=270)
_REST_OF = {
    **dict.fromkeys(("week", "週"), relativedelta(weekday=6)),
    **dict.fromkeys(("month", "月"), relativedelta(day=31)),
    **dict.fromkeys(("year", "年"), relativedelta(month=12, day=31)),
    "翌月": relativedelta(months=1, day=31),
}
_BY = pattern(
    r"\b(by|before|no later than) (the )?"
    r"((end of (the )?(business )?day|close of business|eod|cob|noon|[\d:]{1,5} ?[ap]m),? (on )?)?"
    r"(end of )?(the )?$"
)
_BY_AFTER = pattern(r"(\(.\))?(末日?|いっぱい)?(の?(午前|午後|\d\d?時)){0,2}(まで|迄|中に)")
_NAMES_A_THING = ("'s", "のご", "分")

_SINCE_OR_IF = (
    r"\b(?:because|if|unless|provided|although|given that"
    r"|(?:as|since|as long as) (?:you|your|it|its|we|i|they|the|this))\b"
)
_WILL = r"(?:'ll| will| shall| should)\b"
_CLAUSE_START = pattern(
    r"(?<=[,;.!?] )|(?<=[、。])|(?<=ので|ため|たら|れば|なら|場合)"
    rf"|(?={_SINCE_OR_IF})|(?<= )(?=(?:we|i|you|it){_WILL})"
)
_BACKGROUND = pattern(
    rf"\A{_SINCE_OR_IF}"
    r"|\A(?:you|it|they|(?:your|the) \w{1,20}) (?:was|were|(?:ha(?:ve|s|d) )?\w{3,20}ed)\b"
    r"(?:(?! and ).){0,60} within "
    r"|(?:た(?:ので|ため|から|ら)|場合|なら|れば)、?\Z"
    r"|以内[^、。]{0,20}(?:(?:です|な|の|ございます)(?:ので|ため|から)|につき)、?\Z"
    r"|以内に[^、。]{0,20}(?:され|し|いただい|頂い|っ)た"
)
_LOOKS_AHEAD = pattern(rf"{_WILL}|\b(?:scheduled|expected|due|takes?)\b|ます(?!ので|から|ため)")


def due(promise: str, now: datetime, hours: Hours = MONDAY_TO_FRIDAY) -> date | None:
    """The last day on which a promise is on time."""
    firmest = max(_deadlines(promise, now, hours), default=None)
    return firmest.last_day if firmest else None


def _deadlines(promise: str, now: datetime, hours: Hours) -> Iterator[Deadline]:
    """Those that have not passed. Of two that overlap, the longer wording is kept."""
    text, today = _without_background(narrow(promise).lower()), now.date()
    # A date that has just passed is read as next year's: "the 1 March charge".
    found = [
        _Found(it.start, it.end, it.day_after - timedelta(days=1))
        if it.first_day - today < _FAR_OFF
        else _Found(it.start, it.end, date.min)
        for it in mentions(text, today, "future")
    ]
    found += _by_the_rules(text, now, hours)
    taken = bytearray(len(text))
    for start, end, last_day, is_a_span in sorted(
        found, key=lambda it: (it.start - it.end, not it.is_a_span)
    ):
        if any(taken[start:end]):
            continue
        taken[start:end] = b"\1" * (end - start)
        if last_day < today:
            continue
        if _BY.search(text[max(start - 50, 0) : start]) or _BY_AFTER.match(text, end):
            yield Deadline(Firmness.LIMIT, last_day)
        elif is_a_span:
            yield Deadline(Firmness.SPAN, last_day)
        elif not text.startswith(_NAMES_A_THING, end):
            yield Deadline(Firmness.MENTIONED, last_day)


def _without_background(text: str) -> str:
    """Reasons and conditions have dates of their own: "as you cancelled within 14 days"."""
    parts = _CLAUSE_START.split(text)
    return "".join(it for it in parts if not _BACKGROUND.search(it) or _LOOKS_AHEAD.search(it))


def _by_the_rules(text: str, now: datetime, hours: Hours) -> Iterator[_Found]:
    for expression, resolve in _RULES:
        for match in expression.finditer(text):
            try:
                read = resolve(match, now)
                last_day = (
                    read if isinstance(read, date) else hours.business_days_after(now.date(), read)
                )
            except (ValueError, OverflowError):
                continue  # 30 February, or a million years
            yield _Found(*match.span(), last_day, resolve is _span)


def _span(match: re.Match[str], now: datetime) -> date | BusinessDays:
    count, unit = match["count"], match["unit"]
    number = 1 if count in ("a", "an") else int(number_value(count))
    if unit.startswith(("h", "時間")):
        return (now + timedelta(hours=number)).date()
    if unit.startswith(("min", "分")):
        return (now + timedelta(minutes=number)).date()
    if match["working"] and unit in ("day", "日"):
        return number
    return now.date() + length(count, unit)


def _next_business_day(match: re.Match[str], now: datetime) -> BusinessDays:
    return 2 if match["second"] else 1


def _numeric_date(match: re.Match[str], now: datetime) -> date:
    """Only where the day cannot be taken for the month."""
    month, day = sorted(map(int, match.group("one", "other")))
    return date(int(match["year"]), month, day) if day > 12 or day == month else date.min


def _end_of_period(match: re.Match[str], now: datetime) -> date:
    return now.date() + _REST_OF.get(match["period"] or match["period_ja"], relativedelta())


def _day_of_the_month(match: re.Match[str], now: datetime) -> date:
    day = int(match["day"])
    return now.date() + relativedelta(months=int(bool(match["next"]) or day < now.day), day=day)


def _month_and_day(match: re.Match[str], now: datetime) -> date:
    day = date(now.year, int(match["month"]), int(match["day"]))
    ahead = day if day >= now.date() else day + relativedelta(years=1)
    return ahead if ahead - now.date() < _FAR_OFF else date.min


def _short_weekday(match: re.Match[str], now: datetime) -> date:
    skip = int(bool(match["next"]))
    return now.date() + relativedelta(days=skip, weekday=weekday_index(match["weekday"]))


def _monday(_: re.Match[str], now: datetime) -> date:
    return now.date() + relativedelta(days=1, weekday=0)


_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
_AFTER_A_PREPOSITION = r"(?:(?<=\bby )|(?<=\bon )|(?<=before )|(?<=than )|(?<=until ))"
# "The 2nd attempt" and "the 3rd floor" are no days.
_NO_NOUN_FOLLOWS = r"(?! (?!(?:a[st]|and|but|by|for|i[fn]?|or|so|to|via|we|with|you)\b)[a-z])"
# In a promise these can only lie ahead, so they are read more freely than in other messages.
_RULES: list[tuple[re.Pattern[str], Callable[[re.Match[str], datetime], date | BusinessDays]]] = [
    (
        pattern(r"(?<![\d./])(?P<one>\d\d?)[./](?P<other>\d\d?)[./](?P<year>20\d\d)(?!\d)"),
        _numeric_date,
    ),
    (
        pattern(
            rf"\b(?:within|in|takes?|allow|up to) (?:the next |about |around )?"
            rf"(?:{NUMBER} ?(?:-|to|or) ?)?(?P<count>{NUMBER}|an?\b)[ -]?"
            r"(?P<working>business |working )?(?P<unit>min(?:ute)?|h(?:our|r)?|day|week|month)s?\b"
        ),
        _span,
    ),
    (
        pattern(
            rf"(?<![月\d])(?P<count>{NUMBER})(?P<working>営業)?"
            r"(?P<unit>分|時間|日|週間|[かヶヵカケ]月)間?(?:以内|ほど|程度|前後|で|後)"
        ),
        _span,
    ),
    (
        pattern(r"\b(?:next|following) (?:business|working) day|(?:翌(?P<second>々)?|次の)営業日"),
        _next_business_day,
    ),
    (
        pattern(
            r"\bend of (?:the |this )?(?:business |working )?"
            r"(?P<period>day|week|month|year)\b(?! of)"
            r"|(?P<period_ja>翌月|週|月|年)(?:末日?|内)"
            r"|\b(?:eod|cob|close of business|this (?:afternoon|evening))\b"
        ),
        _end_of_period,
    ),
    (
        pattern(
            rf"{_AFTER_A_PREPOSITION}(?:the )?{_DAY}(?:st|nd|rd|th)\b"
            rf"(?: of (?:this|the|(?P<next>next)) month|{_NO_NOUN_FOLLOWS})"
        ),
        _day_of_the_month,
    ),
    (
        pattern(
            rf"(?:(?P<next>翌月)の?|(?<![月\d])){_DAY}日(?=まで|迄|中に|に(?!\d|一|つき)|\(.\))"
        ),
        _day_of_the_month,
    ),
    # Japanese puts the month first. In English, 3/10 could be either.
    (
        pattern(
            rf"(?<![\d/])(?P<month>\d\d?)/{_DAY}(?=まで|迄|中に|に(?![しな減割])|\([月火水木金土日]\))"
        ),
        _month_and_day,
    ),
    (
        pattern(
            rf"{_AFTER_A_PREPOSITION}(?:this |(?P<next>next) )?"
            r"(?P<weekday>mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b(?!'s)"
        ),
        _short_weekday,
    ),
    (pattern("週明け"), _monday),
]
