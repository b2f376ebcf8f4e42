"""Invented memories and queries, with words as unevenly common as real ones."""

import random
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, product

EACH = 200
"""Memories a customer."""

_WORDS = ["".join(parts) for parts in product("bdgklmnprstv", "aeiou", "klmnrt", "aeiou")]
_RANKS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def texts(customer: str, count: int) -> list[str]:
    chance = random.Random(customer)
    return [f"I {_words(chance, chance.randint(6, 18))} {number}." for number in range(count)]


def queries(customers: int, count: int) -> list[tuple[str, str]]:
    """Evenly spread over the customers, who come round again when there are too few."""
    chance, step = random.Random(count), max(customers // count, 1)
    return [(f"c{n * step % customers}", f"What about {_words(chance, 6)}?") for n in range(count)]


def in_turn(works: Sequence[Callable[..., object]], cases: Iterable[Sequence[str]]) -> list[float]:
    """The median milliseconds of each, when all take each case before any takes the next."""
    spent = [[_milliseconds(work, case) for work in works] for case in cases]
    return [round(statistics.median(each), 2) for each in zip(*spent, strict=True)]


def _milliseconds(work: Callable[..., object], arguments: Sequence[str]) -> float:
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


def _words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS, cum_weights=_RANKS, k=count))
