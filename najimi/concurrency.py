"""Work that waits is written once, as a coroutine, and can be run in two ways.

`start` runs it on Najimi's event loop, where waiting for a model or a lock holds no thread.
`finish` runs it on the caller's own thread, where each wait simply blocks. For both to work, such
a coroutine awaits only what is in this module, or looks at `is_blocking` first.
"""

import asyncio
import contextvars
import os
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

T = TypeVar("T")
P = ParamSpec("P")

THREADS = 24
"""For the ledger, local models and a pack's tools."""
BUSY_AT_ONCE, SECONDS_OF_WORK = 3, 0.03
"""More threads would only fight over the interpreter. One that takes longer is just waiting."""
MOST_IDLE = 16

_idle: "list[SimpleQueue[Callable[[], None]]]" = []
_places = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore]()
_blocking = contextvars.ContextVar("blocking", default=False)
_starting = threading.Lock()


def is_blocking() -> bool:
    return _blocking.get()


def finish(work: Awaitable[T]) -> T:
    before = _blocking.set(True)
    try:
        work.__await__().send(None)
    except StopIteration as done:
        return cast(T, done.value)
    finally:
        _blocking.reset(before)
    raise RuntimeError("It awaited something that needs an event loop.")


def start(work: Coroutine[Any, Any, T], context: contextvars.Context | None = None) -> Future[T]:
    """The work is finished even if its caller is cancelled."""
    with _starting:
        loop = _loop()
    context = contextvars.copy_context() if context is None else context
    context.run(_blocking.set, False)
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()
    task = context.run(asyncio.run_coroutine_threadsafe, work, loop)
    task.add_done_callback(lambda _: settle(outcome, task.result))
    return outcome


async def in_thread(work: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
    if is_blocking():
        return work(*args, **options)
    context, loop = contextvars.copy_context(), asyncio.get_running_loop()
    async with _places.setdefault(loop, asyncio.Semaphore(BUSY_AT_ONCE)):
        running = loop.run_in_executor(_pool(), lambda: context.run(work, *args, **options))
        await asyncio.wait([running], timeout=SECONDS_OF_WORK)
    return await running


async def aside(work: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
    """For a blocking wait on a provider, which must not hold one of the ledger's threads."""
    if is_blocking():
        return work(*args, **options)
    return await result_of(on_a_daemon(partial(work, *args, **options)))


async def result_of(future: Future[T]) -> T:
    if is_blocking() or future.done():
        return future.result()
    return await asyncio.wrap_future(future)


async def sleep(seconds: float) -> None:
    if is_blocking():
        time.sleep(seconds)
    else:
        await asyncio.sleep(seconds)


def iterated(items: AsyncGenerator[T]) -> Generator[T]:
    try:
        while True:
            yield finish(anext(items))
    except StopAsyncIteration:
        return
    finally:
        finish(items.aclose())


def on_a_daemon(work: Callable[[], T]) -> Future[T]:
    """For a call that may hang. A process waits for a pool's threads on exit."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()
    # LangChain finds the enclosing run's callbacks in context variables.
    job = partial(contextvars.copy_context().run, settle, outcome, work)
    try:
        inbox = _idle.pop()
    except IndexError:
        threading.Thread(target=_serve, args=(inbox := SimpleQueue(),), daemon=True).start()
    inbox.put(job)
    return outcome


def _serve(inbox: "SimpleQueue[Callable[[], None]]") -> None:
    inbox.get()()
    while len(_idle) < MOST_IDLE:
        _idle.append(inbox)
        inbox.get()()


def settle(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:
        outcome.set_exception(error)


class _Daemons(ThreadPoolExecutor):
    """LangChain gives the loop's executor the calls of any model that has no async client."""

    def submit(self, work: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> Future[T]:
        return on_a_daemon(lambda: work(*args, **options))


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for the process: a model's async client belongs to the loop that first used it."""
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_Daemons())
    threading.Thread(target=loop.run_forever, name="najimi-loop", daemon=True).start()
    return loop


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS, "najimi")


if hasattr(os, "register_at_fork"):  # A forked child has none of its parent's threads.
    for forget in (_loop.cache_clear, _pool.cache_clear, _idle.clear):
        os.register_at_fork(after_in_child=forget)
