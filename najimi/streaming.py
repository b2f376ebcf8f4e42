"""Brings the text that a coroutine writes on Najimi's loop to the caller's thread or loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import wait
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from najimi.concurrency import running, start

T = TypeVar("T")
OnText = Callable[[str], object]
Work = Callable[[OnText], Coroutine[Any, Any, T]]


def relay(work: Work[T], on_text: OnText) -> T:
    """Block until the work ends, and call `on_text` on this thread. Ctrl+C cancels the work."""
    pieces = SimpleQueue[str | None]()
    with running(work(pieces.put)) as result:
        result.add_done_callback(lambda _: pieces.put(None))
        try:
            for piece in iter(pieces.get, None):
                on_text(piece)
        except Exception:
            wait([result])  # A failing callback must not cut the turn short.
            raise
        return result.result()


def stream(work: Work[T]) -> Iterator[str | T]:
    """Each piece of text, and then the result. The work is finished even if nobody reads on."""
    pieces = SimpleQueue[str | None]()
    result = start(work(pieces.put))
    result.add_done_callback(lambda _: pieces.put(None))
    yield from iter(pieces.get, None)
    yield result.result()


async def astream(work: Work[T]) -> AsyncIterator[str | T]:
    loop, pieces = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def put(piece: str) -> None:
        with suppress(RuntimeError):  # The reader's loop has closed.
            loop.call_soon_threadsafe(pieces.put_nowait, piece)

    result = asyncio.wrap_future(start(work(put)))
    result.add_done_callback(lambda _: pieces.put_nowait(None))
    while (piece := await pieces.get()) is not None:
        yield piece
    yield await result
