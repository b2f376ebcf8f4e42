"""Named locks that hold across threads and, on PostgreSQL, across workers."""

import hashlib
import threading
from collections import deque
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar

import sqlalchemy as sa

from najimi.concurrency import in_thread, result_of, sleep

SHORTEST_WAIT, LONGEST_WAIT = 0.002, 0.1
# So that the database notices within ten seconds that a worker's machine has gone.
_KEEP_ALIVE = (
    "SET tcp_keepalives_idle = 4; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3"
)
_TAKE = sa.text("SELECT pg_try_advisory_lock(:key)")
_RELEASE = sa.text("SELECT pg_advisory_unlock(:key)")

Ticket = Future[None]
# A lock belongs to a piece of work, which may move between threads, and not to a thread.
_held = ContextVar[tuple[Ticket, ...]]("held", default=())


class Locks:
    def __init__(self, shared: sa.Engine | None) -> None:
        self._session = _Session(shared) if shared else None
        self._queues: dict[str, deque[Ticket]] = {}
        self._guard = threading.Lock()

    @asynccontextmanager
    async def hold(self, name: str) -> AsyncIterator[None]:
        """Re-entrant. Within a process, it goes to those who wait in the order they came."""
        with self._guard:
            queue = self._queues.setdefault(name, deque())
            if not (is_ours := bool(queue) and queue[0] in _held.get()):
                queue.append(ticket := Ticket())
                ticket.set_running_or_notify_cancel()
                if len(queue) == 1:
                    ticket.set_result(None)
        if is_ours:
            yield
            return
        try:
            await result_of(ticket)
            _held.set((*_held.get(), ticket))
            async with self._across_workers(name):
                yield
        finally:
            _held.set(tuple(it for it in _held.get() if it is not ticket))
            with self._guard:
                queue.remove(ticket)
                if not queue:
                    del self._queues[name]
                elif not queue[0].done():
                    queue[0].set_result(None)

    def close(self) -> None:
        if self._session:
            self._session.close()

    @asynccontextmanager
    async def _across_workers(self, name: str) -> AsyncIterator[None]:
        if self._session is None:
            yield
            return
        key, wait = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True), 0.0
        while not await in_thread(self._session.run, _TAKE, key):
            await sleep(wait := min(wait * 1.5 + SHORTEST_WAIT, LONGEST_WAIT))
        try:
            yield
        finally:
            with suppress(sa.exc.DBAPIError):
                await in_thread(self._session.run, _RELEASE, key)


class _Session:
    """One connection holds all of a worker's locks. The database lets go if the worker dies."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine, self._in_use = engine, threading.RLock()
        self._connection: sa.Connection | None = None

    def run(self, statement: sa.TextClause, key: int) -> bool:
        with self._in_use:
            try:
                return self._run(statement, key)
            except sa.exc.DBAPIError:
                # The database may have restarted since the last time.
                self.close()
                return self._run(statement, key)

    def close(self) -> None:
        with self._in_use:
            if self._connection:
                self._connection.invalidate()  # Back in the pool, it would keep its locks.
                self._connection.close()
            self._connection = None

    def _run(self, statement: sa.TextClause, key: int) -> bool:
        if self._connection is None or self._connection.invalidated:
            self.close()
            self._connection = self._engine.connect()
            self._connection.exec_driver_sql(_KEEP_ALIVE)
        return bool(self._connection.scalar(statement, {"key": key}))
