"""Finds the days, times, numbers and contact details that a text gives, with where each stands."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from najimi.text import dates
from najimi.text.date_mentions import Tense, mentions
from najimi.text.spelling import NUMBER, WEEKDAY, narrow, number_value, pattern, weekday_index

Scanned = Literal["date", "time", "email", "phone", "number"]


@dataclass(frozen=True)
class Found:
    kind: Scanned
    start: int
    end: int
    value: str | int | float


_HOUR = r"(?:2[0-3]|[01]?\d|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_PART_OF_DAY = r"morning|afternoon|evening|night"
_CLOCK = pattern(
    rf"(?:\b(?P<lead>{_PART_OF_DAY})(?: at| around)? )?"
    r"(?:\b(?:a )?(?P<offset>half|quarter|\d\d?|five|ten|twenty) (?P<way>past|after|to) )?"
    rf"(?<![\w:.$-])(?P<hour>{_HOUR})(?:[:.](?P<minute>[0-5]\d)| (?P<worded>thirty|fifteen))?(?!\d)"
    r"(?P<sharp> ?o[\"' ]{0,2}clock)?"
    rf"(?: ?(?P<half>[ap])\.?m\b|(?: in the| at| this)? (?P<part>{_PART_OF_DAY})\b| (?=tonight))?"
)
_CLOCK_JA = pattern(
    r"(?P<half>午[前後]|朝|昼|夕方|夜|晩)?の?(?<!\d)(?P<hour>\d\d?|[一二三四五六七八九十]{1,3})時(?!間)"
    r"(?:(?P<minute>\d\d?)分|(?P<worded>半))?"
)
_NOON = pattern(r"\b(?:12 )?(?:noon|midday)\b|正午")
_BEFORE_A_TIME = pattern(r"\b(?:at|around|by) $")
_MINUTES = {"half": 30, "quarter": 15, "半": 30}
_LATE = ("p", "afternoon", "evening", "night", "午後", "夕方", "夜", "晩")
_EARLY = ("a", "morning", "午前", "朝")
_FIRST_HOUR_OF_BUSINESS = 8
_WEEKDAY_OF_A_WEEK = pattern(
    rf"(?P<day>{WEEKDAY}),? (?:of )?(?P<week>this|next) week"
    rf"|\b(?P<week2>this|next) week(?:'s|,| on)? (?P<day2>{WEEKDAY})"
)
_DAY_OF_A_MONTH = pattern(
    r"(?<![\d月])(?P<day>3[01]|[12]\d|0?[1-9])"
    r"(?:(?:st|nd|rd|th)\b(?! (?:floor|st|ave|street))|日(?![間分前後以]))"
    r"(?: (?:day )?of (?P<month>this|next|the) month)?"
)
_AFTER_TOMORROW = pattern(r"(?<!the )\bday after tomorrow")
_EMAIL = pattern(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_PHONE = pattern(r"(?<![\w-])\+?\(?\d(?:[ ()-]{0,2}\d){6,14}(?![\w-])")
_NUMBER = pattern(rf"(?<![a-z\d-]){NUMBER}(?!\d|st\b|nd\b|rd\b|th\b)")


def scan(text: str, today: date) -> list[Found]:
    """In the order written. No two overlap: the 3 of "3 pm" is a time, and no number."""
    rest, found = narrow(text), []
    for read in (_emails, _days, _times, _phones, _numbers):
        for it in list(read(rest, today)):
            if "\0" not in rest[it.start : it.end]:
                rest = rest[: it.start] + "\0" * (it.end - it.start) + rest[it.end :]
                found.append(it)
    return sorted(found, key=lambda it: it.start)


def _days(text: str, today: date) -> Iterator[Found]:
    for match in _WEEKDAY_OF_A_WEEK.finditer(text):
        weeks = (match["week"] or match["week2"]).lower() == "next"
        ahead = weekday_index(match["day"] or match["day2"]) - today.weekday() + 7 * weeks
        yield Found("date", *match.span(), str(today + timedelta(days=ahead)))
    for match in _AFTER_TOMORROW.finditer(text):
        yield Found("date", *match.span(), str(today + timedelta(days=2)))
    # A detail is mostly about what is to come, and "I made a mistake, Monday" is not the past.
    tense: Tense = "past" if dates.is_about_the_past(text) else "future"
    for it in mentions(text, today, tense):
        if (it.day_after - it.first_day).days == 1:
            yield Found("date", it.start, it.end, str(it.first_day))
    for match in _DAY_OF_A_MONTH.finditer(text):
        day, month = int(match["day"]), (match["month"] or "").lower()
        step = (day < today.day) if tense == "future" else -(day > today.day)
        step = {"this": 0, "next": 1}.get(month, step)
        with suppress(ValueError):  # The 31st of a short month.
            in_month = today.replace(day=1) + relativedelta(months=step)
            yield Found("date", *match.span(), str(in_month.replace(day=day)))


def _times(text: str, _: date) -> Iterator[Found]:
    for match in _NOON.finditer(text):
        yield Found("time", *match.span(), "12:00")
    for match in (*_CLOCK_JA.finditer(text), *_CLOCK.finditer(text)):
        part = {name: it.lower() for name, it in match.groupdict().items() if it}
        is_bare = match.re is _CLOCK and part.keys() <= {"hour", "offset", "way"}
        cued = _BEFORE_A_TIME.search(text, max(match.start() - 8, 0), match.start())
        if is_bare and not (cued or part.get("offset") in _MINUTES):
            continue
        if "." in match[0] and not part.keys() & {"half", "part", "lead"}:
            continue  # 12.50 is a price.
        hour, when = _count(part["hour"]), part.get("half") or part.get("part") or part.get("lead")
        if when in _EARLY:
            hour = hour if part.get("way") == "to" else hour % 12
        elif hour < 12 and (
            when in _LATE or (hour < _FIRST_HOUR_OF_BUSINESS and part["hour"][0] != "0")
        ):
            hour += 12
        offset = _count(part.get("offset", "0")) * (-1 if part.get("way") == "to" else 1)
        minute = _count(part.get("minute") or part.get("worded") or "0")
        if hour <= 24 and minute < 60:
            total = (60 * hour + minute + offset) % (24 * 60)
            yield Found("time", *match.span(), f"{total // 60:02}:{total % 60:02}")


def _emails(text: str, _: date) -> Iterator[Found]:
    return (Found("email", *it.span(), it[0]) for it in _EMAIL.finditer(text))


def _phones(text: str, _: date) -> Iterator[Found]:
    return (Found("phone", *it.span(), it[0]) for it in _PHONE.finditer(text))


def _numbers(text: str, _: date) -> Iterator[Found]:
    for match in _NUMBER.finditer(text):
        value = number_value(match[0])
        yield Found("number", *match.span(), int(value) if value == int(value) else float(value))


def _count(words: str) -> int:
    return _MINUTES.get(words) or int(number_value(words))
