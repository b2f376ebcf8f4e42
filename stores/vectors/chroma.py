"""Chroma, used as a store of vectors under opaque ids. It is given no text and no metadata."""

import os
import pickle
import shutil
import sqlite3
import struct
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from najimi.errors import StoreError
from najimi.stores.db.databases import rewrite_sqlite
from najimi.stores.db.ledger import batches

if TYPE_CHECKING:
    from chromadb import Collection

Vectors = NDArray[np.float32]

COLLECTION = "najimi"
_LOG_LENGTH = 1000
_COUNT_IN_HEADER = 20  # then comes the size of an element
_SERVER_TIMEOUT = 10
_HEARTBEAT_TIMEOUT = 2
_SECONDS_BETWEEN_TRIES = 4
_BATCH = 5000  # Chroma takes at most 5,461 ids a call
_NUMBERS_A_CALL = 2_000_000  # Its server refuses a request of over 40 MB.


class Chroma:
    """Not thread-safe: `Index` makes its calls one at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._ownership = FileLock(folder.with_suffix(".lock"), thread_local=False)
        self._client: Any = None
        self._collection: Collection | None = None

    def claim(self) -> bool:
        """Become the one process that uses the folder. Two would damage it, unnoticed."""
        if not self._ownership.is_locked:
            try:
                self._ownership.acquire(blocking=False)
            except Timeout:
                return False
        return True

    def get(self, ids: Sequence[str]) -> dict[str, Vectors]:
        found: dict[str, Vectors] = {}
        with self._open() as collection:
            for batch in batches(ids, _BATCH):
                result = collection.get(ids=list(batch), include=["embeddings"])
                vectors = np.asarray(result["embeddings"], dtype=np.float32)
                found.update(zip(result["ids"], vectors, strict=True))
        return found

    def put(self, vectors: Mapping[str, Vectors]) -> None:
        with self._open() as collection:
            size = len(next(iter(vectors.values()), [0]))
            for batch in batches(list(vectors), min(_BATCH, _NUMBERS_A_CALL // size)):
                collection.upsert(list(batch), np.stack([vectors[key] for key in batch]))

    def remove(self, ids: Sequence[str]) -> None:
        """Chroma's `delete` only marks a vector, so it is overwritten first."""
        if not ids:
            return
        self.put({key: np.zeros_like(vector) for key, vector in self.get(ids).items()})
        with self._open() as collection:
            for batch in batches(ids, _BATCH):
                collection.delete(ids=list(batch))

    def scrub(self) -> None:
        """Leave no bytes of removed vectors in the folder."""
        if not self.folder.exists():
            return
        self._drop_log()
        self._disconnect()
        try:
            with closing(sqlite3.connect(self.folder / "chroma.sqlite3")) as database:
                rewrite_sqlite(database)
            for header in self.folder.glob("*/header.bin"):
                _wipe_stray_memory(header)
        except (sqlite3.Error, OSError, struct.error) as error:
            raise StoreError(f"Cannot clear the vector index {self.folder}: {error}.") from error

    def is_torn(self) -> bool:
        """Chroma rewrites this file in place, and cannot open one that a kill cut short."""
        for path in self.folder.glob("*/index_metadata.pickle"):
            with path.open("rb") as file:
                file.seek(max(path.stat().st_size - 1, 0))
                if file.read() != pickle.STOP:
                    return True
        return False

    def ids(self) -> set[str]:
        with self._open() as collection:
            return {
                key
                for offset in range(0, collection.count(), _BATCH)
                for key in collection.get(include=[], limit=_BATCH, offset=offset)["ids"]
            }

    def destroy(self) -> None:
        self._disconnect()
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def close(self) -> None:
        self._disconnect()
        self._ownership.release()

    def _drop_log(self) -> None:
        with self._open() as collection:
            # Chroma logs every vector, and drops the log only once it is this long.
            collection.delete(ids=[f"none-{number}" for number in range(_LOG_LENGTH)])

    def _connect(self, settings: Any) -> Any:
        import chromadb
        from chromadb.api.shared_system_client import SharedSystemClient
        from chromadb.errors import ChromaError

        try:
            return chromadb.PersistentClient(self.folder, settings=settings)
        except ChromaError:
            # It caches the half-started engine, on which the next try would fail too.
            SharedSystemClient._identifier_to_system.pop(str(self.folder), None)
            raise

    def _disconnect(self) -> None:
        if self._client is not None:
            self._client.close()
        self._client = self._collection = None

    @contextmanager
    def _open(self) -> Iterator["Collection"]:
        # Imported late: it takes two seconds, and reading a profile does not need it.
        from chromadb.config import Settings
        from chromadb.errors import ChromaError

        try:
            if self._collection is None:
                self._client = self._connect(Settings(anonymized_telemetry=False))
                self._collection = self._client.get_or_create_collection(
                    COLLECTION,
                    embedding_function=None,
                    # Vectors are only ever fetched by id, so the search graph is kept minimal.
                    configuration={
                        "hnsw": {
                            "ef_construction": 4,
                            "max_neighbors": 4,
                            "sync_threshold": _LOG_LENGTH,
                        }
                    },
                )
            yield self._collection
        except ChromaError as error:
            raise StoreError(
                f"Cannot use the vector index {self.folder}: {error}."
                " If it is damaged, `najimi reindex` rebuilds it from the ledger."
            ) from error


