"""Turns work that reports its text as it goes into a stream, or an async one."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from najimi.concurrency import settle, start

T = TypeVar("T")
Work = Callable[[Callable[[str], object]], T]


def stream(work: Work[T]) -> Iterator[str | T]:
    """Each piece of text, and then the result. The work is finished even if nobody reads on."""
    pieces, result = SimpleQueue[str | None](), Future[T]()

    def run() -> None:
        settle(result, lambda: work(pieces.put))
        pieces.put(None)

    threading.Thread(target=run, name="najimi-turn").start()
    yield from iter(pieces.get, None)
    yield result.result()


async def astream(work: Work[Coroutine[Any, Any, T]]) -> AsyncIterator[str | T]:
    loop, pieces = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def put(piece: str) -> None:
        with suppress(RuntimeError):  # The reader's loop has closed.
            loop.call_soon_threadsafe(pieces.put_nowait, piece)

    result = asyncio.wrap_future(start(work(put)))
    result.add_done_callback(lambda _: pieces.put_nowait(None))
    while (piece := await pieces.get()) is not None:
        yield piece
    yield await result
