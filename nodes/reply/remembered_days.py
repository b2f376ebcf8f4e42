"""Dates and spans that follow from when things were said: "last Friday", told on 8 May."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from itertools import combinations

from najimi.text.figures import Figure

_DAYS_IN = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
NEAR = 45  # days: as far as "last month" reaches
YEARS_BACK = 20


@dataclass(frozen=True)
class RememberedDays:
    """They vouch only for the past, since a day to come may be taken for a promise."""

    days: Collection[date]
    today: date

    def explain(self, figure: Figure) -> bool:
        if not self.days:
            return False
        match figure:
            case Figure("weekday"):
                return True
            case Figure("date", value, year):
                month, _, day = value.partition("-")
                return self._is_near(int(year or 0), int(month), int(day or 1))
            case Figure("number", value) if len(value) == 4 and value.isdigit():
                return min(self.days).year - YEARS_BACK <= int(value) <= self.today.year
            case Figure("duration", value, unit) if value.isdigit() and unit in _DAYS_IN:
                pairs = combinations({*self.days, self.today}, 2)
                spans = (abs(one - other).days / _DAYS_IN[unit] for one, other in pairs)
                return any(abs(span - int(value)) < 1 for span in spans)
        return False

    def _is_near(self, year: int, month: int, day: int) -> bool:
        years = [year] if year else range(min(self.days).year - 1, self.today.year + 1)
        try:
            meant = [date(each, month, day) for each in years]
        except ValueError:
            return False
        past = [it for it in meant if it <= self.today]
        return any(abs(it - told).days <= NEAR for it in past for told in self.days)
