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
from najimi.text.spelling import pattern

MOST_TIMES = 36
"""The largest number by which a price is taken to have been multiplied."""
_A_YEAR = pattern(r"\b(?:year|annual)|年[間額]|[1一]年")
_MONTHLY = pattern(r"(?:\b(?:a|per|each|every) |/)month|monthly|月額|毎月|月々")
_SMALLER_UNIT = {
    "year": ("month", 12),
    "week": ("day", 7),
    "day": ("hour", 24),
    "hour": ("minute", 60),
}


class KnownFigures:
    """Those of tool results, articles, memories and the customer's words."""

    def __init__(
        self, texts: Iterable[str], days: RememberedDays | None = None, hits: int = 0
    ) -> None:
        self._texts, self._days, self._hits = list(texts), days, hits

    def including(self, texts: Iterable[str], found: Iterable[Hit]) -> "KnownFigures":
        days, told = self._days, [hit.at for hit in found if hit.at]
        if days:
            days = replace(days, days={*days.days, *(at.date() for at in told)})
        return KnownFigures([*self._texts, *texts], days, max(self._hits, len(told)))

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
        lacking = [it for it in lacking if not self._is_a_price_with_dots(it[0])]
        if not lacking:
            return []
        own = [figure for _, figure in spelled]
        working = self._working_shown(own, counts_in(sentence))
        if _A_YEAR.search(sentence) and any(map(_MONTHLY.search, self._texts)):
            working |= {_times(it, Decimal(12)) for it in self._stated if it.kind == "money"}
        rest = [it for it in lacking if not (it[1] in working or self._is_worked_out(it[1]))]
        return list(dict.fromkeys(words for words, _ in rest))

    def _working_shown(self, own: list[Figure], in_words: set[Decimal]) -> set[Figure]:
        """The 4 and the $200 of "4 nights are $200", if the 4 is known or it adds "at $50"."""
        counts = [it for it in own if it.kind in ("number", "duration")]
        amounts = [it for it in own if it.kind == "money"]
        working: set[Figure] = set()
        for price in (it for it in self._stated if it.kind == "money"):
            for count in in_words | _values(counts):
                total = _times(price, count)
                is_grounded = price in amounts or (count in self._counts and count <= MOST_TIMES)
                if is_grounded and count > 1 and total in amounts:
                    working |= {total, *(it for it in counts if count in _values([it]))}
        return working

    def _is_a_price_with_dots(self, words: str) -> bool:
        """Many languages write ¥80,000 as ¥80.000, and a translation keeps the spelling."""
        regrouped = figures(re.sub(r"\.(?=\d{3}(?!\d))", ",", words))
        return any(it.kind == "money" and it in self._stated for it in regrouped)

    def _has(self, figure: Figure) -> bool:
        if figure in self._supported or (self._days and self._days.explain(figure)):
            return True
        if figure.kind == "date":
            # Years can only disagree when both sides state one.
            return Figure("date", figure.value) in self._stated
        # Tools return bare numbers and keep the unit in a field's name.
        takes_unit = figure.kind in ("money", "percent", "duration")
        return takes_unit and Figure("number", figure.value) in self._stated

    def _is_worked_out(self, figure: Figure) -> bool:
        if figure.kind == "number":
            # A search's hits can be counted: "You have asked about it 3 times".
            hits = map(Decimal, range(1, self._hits + 1))
            counts = self._counts.union(hits, *map(list_lengths, self._texts))
            return Decimal(figure.value) in counts
        if figure.kind == "duration":
            is_one = figure.value == "1" and 1 in self._counts
            return is_one or any(it in self._stated for it in _in_a_smaller_unit(figure))
        if figure.kind != "money":
            return False
        prices, wanted = self._prices(figure), Decimal(figure.value)
        shares = {it * rate / 100 for it in prices for rate in _values(self._stated, "percent")}
        return (
            any(wanted + it in prices or wanted - it in prices - {it} for it in prices)
            or any(wanted == it * n for it in prices for n in self._counts if 1 < n <= MOST_TIMES)
            or any(abs(wanted - it) in shares for it in (Decimal(0), *prices))
        )

    def _prices(self, like: Figure) -> set[Decimal]:
        return _values((it for it in self._stated if it.unit == like.unit), "money")


def _values(among: Iterable[Figure], kind: str | None = None) -> set[Decimal]:
    """Ranges, dates and ids have none."""
    wanted = (it.value for it in among if kind in (None, it.kind))
    return {Decimal(value) for value in wanted if re.fullmatch(r"\d+(\.\d+)?", value)}


def _times(price: Figure, count: Decimal) -> Figure:
    return replace(price, value=f"{(Decimal(price.value) * count).normalize():f}")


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
