"""When people answer: `hours` in pack.yaml. Times are in the zone of the `timezone` setting."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import count

import numpy as np

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_TIMES = re.compile(r"(\d\d?):([0-5]\d) ?- ?(\d\d?):([0-5]\d)")
_WHOLE_DAY = timedelta(days=1)

Shift = tuple[timedelta, timedelta]
"""From opening to closing, counted from midnight."""


@dataclass(frozen=True)
class Hours:
    shifts: Mapping[int, Shift]
    """By weekday. Monday is 0."""
    closed: frozenset[date] = frozenset()

    def is_open(self, at: datetime) -> bool:
        return self.next_opening(at) == at

    def next_opening(self, at: datetime) -> datetime:
        """`at` itself, if people are answering then."""
        days = (at.date() + timedelta(days=ahead) for ahead in count())
        shifts = (self._shift_on(day, at) for day in days if self.is_business_day(day))
        return next(max(opens, at) for opens, closes in shifts if at < closes)

    def is_business_day(self, day: date) -> bool:
        return day.weekday() in self.shifts and day not in self.closed

    def business_days_after(self, day: date, number: int) -> date:
        week = [weekday in self.shifts for weekday in range(7)]
        last = np.busday_offset(day, number, "backward", week, holidays=[*self.closed])
        return max(day, date.fromisoformat(str(last)))

    def _shift_on(self, day: date, at: datetime) -> tuple[datetime, datetime]:
        midnight = datetime.combine(day, time(), at.tzinfo)
        opens, closes = self.shifts[day.weekday()]
        return midnight + opens, midnight + closes


MONDAY_TO_FRIDAY = Hours(dict.fromkeys(range(5), (timedelta(), _WHOLE_DAY)))
"""The business days of a pack that gives no hours."""


def parse_hours(written: object) -> Hours:
    """Raises ValueError, with a cause for the pack's author."""
    if not isinstance(written, dict) or not written.keys() - {"closed"}:
        raise ValueError('expected days with their times, such as mon-fri: "09:00-18:00"')
    shifts: dict[int, Shift] = {}
    for days, times in written.items():
        for weekday in _weekdays(days) if days != "closed" else ():
            if weekday in shifts:
                raise ValueError(f"{_DAYS[weekday]} is given twice")
            shifts[weekday] = _shift(times)
    closed = written.get("closed") or []
    return Hours(shifts, frozenset(map(_day, closed if isinstance(closed, list) else [closed])))


def _weekdays(days: str) -> list[int]:
    names = days.lower().split("-")
    if len(names) > 2 or not set(names) <= set(_DAYS):
        raise ValueError(f"{days!r} is not a day such as sat, a range such as mon-fri, or closed")
    first, last = _DAYS.index(names[0]), _DAYS.index(names[-1])
    return [(first + ahead) % 7 for ahead in range((last - first) % 7 + 1)]


def _shift(times: object) -> Shift:
    if match := _TIMES.fullmatch(str(times)):
        opens, closes = (timedelta(hours=int(match[n]), minutes=int(match[n + 1])) for n in (1, 3))
        if opens < closes <= _WHOLE_DAY:
            return opens, closes
    raise ValueError(f'{times!r} is not a span within one day, such as "09:00-18:00"')


def _day(written: object) -> date:
    try:
        return date.fromisoformat(str(written))
    except ValueError:
        raise ValueError(f"{written!r} is not a date such as 2027-01-01") from None
