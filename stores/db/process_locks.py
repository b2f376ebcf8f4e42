"""Numbered locks between processes. They never wait, and a process that dies lets go of its own.

`Locks` queues a process's own work, so only one caller at a time uses any one number.
"""

import os
import secrets
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from najimi.errors import StoreError

_BYTES = 2**62

if sys.platform == "win32":
    import msvcrt

    def _set_lock(file: int, byte: int, *, locked: bool) -> None:
        os.lseek(file, byte, os.SEEK_SET)
        msvcrt.locking(file, msvcrt.LK_NBLCK if locked else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _set_lock(file: int, byte: int, *, locked: bool) -> None:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB if locked else fcntl.LOCK_UN, 1, byte)


class FileLocks:
    """Each lock is one byte of an empty file: any number cost one handle, and leave no trace.

    Nothing else in the process may open that file, since closing it would drop every lock.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._in_use = path, threading.Lock()
        self._taken: set[int] = set()
        self._file = -1  # Open only while a lock is taken.

    def take(self, key: int) -> bool:
        with self._in_use:
            try:
                if not self._taken:
                    self._file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
                try:
                    with suppress(BlockingIOError, PermissionError):  # Another process has it.
                        _set_lock(self._file, key % _BYTES, locked=True)
                        self._taken.add(key)
                finally:
                    self._close_if_idle()
            except OSError as error:
                raise StoreError(f"Cannot lock {self._path}: {error.strerror}.") from error
            return key in self._taken

    def release(self, key: int) -> None:
        with self._in_use:
            if key in self._taken:
                self._taken.remove(key)
                _set_lock(self._file, key % _BYTES, locked=False)
                self._close_if_idle()

    def _close_if_idle(self) -> None:
        if not self._taken:
            os.close(self._file)


# So that the database notices within ten seconds that a worker's machine has gone.
_KEEP_ALIVE = (
    "SET tcp_keepalives_idle = 4; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3"
)
_MARK_SESSION = sa.text("SELECT pg_advisory_lock(:session)")
_TAKE = sa.text(
    "SELECT CASE WHEN pg_try_advisory_xact_lock(:fence) THEN pg_try_advisory_lock(:key) END"
)
_RELEASE = sa.text("SELECT pg_advisory_unlock(:key)")
_FENCE_AND_ASK_IF_LOST = sa.text(
    "WITH fenced AS MATERIALIZED (SELECT pg_advisory_xact_lock_shared(:fence))"
    " SELECT pg_try_advisory_xact_lock_shared(:session) FROM fenced"
)


class AdvisoryLocks:
    """One PostgreSQL session holds all of a worker's locks, and loses them all if it ends.

    The session also locks a random number of its own, by which other connections can tell that
    it is alive. A write holds the fence of each of its locks (the key's complement) until it
    commits, and nobody can take a lock whose fence is held. So a write either ends before the
    next holder begins, or is refused.
    """

    def __init__(self, engine: sa.Engine) -> None:
        self._engine, self._in_use = engine, threading.RLock()
        self._connection: sa.Connection | None = None
        self._session = 0
        self._taken_by: dict[int, int] = {}
        """For each key, the number of the session that took it."""

    def take(self, key: int) -> bool:
        with self._in_use:
            try:
                return self._take(key)
            except sa.exc.DBAPIError:
                return self._take(key)  # The database may have restarted since the last time.

    def release(self, key: int) -> None:
        with self._in_use:
            if self._taken_by.pop(key, None) == self._session and self._connection:
                try:
                    self._connection.execute(_RELEASE, {"key": key})
                except sa.exc.SQLAlchemyError:
                    self.close()

    def confirm(self, transaction: sa.Connection, keys: Sequence[int]) -> None:
        for key in keys:
            # Background work may have inherited a lock that is being released just now.
            if (session := self._taken_by.get(key)) is None:
                continue
            if transaction.scalar(_FENCE_AND_ASK_IF_LOST, {"fence": ~key, "session": session}):
                raise StoreError(
                    "The PostgreSQL connection that held this work's lock was lost,"
                    " so the work was stopped. Try again."
                )

    def close(self) -> None:
        with self._in_use:
            if self._connection:
                self._connection.invalidate()  # Back in the pool, it would keep its locks.
                self._connection.close()
            self._connection = None

    def _take(self, key: int) -> bool:
        try:
            if self._connection is None:
                self._connection, self._session = self._engine.connect(), secrets.randbits(63)
                self._connection.exec_driver_sql(_KEEP_ALIVE)
                self._connection.execute(_MARK_SESSION, {"session": self._session})
            if self._connection.scalar(_TAKE, {"key": key, "fence": ~key}):
                self._taken_by[key] = self._session
        except BaseException:
            self.close()  # There is no telling whether the lock was taken.
            raise
        return key in self._taken_by