class ChromaServer(Chroma):
    """A server that workers share. While it is down, calls fail at once instead of waiting."""

    def __init__(self, url: str) -> None:
        super().__init__(Path("server"))
        self._url, self._down_until = url, 0.0

    def claim(self) -> bool:
        return True

    def is_torn(self) -> bool:
        return False

    def scrub(self) -> None:
        self._drop_log()

    def destroy(self) -> None:
        with self._open():
            self._client.delete_collection(COLLECTION)
        self._disconnect()

    def _connect(self, settings: Any) -> Any:
        import chromadb
        import httpx

        url = urlsplit(self._url)
        secure = url.scheme == "https"
        port = url.port or (443 if secure else 8000)
        # Making the client asks the server, and would wait for a frozen one for ever.
        heartbeat = httpx.URL(self._url).copy_with(port=port, path="/api/v2/heartbeat")
        httpx.get(heartbeat, timeout=_HEARTBEAT_TIMEOUT)
        client: Any = chromadb.HttpClient(str(url.hostname), port, secure, settings=settings)
        client._server._session.timeout = _SERVER_TIMEOUT  # It has none, and no setting for one.
        return client

    @contextmanager
    def _open(self) -> Iterator["Collection"]:
        if time.monotonic() < self._down_until:
            raise StoreError(f"The Chroma server at {self._url} is down.")
        try:
            with super()._open() as collection:
                yield collection
        except Exception as error:  # Its client raises ValueError, httpx's errors and bare ones.
            self._client = self._collection = None
            self._down_until = time.monotonic() + _SECONDS_BETWEEN_TRIES
            raise StoreError(
                f"Cannot use the Chroma server at {self._url}: {type(error).__name__}."
            ) from error


def _wipe_stray_memory(header: Path) -> None:
    """Chroma saves buffers that it never filled, with whatever the process had left in them."""
    count, size = struct.unpack_from("=QQ", header.read_bytes(), _COUNT_IN_HEADER)
    # The lengths are read only under the cosine distance, which this collection does not use.
    for name, used in (("length.bin", 0), ("data_level0.bin", count * size)):
        with header.with_name(name).open("r+b") as file:
            file.seek(used)
            while chunk := file.read(2**16):
                if chunk.count(0) < len(chunk):
                    file.seek(-len(chunk), os.SEEK_CUR)
                    file.write(bytes(len(chunk)))
            file.flush()
            os.fsync(file.fileno())
