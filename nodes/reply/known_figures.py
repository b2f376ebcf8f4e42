"""The figures that a reply may state: those shown to the model, and what follows from them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from najimi.nodes.reply.counts import counts_in, list_lengths
from najimi.nodes.reply.remembered_days import RememberedDays
from najimi.stores.records import Hit
from najimi.text.figures import Figure, figures, spelled_figures

MOST_TIMES = 36
"""The largest number by which a price is taken to have been multiplied."""
_SMALLER_UNIT = {
    "year": ("month", 12),
    "week": ("day", 7),
    "day": ("hour", 24),
    "hour": ("minute", 60),
}


class KnownFigures:
    """Those of tool results, articles, memories and the customer's words."""

    def __init__(self, texts: Iterable[str], days: RememberedDays | None = None) -> None:
        self._texts, self._days = list(texts), days

    def including(self, texts: Iterable[str], found: Iterable[Hit]) -> "KnownFigures":
        days, told = self._days, [hit.at for hit in found if hit.at]
        if days:
            days = replace(days, days={*days.days, *(at.date() for at in told)})
        # A search's hits can be counted: "You have asked about it 3 times".
        return KnownFigures([*self._texts, *texts, *map(str, range(1, len(told) + 1))], days)

    # Read on first need, since most replies hold no figure.
    @cached_property
    def _stated(self) -> set[Figure]:
        return {figure for text in self._texts for figure in figures(text)}

    @cached_property
    def _supported(self) -> set[Figure]:
        return self._stated | {implied for it in self._stated for implied in _implied_by(it)}

    @cached_property
    def _counts(self) -> set[Decimal]:
        in_digits = _values(self._stated, "number") | _values(self._stated, "duration")
        return in_digits.union(*map(counts_in, self._texts))

    def unsupported(self, sentence: str) -> list[str]:
        """The figures that are not known, as the sentence spells them."""
        spelled = spelled_figures(sentence)
        lacking = [(words, figure) for words, figure in spelled if not self._has(figure)]
        if not lacking:
            return []
        own = [figure for _, figure in spelled]
        times = counts_in(sentence) | _values(own, "number") | _values(own, "duration")
        rest = [it for it in lacking if not self._is_worked_out(it[1], times | self._counts)]
        # In "4 nights cost $200", the product vouches for the 4.
        factors = {n for n in times for _, it in lacking if self._is_a_multiple(it, {n})}
        rest = [it for it in rest if it[1].kind == "money" or not _values([it[1]]) & factors]
        return list(dict.fromkeys(words for words, _ in rest))

    def _has(self, figure: Figure) -> bool:
        if figure in self._supported or (self._days and self._days.explain(figure)):
            return True
        if figure.kind == "date":
            # Years can only disagree when both sides state one.
            return Figure("date", figure.value) in self._stated
        # Tools return bare numbers and keep the unit in a field's name.
        takes_unit = figure.kind in ("money", "percent", "duration")
        return takes_unit and Figure("number", figure.value) in self._stated

    def _is_worked_out(self, figure: Figure, times: set[Decimal]) -> bool:
        if figure.kind == "number":
            return Decimal(figure.value) in self._counts.union(*map(list_lengths, self._texts))
        if figure.kind == "duration":
            is_one = figure.value == "1" and 1 in self._counts
            return is_one or any(it in self._stated for it in _in_a_smaller_unit(figure))
        if figure.kind != "money":
            return False
        prices, wanted = self._prices(figure), Decimal(figure.value)
        shares = {it * rate / 100 for it in prices for rate in _values(self._stated, "percent")}
        return (
            any(wanted + it in prices or wanted - it in prices - {it} for it in prices)
            or self._is_a_multiple(figure, times)
            or any(abs(wanted - it) in shares for it in (Decimal(0), *prices))
        )

    def _is_a_multiple(self, figure: Figure, times: set[Decimal]) -> bool:
        if figure.kind != "money":
            return False
        products = (it * n for it in self._prices(figure) for n in times if 1 < n <= MOST_TIMES)
        return Decimal(figure.value) in products

    def _prices(self, like: Figure) -> set[Decimal]:
        return _values((it for it in self._stated if it.unit == like.unit), "money")


def _values(among: Iterable[Figure], kind: str | None = None) -> set[Decimal]:
    """Ranges, dates and ids have none."""
    wanted = (it.value for it in among if kind in (None, it.kind))
    return {Decimal(value) for value in wanted if re.fullmatch(r"\d+(\.\d+)?", value)}


def _in_a_smaller_unit(duration: Figure) -> Iterator[Figure]:
    if duration.unit in _SMALLER_UNIT and duration.value.isdigit():
        unit, times = _SMALLER_UNIT[duration.unit]
        yield Figure("duration", str(int(duration.value) * times), unit)


def _implied_by(figure: Figure) -> Iterator[Figure]:
    """The vaguer ways to say the same thing."""
    if figure.kind in ("money", "percent", "duration"):
        yield Figure("number", figure.value)
    if figure.kind in ("percent", "duration"):
        yield from _in_a_smaller_unit(figure)
        if "-" in figure.value:
            yield from (Figure("number", end) for end in figure.value.split("-"))
    if figure.unit == "business day":
        yield Figure("duration", figure.value, "day")
    if figure.kind == "id" and (serial := re.fullmatch(r"[A-Z]+(\d+)", figure.value)):
        yield Figure("number", serial[1])
    if figure.kind == "date":
        yield from _implied_by_date(figure.unit, *figure.value.split("-"))


def _implied_by_date(year: str, month: str, day: str = "") -> Iterator[Figure]:
    yield Figure("date", month)
    yield Figure("date", month, year)
    yield Figure("date", f"{month}-{day}")
    if not year:
        return
    yield Figure("number", year)
    try:
        weekday = date(int(year), int(month), int(day)).weekday()
    except ValueError:
        return
    yield Figure("weekday", str(weekday))
