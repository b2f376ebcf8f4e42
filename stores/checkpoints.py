"""Where each thread's short-term layer is kept between turns."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata
from langgraph.checkpoint.sqlite import SqliteSaver

from najimi.errors import StoreError
from najimi.stores.ledger import BUSY_SECONDS, prepare_sqlite

SHORT_TERM_CHANNELS = ("customer", "messages", "summary", "task", "language")


def thread_key(customer: str, thread: str) -> str:
    """Two customers may use the same thread name and still never meet."""
    return hashlib.sha256(json.dumps([customer, thread]).encode()).hexdigest()[:32]


def thread_config(customer: str, thread: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_key(customer, thread), "checkpoint_ns": ""}}


class Checkpoints(SqliteSaver):
    """Keeps one checkpoint a thread, holding nothing that was recalled or judged."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._named_errors(), FileLock(path.with_suffix(".lock")):
            super().__init__(sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False))
            prepare_sqlite(self.conn)
            self.setup()

    def read(self, customer: str, thread: str) -> dict[str, Any]:
        checkpoint = self.get(thread_config(customer, thread))
        return checkpoint["channel_values"] if checkpoint else {}

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        values = checkpoint["channel_values"]
        kept = checkpoint.copy()
        kept["channel_values"] = {key: values[key] for key in SHORT_TERM_CHANNELS if key in values}
        saved = super().put(config, kept, metadata, new_versions)
        with self.cursor() as cursor:
            cursor.execute(
                "DELETE FROM checkpoints WHERE thread_id = ? AND checkpoint_id != ?",
                (config["configurable"]["thread_id"], checkpoint["id"]),
            )
        return saved

    def put_writes(self, *args: Any, **kwargs: Any) -> None:
        """A turn is never resumed halfway, so its nodes' writes are not kept."""

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        with self._named_errors(), super().cursor(transaction) as cursor:
            yield cursor

    def close(self) -> None:
        with self.lock:
            self.conn.close()

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use the checkpoints {self.path}: {error}.") from error
