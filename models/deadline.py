"""Calls that end on time, retries included, whatever the model does.

An async call is cancelled when time is up. A blocking one cannot be, so it is left behind.
"""

import asyncio
import logging
import queue
import random
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from concurrent.futures import wait
from contextlib import aclosing, closing
from typing import TypeVar

from najimi.concurrency import finish, is_blocking, iterated, on_a_daemon, sleep
from najimi.models.failures import FreeTierError, TransientError, calling, timed_out

log = logging.getLogger(__name__)

ATTEMPTS = 3
FIRST_BACKOFF = 0.5
LONGEST_FREE_WAIT = 65
_ROUNDED_DOWN = 1.05  # Gemini gives its delay in whole seconds.

T = TypeVar("T")
Pieces = AsyncGenerator[str]


async def call(
    name: str, timeout: float | None, work: Callable[[], Awaitable[T]], *, patient: bool = True
) -> T:
    """With no timeout, or unless it is `patient`, the call is not tried again."""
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
            deadline += await _wait_or_give_up(error, attempt if patient else ATTEMPTS, deadline)
        attempt += 1


async def stream(name: str, timeout: float | None, source: Callable[[], Pieces]) -> Pieces:
    """Yield the non-empty pieces of `source()`, waiting at most `timeout` for each."""
    deadline = time.monotonic() + (timeout or 0)
    relay = _from_a_thread if is_blocking() else _from_this_task
    attempt = 1
    while True:
        begun = False
        pieces = source() if timeout is None else relay(name, source(), deadline, timeout)
        try:
            with calling(name):
                async with aclosing(pieces):
                    async for piece in pieces:
                        if piece:
                            begun = True
                            yield piece
            return
        except TransientError as error:
            if begun or timeout is None:  # The reader would see the start of the reply twice.
                raise
            deadline += await _wait_or_give_up(error, attempt, deadline)
        attempt += 1


async def _by(deadline: float, name: str, work: Callable[[], Awaitable[T]]) -> T:
    if is_blocking():
        outcome = on_a_daemon(lambda: finish(work()))
        if not wait([outcome], _left(deadline)).done:
            raise timed_out(name)
        return outcome.result()
    try:
        async with asyncio.timeout(_left(deadline)):
            return await work()
    except TimeoutError:
        raise timed_out(name) from None


async def _from_this_task(name: str, pieces: Pieces, deadline: float, timeout: float) -> Pieces:
    async with aclosing(pieces):
        while (piece := await _by(deadline, name, lambda: anext(pieces, None))) is not None:
            if piece:
                yield piece
                deadline = time.monotonic() + timeout
            elif not _left(deadline):
                raise timed_out(name)


async def _from_a_thread(name: str, pieces: Pieces, deadline: float, timeout: float) -> Pieces:
    arrived: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def read() -> None:
        with closing(iterated(pieces)) as each:
            for piece in each:
                if abandoned.is_set():
                    return
                if piece:
                    arrived.put(piece)

    outcome = on_a_daemon(read)
    outcome.add_done_callback(lambda _: arrived.put(None))
    try:
        while (piece := arrived.get(timeout=_left(deadline))) is not None:
            yield piece
            deadline = time.monotonic() + timeout
    except queue.Empty:
        raise timed_out(name) from None
    finally:
        abandoned.set()
    outcome.result()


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
    return min(max(0, deadline - time.monotonic()), threading.TIMEOUT_MAX)
