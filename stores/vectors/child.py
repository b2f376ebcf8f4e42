"""The program that runs the embedded Chroma. It imports nothing of Najimi.

Chroma saves buffers that it never filled, with whatever its process had left in them. So it has
a process of its own, which is never sent any text. Requests and answers are pickled over the
standard streams, and the program ends when its input does, as it will if its parent dies.
"""

import os
import pickle
import signal
import sqlite3
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock


class Folder:
    def __init__(self, path: str) -> None:
        self._path, self._opened = path, ExitStack()
        self._client: Any = None
        self._collection: Any = None

    def lock(self, file: str, timeout: float) -> None:
        self._opened.enter_context(FileLock(file, timeout=timeout))

    def open(self, collection: dict[str, Any]) -> None:
        import chromadb
        from chromadb.api.shared_system_client import SharedSystemClient
        from chromadb.config import Settings

        # It caches a half-started engine too, on which the next try would fail.
        self._opened.callback(lambda: SharedSystemClient._identifier_to_system.pop(self._path, 0))
        quiet = Settings(anonymized_telemetry=False)
        self._client = chromadb.PersistentClient(self._path, settings=quiet)
        self._opened.callback(self._client.close)
        self._collection = self._client.get_or_create_collection(**collection)

    def call(self, method: str, arguments: dict[str, Any]) -> Any:
        return getattr(self._collection, method)(**arguments)

    def rewrite(self) -> None:
        """Stop Chroma, and leave no deleted bytes in its SQLite file."""
        self._client.close()
        with closing(sqlite3.connect(Path(self._path, "chroma.sqlite3"))) as database:
            database.execute("VACUUM")
            busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise sqlite3.OperationalError("another program is reading it")

    def close(self) -> None:
        self._opened.close()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for an answer.
    folders: dict[str, Folder] = {}
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            path, request, arguments = pickle.load(sys.stdin.buffer)
            folder = folders.pop(path, None) or Folder(path)
            if request != "close":
                folders[path] = folder
            answer: tuple[str | None, object]
            try:
                answer = (None, getattr(folder, request)(*arguments))
            except BaseException as error:  # A panic in Chroma's Rust is no `Exception`.
                answer = (str(error) or type(error).__name__, None)
            pickle.dump(answer, answers)
            answers.flush()
    os._exit(0)  # All that was answered is on disk, and unloading Chroma is slow.


if __name__ == "__main__":
    serve()
