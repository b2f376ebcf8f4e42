"""Chroma, used as a store of vectors under opaque ids. It is given no text and no metadata."""

import time
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np
from numpy.typing import NDArray

from najimi.errors import InputError, StoreError
from najimi.stores.db.ledger import batches

Vectors = NDArray[np.float32]

_LOG_LENGTH = 1000
COLLECTION: dict[str, Any] = {
    "name": "najimi",
    "embedding_function": None,
    # Vectors are only ever fetched by id, so the search graph is kept minimal.
    "configuration": {
        "hnsw": {"ef_construction": 4, "max_neighbors": 4, "sync_threshold": _LOG_LENGTH}
    },
}
_SERVER_TIMEOUT = 10
_HEARTBEAT_TIMEOUT = 2
_SECONDS_BETWEEN_TRIES = 4
_BATCH = 5000  # Chroma takes at most 5,461 ids a call
_NUMBERS_A_CALL = 2_000_000  # Its server refuses a request of over 40 MB.


class Chroma(ABC):
    """Not thread-safe: `Index` makes its calls one at a time."""

    def claim(self) -> bool:
        """Whether this process may use the index."""
        return True

    def is_torn(self) -> bool:
        """Whether a crash has left it unreadable."""
        return False

    def get(self, ids: Sequence[str]) -> dict[str, Vectors]:
        found: dict[str, Vectors] = {}
        for batch in batches(ids, _BATCH):
            result = self._call("get", ids=list(batch), include=["embeddings"])
            vectors = np.asarray(result["embeddings"], dtype=np.float32)
            found.update(zip(result["ids"], vectors, strict=True))
        return found

    def put(self, vectors: Mapping[str, Vectors]) -> None:
        size = len(next(iter(vectors.values()), [0]))
        for batch in batches(list(vectors), min(_BATCH, _NUMBERS_A_CALL // size)):
            rows = np.stack([vectors[key] for key in batch])
            self._call("upsert", ids=list(batch), embeddings=rows)

    def remove(self, ids: Sequence[str]) -> None:
        """Chroma's `delete` only marks a vector, so it is overwritten first."""
        self.put({key: np.zeros_like(vector) for key, vector in self.get(ids).items()})
        for batch in batches(ids, _BATCH):
            self._call("delete", ids=list(batch))

    def scrub(self) -> None:
        """Chroma logs every vector, and drops the log only once it is long enough."""
        self._call("delete", ids=[f"none-{number}" for number in range(_LOG_LENGTH)])

    def ids(self) -> set[str]:
        return {
            key
            for offset in range(0, self._call("count"), _BATCH)
            for key in self._call("get", include=[], limit=_BATCH, offset=offset)["ids"]
        }

    @abstractmethod
    def destroy(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _call(self, method: str, **arguments: object) -> Any:
        """Call a method of Chroma's `Collection`."""


class ChromaServer(Chroma):
    """A server that workers share. While it is down, calls fail at once instead of waiting."""

    def __init__(self, url: str) -> None:
        self._url, self._headers = _without_password(url)
        self._client: Any = None
        self._collection: Any = None
        self._down_until = 0.0

    def destroy(self) -> None:
        with self._connected():
            self._client.delete_collection(COLLECTION["name"])
        self.close()

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
        self._client = self._collection = None

    def _call(self, method: str, **arguments: object) -> Any:
        with self._connected():
            return getattr(self._collection, method)(**arguments)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        if time.monotonic() < self._down_until:
            raise StoreError(f"The Chroma server at {self._url} is down.")
        try:
            if self._collection is None:
                self._connect()
            yield
        except Exception as error:  # Its client raises ValueError, httpx's errors and bare ones.
            self._client = self._collection = None
            self._down_until = time.monotonic() + _SECONDS_BETWEEN_TRIES
            cause = error if isinstance(error, StoreError) else type(error).__name__
            raise StoreError(f"Cannot use the Chroma server at {self._url}: {cause}.") from error

    def _connect(self) -> None:
        # Imported late: it takes two seconds, and reading a profile does not need it.
        import chromadb
        import httpx
        from chromadb.config import Settings

        # Making the client asks the server, and would wait for a frozen one for ever.
        heartbeat = f"{self._url}/api/v2/heartbeat"
        answer = httpx.get(heartbeat, headers=self._headers, timeout=_HEARTBEAT_TIMEOUT)
        if not answer.is_success:
            raise StoreError(f"it answered {answer.status_code} {answer.reason_phrase}")
        self._client = chromadb.HttpClient(
            unquote(self._url),  # It quotes the path itself.
            headers=dict(self._headers),
            settings=Settings(anonymized_telemetry=False),
        )
        self._client._server._session.timeout = _SERVER_TIMEOUT  # It has no setting for one.
        self._collection = self._client.get_or_create_collection(**COLLECTION)


def _without_password(url: str) -> tuple[str, dict[str, str]]:
    """The address, which errors and logs may show, and the headers that carry the password."""
    try:
        parts = urlsplit(url)
        default_port = {"http": 8000, "https": 443}[parts.scheme]
        # A bare /, ? or # in a password would turn the rest of it into a part of the address.
        if not parts.hostname or "@" in parts.path or parts.query or parts.fragment:
            raise ValueError
        host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
        path = parts.path.rstrip("/").removesuffix("/api/v2")
        address = f"{parts.scheme}://{host}:{parts.port or default_port}{path}"
    except (KeyError, ValueError):
        raise InputError(
            "chroma_url must look like https://user:password@host:8000/path, where only the"
            " scheme and host are required. Percent-encode any /, ? or # in the password."
        ) from None
    if parts.username is None:
        return address, {}
    login = unquote(f"{parts.username}:{parts.password or ''}")
    return address, {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}
