"""Counts the tokens of one piece of work, whatever else the process is doing meanwhile."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Meter:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.tokens = (0, 0)
        """In and out."""

    def add(self, read: int, written: int) -> None:
        with self._lock:
            self.tokens = (self.tokens[0] + read, self.tokens[1] + written)


_meter = ContextVar[Meter | None]("meter", default=None)


@contextmanager
def metered() -> Iterator[Meter]:
    before = _meter.set(meter := Meter())
    try:
        yield meter
    finally:
        _meter.reset(before)


def count(read: int, written: int) -> None:
    if meter := _meter.get():
        meter.add(read, written)
