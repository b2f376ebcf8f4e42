"""The numbers that a text gives without digits: in words, or as the length of a list."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from najimi.text.sentences import sentences
from najimi.text.spelling import NUMBER, number_value, pattern

_IN_WORDS = pattern(rf"(?<![\d,.])(?!\d){NUMBER}")
_OTHER_WORDS = {
    1: pattern(r"\b(?:once|single|first|an? (?:day|week|month|year|hour))\b|ひと[つり]"),
    2: pattern(r"\b(?:twice|both|pair|double|second)\b|ふた[つり]|両方"),
    3: pattern(r"\b(?:third|triple)\b"),
    12: pattern(r"\b(?:dozen|years?|yearly|annual(?:ly)?)\b|年[間額]"),
}
_BULLET = re.compile(r"(?:^|\s)(?:[-*•]|\d{1,2}[.)])\s|・")
_BETWEEN_ITEMS = re.compile(r"[,;] (?:and |or )?| and | or |、")


def counts_in(text: str) -> set[Decimal]:
    in_words = {number_value(found[0]) for found in _IN_WORDS.finditer(text)}
    return in_words | {Decimal(count) for count, it in _OTHER_WORDS.items() if it.search(text)}


def list_lengths(text: str) -> set[Decimal]:
    lengths = [len(_BULLET.findall(text))]
    lengths += (len(_BETWEEN_ITEMS.split(sentence)) for sentence in sentences(text))
    with suppress(ValueError):
        lengths += _array_lengths(json.loads(text))
    # Any sentence with one comma would pass for a list of two.
    return {Decimal(length) for length in lengths if length > 2}


def _array_lengths(value: object) -> Iterator[int]:
    """Also how many of a list's rows share a field's value, such as those that are in stock."""
    if isinstance(value, list | dict):
        items = [*value.values()] if isinstance(value, dict) else value
        yield len(items)
        fields = (field for row in items if isinstance(row, dict) for field in row.items())
        yield from Counter(field for field in fields if isinstance(field[1], bool | str)).values()
        for item in items:
            yield from _array_lengths(item)
