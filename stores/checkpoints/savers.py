"""The two homes of checkpoints: LangGraph's SQLite saver, and its PostgreSQL one."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol, cast

import sqlalchemy as sa
from filelock import FileLock
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    Checkpoint,
    CheckpointMetadata,
)
from langgraph.checkpoint.sqlite import SqliteSaver

from najimi.errors import StoreError
from najimi.stores.db.databases import BUSY_SECONDS, prepare_sqlite, scrub_sqlite
from najimi.stores.db.ledger import Ledger

Saved = tuple[Checkpoint, CheckpointMetadata]

DAMAGED = (
    "The checkpoints in {path} are damaged. Long-term memory is not in that file, and is whole."
    " Stop Najimi, delete the file, and start again. Threads lose only their recent context and"
    " their unfinished tasks."
)
_LATEST_ID = "SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = :key"
_INSERT = (
    "INSERT INTO checkpoints (thread_id, checkpoint_id, type, checkpoint, metadata)"
    " VALUES (?, ?, ?, ?, ?)"
)


class Saver(Protocol):
    def open(self) -> AbstractContextManager[BaseCheckpointSaver[str]]: ...

    def latest_id(self, key: str) -> str | None:
        """Far cheaper than `get_tuple`, which rebuilds every message."""

    def keep_only(self, key: str, saved: Saved | None) -> None:
        """Make this the thread's one checkpoint. None leaves it with none."""

    def scrub(self) -> None: ...

    def close(self) -> None: ...


def config_of(key: str) -> RunnableConfig:
    return {"configurable": {"thread_id": key, "checkpoint_ns": ""}}


class InSqlite:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._named_errors(), FileLock(path.with_suffix(".lock")):
            self._saver = SqliteSaver(
                sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
            )
            prepare_sqlite(self._saver.conn)
            self._saver.setup()

    @contextmanager
    def open(self) -> Iterator[BaseCheckpointSaver[str]]:
        with self._named_errors():
            yield self._saver

    def latest_id(self, key: str) -> str | None:
        with self.exclusive() as connection:
            return cast(str | None, connection.execute(_LATEST_ID, {"key": key}).fetchone()[0])

    def keep_only(self, key: str, saved: Saved | None) -> None:
        """In one commit, which the saver's own `put` would not share."""
        with self.exclusive() as connection, connection:
            connection.execute("DELETE FROM checkpoints WHERE thread_id = ?", (key,))
            if saved:
                checkpoint, metadata = saved
                packed = (*self._saver.serde.dumps_typed(checkpoint), json.dumps(metadata).encode())
                connection.execute(_INSERT, (key, checkpoint["id"], *packed))

    @contextmanager
    def exclusive(self) -> Iterator[sqlite3.Connection]:
        """The file itself, for work on it as a whole."""
        with self._named_errors(), self._saver.lock:
            yield self._saver.conn

    def scrub(self) -> None:
        with self.exclusive() as connection:
            scrub_sqlite(connection)

    def close(self) -> None:
        with self.exclusive() as connection:
            connection.close()

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValueError, NotImplementedError) as error:
            # The last two are how a checkpoint that cannot be decoded shows.
            if isinstance(error, sqlite3.OperationalError | sqlite3.ProgrammingError):
                raise StoreError(f"Cannot use the checkpoints {self._path}: {error}.") from error
            raise StoreError(DAMAGED.format(path=self._path)) from error


class InPostgres:
    """In the ledger's database, on its connections."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        with ledger.lock("checkpoint tables"), ledger.connect() as connection:
            _on(connection).setup()

    @contextmanager
    def open(self) -> Iterator[BaseCheckpointSaver[str]]:
        with self._ledger.connect() as connection:
            yield _on(connection)

    def latest_id(self, key: str) -> str | None:
        with self._ledger.connect() as connection:
            return cast(str | None, connection.scalar(sa.text(_LATEST_ID), {"key": key}))

    def keep_only(self, key: str, saved: Saved | None) -> None:
        with self._ledger.transaction() as connection:
            (saver := _on(connection)).delete_thread(key)
            if saved:
                versions = saved[0]["channel_versions"]
                kept = {name: versions[name] for name in saved[0]["channel_values"]}
                saver.put(config_of(key), *saved, kept)

    def scrub(self) -> None:
        """Its files are the operator's to clear."""

    def close(self) -> None:
        """The ledger closes the connections."""


def _on(connection: Any) -> Any:
    from langgraph.checkpoint.postgres import PostgresSaver

    return PostgresSaver(connection.connection.driver_connection)
