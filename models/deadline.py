"""Calls that end on time, retries included, whatever the model does.

A call is cancelled when time is up. If it blocks a thread, that thread is left behind.
"""

import asyncio
import logging
import random
import time
from asyncio import sleep
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import TypeVar

from najimi.models.failures import FreeTierError, TransientError, calling, timed_out

log = logging.getLogger(__name__)

ATTEMPTS = 3
FIRST_BACKOFF = 0.5
LONGEST_FREE_WAIT = 65
_ROUNDED_DOWN = 1.05  # Gemini gives its delay in whole seconds.

T = TypeVar("T")
Pieces = AsyncGenerator[str]


async def call(
    name: str, timeout: float | None, work: Callable[[], Awaitable[T]], *, retries: bool = True
) -> T:
    """A transient failure is retried within the timeout. With no timeout there is one attempt."""
    if timeout is None:
        with calling(name):
            return await work()
    deadline = time.monotonic() + timeout
    attempt = 1
    while True:
        try:
            with calling(name):
                return await _by(deadline, name, work)
        except TransientError as error:
            deadline += await _wait_or_give_up(error, attempt if retries else ATTEMPTS, deadline)
        attempt += 1


async def stream(name: str, timeout: float | None, source: Callable[[], Pieces]) -> Pieces:
    """Yield the non-empty pieces of `source()`, waiting at most `timeout` for each.

    Only the wait for the first piece is retried, or the reader would see the start twice.
    """

    async def begin() -> tuple[Pieces, str | None]:
        pieces = source()
        return pieces, await _next_text(pieces)

    pieces, piece = await call(name, timeout, begin)
    async with aclosing(pieces):
        while piece is not None:
            yield piece
            piece = await call(name, timeout, partial(_next_text, pieces), retries=False)


async def _next_text(pieces: Pieces) -> str | None:
    async for piece in pieces:
        if piece:
            return piece
        await asyncio.sleep(0)  # Lets the timeout end a stream of empty pieces.
    return None


async def _by(deadline: float, name: str, work: Callable[[], Awaitable[T]]) -> T:
    try:
        async with asyncio.timeout(_left(deadline)):
            return await work()
    except TimeoutError:
        raise timed_out(name) from None


async def _wait_or_give_up(error: TransientError, attempt: int, deadline: float) -> float:
    """Returns the part of the wait that does not count against the deadline."""
    backoff = FIRST_BACKOFF * 2 ** (attempt - 1) * random.uniform(0.5, 1)
    delay = backoff if error.delay is None else error.delay
    if attempt < ATTEMPTS and isinstance(error, FreeTierError):
        log.warning("%s Waiting %.0f s.", error, delay)
        await sleep(delay := min(delay * _ROUNDED_DOWN, LONGEST_FREE_WAIT))
        return delay
    if attempt == ATTEMPTS or delay >= _left(deadline):
        raise error
    await sleep(delay)
    return 0


def _left(deadline: float) -> float:
    return max(0, deadline - time.monotonic())
