"""The figures that a reply may state: those in what the model was shown."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property

from najimi.text.figures import Figure, figures, spelled_figures


class KnownFigures:
    """Those of tool results, articles, memories and the customer's words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)

    # Read on first need, since most replies hold no figure.
    @cached_property
    def _stated(self) -> set[Figure]:
        return {figure for text in self._texts for figure in figures(text)}

    @cached_property
    def _supported(self) -> set[Figure]:
        return self._stated | {implied for it in self._stated for implied in _implied_by(it)}

    def unsupported(self, sentence: str) -> list[str]:
        """The figures that are not known, as the sentence spells them."""
        lacking = (words for words, figure in spelled_figures(sentence) if not self._has(figure))
        return list(dict.fromkeys(lacking))

    def _has(self, figure: Figure) -> bool:
        if figure in self._supported:
            return True
        if figure.kind == "money" and self._is_a_sum_or_difference(figure):
            return True
        if figure.kind == "date":
            # Years can only disagree when both sides state one.
            return Figure("date", figure.value) in self._stated
        # Tools return bare numbers and keep the unit in a field's name.
        takes_unit = figure.kind in ("money", "percent", "duration")
        return takes_unit and Figure("number", figure.value) in self._stated

    def _is_a_sum_or_difference(self, figure: Figure) -> bool:
        alike = (it for it in self._stated if (it.kind, it.unit) == ("money", figure.unit))
        amounts, wanted = {Decimal(it.value) for it in alike}, Decimal(figure.value)
        return any((wanted + it in amounts or wanted - it in amounts - {it}) for it in amounts)


def _implied_by(figure: Figure) -> Iterator[Figure]:
    """The vaguer ways to say the same thing."""
    if figure.kind in ("money", "percent", "duration"):
        yield Figure("number", figure.value)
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
