"""Named locks that hold across threads and, on PostgreSQL, across workers."""

import hashlib
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

import sqlalchemy as sa


class _Lock:
    def __init__(self) -> None:
        self.threads = threading.RLock()
        self.held_in_database = False


class Locks:
    def __init__(self, shared: sa.Engine | None) -> None:
        self._engine = shared
        self._locks = WeakValueDictionary[str, _Lock]()
        self._guard = threading.Lock()

    @contextmanager
    def hold(self, name: str, poll: bool) -> Iterator[None]:
        """Re-entrant. With `poll`, no statement stays open while it waits."""
        with self._guard:
            lock = self._locks.setdefault(name, _Lock())
        with lock.threads:
            if self._engine is None or lock.held_in_database:
                yield
                return
            key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
            # The database lets go by itself if this worker dies.
            with self._engine.connect().execution_options(
                isolation_level="AUTOCOMMIT"
            ) as connection:
                take = sa.func.pg_try_advisory_lock if poll else sa.func.pg_advisory_lock
                while connection.scalar(sa.select(take(key))) is False:
                    time.sleep(0.1)
                lock.held_in_database = True
                try:
                    yield
                finally:
                    lock.held_in_database = False
                    with suppress(sa.exc.DBAPIError):
                        connection.execute(sa.select(sa.func.pg_advisory_unlock(key)))
