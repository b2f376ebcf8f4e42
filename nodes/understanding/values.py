"""Whether the value that a model gave for a detail is borne out by its evidence."""

import re
from datetime import date
from typing import Any

from najimi.packs.details import Detail
from najimi.text.folding import find_span, fold
from najimi.text.spelling import WEEKDAY, narrow, pattern
from najimi.text.terms import terms
from najimi.text.values import scan

SHARE_OF_TERMS = 0.6
"""Joining two remarks into one value takes a few words that neither had."""

# What may stand around a date, a time or a number without changing it. A pattern's own \W is
# ASCII, and would take any Japanese word for punctuation.
_FILLER = pattern(r"\b(on|at|the|for|please|it's|is)\b|で?お願いします|です|[にではの]|(?u:\W)")
_WEEKDAY = pattern(WEEKDAY)


def is_borne_out(detail: Detail, value: Any, words: str) -> bool:
    """An id, a contact or free text must be in the words. Anything else is the model's reading."""
    if detail.pattern or detail.type in ("email", "phone"):
        figures = re.sub(r"\D", "", str(value))
        is_by_figures = bool(figures) and detail.type != "email"
        return fold(str(value)) in fold(words) or (
            is_by_figures and figures in re.sub(r"\D", "", narrow(words))
        )
    if detail.type != "text" or detail.choices or find_span(words, str(value)):
        return True
    own = set(terms(str(value)))
    has_its_figures = set(re.findall(r"\d+", fold(value))) <= set(re.findall(r"\d+", fold(words)))
    shared = own.intersection(terms(words))
    return has_its_figures and bool(own) and len(shared) >= SHARE_OF_TERMS * len(own)


def read_whole(detail: Detail, quote: str, today: date) -> Any:
    """Code's own reading, if its grammar covers the whole quote. Otherwise None."""
    if detail.pattern or detail.type == "text":
        found = detail.values_in(quote) if detail.pattern else [detail.as_value(quote)]
        return found[0] if len(found) == 1 else None
    rest = narrow(quote)
    for span in reversed(scan(quote, today)):
        # A number beside a date changes it, as in "2 Fridays".
        if span.kind != "number" or detail.type not in ("date", "time"):
            rest = f"{rest[: span.start]} {rest[span.end :]}"
    found = detail.found_in(quote, today)
    return found[0] if len(found) == 1 and not _FILLER.sub("", rest) else None


def can_mean(detail: Detail, quote: str, read: Any, proposed: Any) -> bool:
    """Which Friday, which month's 5th and which 7 o'clock is for the conversation to say."""
    if detail.type == "date":
        ours, theirs = date.fromisoformat(read), date.fromisoformat(proposed)
        if figures := re.findall(r"\d+", narrow(quote)):
            return ours.day == theirs.day and figures == [str(ours.day)]
        return bool(_WEEKDAY.search(quote)) and ours.weekday() == theirs.weekday()
    if detail.type == "time" and not re.search(r"[ap]\.?m\b|午[前後]", fold(quote)):
        return (int(read[:2]) % 12, read[2:]) == (int(proposed[:2]) % 12, proposed[2:])
    return bool(detail.pattern or detail.type == "text")
