"""Calls that end on time, retries included, whatever the model does.

A LangChain object cannot be interrupted, so it runs in a daemon thread that is left behind when
time is up. A ThreadPoolExecutor would not do: the process waits for its threads on exit.
"""

import contextvars
import logging
import queue
import random
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import closing
from typing import TypeVar

from najimi.models.failures import FreeTierError, TransientError, calling, timed_out

log = logging.getLogger(__name__)

ATTEMPTS = 3
FIRST_BACKOFF = 0.5
LONGEST_FREE_WAIT = 65
_ROUNDED_DOWN = 1.05  # Gemini gives its delay in whole seconds.

T = TypeVar("T")


def call(name: str, timeout: float | None, work: Callable[[], T], *, patient: bool = True) -> T:
    """Return `work()`. With no timeout it runs once, in the caller's thread.

    A call that is not `patient` is not tried again.
    """
    if timeout is None:
        with calling(name):
            return work()
    deadline = time.monotonic() + timeout
    attempt = 1
    while True:
        outcome = _start(name, work)
        if not wait([outcome], _left(deadline)).done:
            raise timed_out(name)
        try:
            return outcome.result()
        except TransientError as error:
            deadline += _wait_or_give_up(error, attempt if patient else ATTEMPTS, deadline)
        attempt += 1


def stream(
    name: str, timeout: float | None, source: Callable[[], Generator[str]]
) -> Generator[str]:
    """Yield the non-empty pieces of `source()`, waiting at most `timeout` for each."""
    if timeout is None:
        with calling(name), closing(source()) as pieces:
            yield from filter(None, pieces)
        return
    deadline = time.monotonic() + timeout
    attempt = 1
    while True:
        begun = False
        try:
            with closing(_relay(name, source, deadline, timeout)) as pieces:
                for piece in pieces:
                    begun = True
                    yield piece
            return
        except TransientError as error:
            if begun:  # The reader would see the start of the reply twice.
                raise
            deadline += _wait_or_give_up(error, attempt, deadline)
        attempt += 1


def _relay(
    name: str, source: Callable[[], Generator[str]], deadline: float, timeout: float
) -> Generator[str]:
    arrived: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def read() -> None:
        with closing(source()) as pieces:
            for piece in pieces:
                if abandoned.is_set():
                    return
                if piece:
                    arrived.put(piece)

    outcome = _start(name, read)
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


def _start(name: str, work: Callable[[], T]) -> Future[T]:
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            with calling(name):
                outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    # LangChain finds the enclosing run's callbacks in context variables.
    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(run,), name="najimi-model", daemon=True).start()
    return outcome


def _wait_or_give_up(error: TransientError, attempt: int, deadline: float) -> float:
    """Returns the part of the wait that does not count against the deadline."""
    backoff = FIRST_BACKOFF * 2 ** (attempt - 1) * random.uniform(0.5, 1)
    delay = backoff if error.delay is None else error.delay
    if attempt < ATTEMPTS and isinstance(error, FreeTierError):
        log.warning("%s Waiting %.0f s.", error, delay)
        time.sleep(delay := min(delay * _ROUNDED_DOWN, LONGEST_FREE_WAIT))
        return delay
    if attempt == ATTEMPTS or delay >= _left(deadline):
        raise error
    time.sleep(delay)
    return 0


def _left(deadline: float) -> float:
    return min(max(0, deadline - time.monotonic()), threading.TIMEOUT_MAX)
