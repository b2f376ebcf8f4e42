"""Limits on how often a caller may ask. Each worker counts by itself."""

import math
import time
from collections import OrderedDict
from collections.abc import Hashable

from fastapi import HTTPException

REMEMBERED_CALLERS = 100_000


class Rates:
    def __init__(self, what: str) -> None:
        self._what = what
        self._allowances = OrderedDict[Hashable, tuple[float, float]]()

    def spend(self, who: Hashable, a_minute: int) -> None:
        """Call it on the event loop."""
        left, then = self._allowances.pop(who, (a_minute, 0))
        left = min(a_minute, left + ((now := time.monotonic()) - then) * a_minute / 60)
        self._allowances[who] = (left - 1 if left >= 1 else left, now)
        if len(self._allowances) > REMEMBERED_CALLERS:
            self._allowances.popitem(last=False)
        if left < 1:
            wait = {"retry-after": str(math.ceil((1 - left) * 60 / a_minute))}
            raise HTTPException(429, f"The limit is {a_minute} {self._what} a minute.", wait)
