"""How many requests are worked on at once: of one customer's, and of everybody's."""

import asyncio
import random
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from threading import Semaphore

from fastapi import HTTPException

MOST_WAITING = 64
"""Of one customer's requests."""


class Queues:
    """Keeps one customer's requests from crowding out the rest while they wait for each other."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._by_customer: dict[str | None, tuple[asyncio.Semaphore, list[None]]] = {}

    @asynccontextmanager
    async def of(self, customer: str | None) -> AsyncIterator[None]:
        new = (asyncio.Semaphore(self._at_once), list[None]())
        places, waiting = self._by_customer.setdefault(customer, new)
        if len(waiting) >= MOST_WAITING:
            raise _busy(429, "Too many of this customer's requests are waiting.")
        waiting.append(None)
        try:
            async with places:
                yield
        finally:
            waiting.pop()
            if not waiting:
                del self._by_customer[customer]


class Capacity:
    def __init__(self, most: int) -> None:
        self._places = Semaphore(most)

    @contextmanager
    def taken(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise _busy(503, "The server has as many turns as it can take.")
        try:
            yield
        finally:
            self._places.release()


def _busy(status: int, why: str) -> HTTPException:
    # Spread out, so that those who were refused together do not come back together.
    return HTTPException(status, why, {"retry-after": str(random.randint(1, 4))})
