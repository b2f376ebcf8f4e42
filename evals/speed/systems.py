"""Najimi and its peers behind one small interface, each with the same embedder."""

import os
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from langchain_core.embeddings import Embeddings

from najimi.errors import InputError
from najimi.evals.harness.instant import InstantModel
from najimi.memory import Memory

K = 10
Batch = dict[str, list[str]]
"""Texts by customer."""


class System(Protocol):
    def add(self, customer: str, texts: Sequence[str]) -> None:
        """As a user would, with no model call."""

    def fill(self, batch: Batch) -> None:
        """By the quickest way that leaves the same store. This is not timed."""
        for customer, texts in batch.items():
            self.add(customer, texts)

    def search(self, customer: str, query: str) -> Sequence[object]: ...

    def close(self) -> None: ...


class Najimi(System):
    def __init__(self, folder: Path, embeddings: Embeddings) -> None:
        self.memory = Memory.open(folder, InstantModel(), embeddings, preset="default")

    def add(self, customer: str, texts: Sequence[str]) -> None:
        messages = [{"role": "user", "content": text} for text in texts]
        self.memory.ingest(customer, messages, judge=False)

    def search(self, customer: str, query: str) -> Sequence[object]:
        return self.memory.search(customer, query, K)

    def close(self) -> None:
        self.memory.close()


class Mem0(System):
    def __init__(self, backend: str, folder: Path, embeddings: Embeddings) -> None:
        os.environ.update(
            MEM0_TELEMETRY="False", MEM0_DIR=str(folder), ANONYMIZED_TELEMETRY="False"
        )
        try:
            import mem0
        except ImportError:
            raise InputError("The peers need Najimi's `peers` extra. Or pass --no-peers.") from None
        size = {"embedding_model_dims": len(embeddings.embed_query("size"))}
        options: dict[str, dict[str, Any]] = {
            "chroma": {},
            "faiss": size,
            "qdrant": size | {"on_disk": True},
        }
        self._embeddings = embeddings
        self._memory = mem0.Memory.from_config(
            {
                "vector_store": {
                    "provider": backend,
                    "config": {"path": str(folder / backend), **options[backend]},
                },
                "embedder": {"provider": "langchain", "config": {"model": embeddings}},
                "llm": {"provider": "langchain", "config": {"model": InstantModel()}},
                "history_db_path": str(folder / "history.db"),
            }
        )

    def add(self, customer: str, texts: Sequence[str]) -> None:
        messages = [{"role": "user", "content": text} for text in texts]
        self._memory.add(messages, user_id=customer, infer=False)

    def fill(self, batch: Batch) -> None:
        rows = [{"user_id": who, "data": text} for who, texts in batch.items() for text in texts]
        vectors = self._embeddings.embed_documents([row["data"] for row in rows])
        ids = [str(uuid.uuid4()) for _ in rows]
        self._memory.vector_store.insert(vectors=vectors, payloads=rows, ids=ids)

    def search(self, customer: str, query: str) -> Sequence[object]:
        found = self._memory.search(query, top_k=K, filters={"user_id": customer}, threshold=0)
        return list(found["results"])

    def close(self) -> None:
        self._memory.close()


class LangGraphStore(System):
    def __init__(self, folder: Path, embeddings: Embeddings) -> None:
        import sqlean  # Its index is an extension, which many builds of sqlite3 cannot load.
        from langgraph.store.sqlite import SqliteStore

        self._connection = sqlean.connect(
            folder / "store.sqlite", isolation_level=None, check_same_thread=False
        )
        self._connection.execute("PRAGMA journal_mode=WAL")
        index: Any = {"dims": len(embeddings.embed_query("size")), "embed": embeddings}
        self._store = SqliteStore(self._connection, index=index | {"fields": ["text"]})
        self._store.setup()

    def add(self, customer: str, texts: Sequence[str]) -> None:
        from langgraph.store.base import PutOp

        # Its namespaces match by prefix, so c1 alone would also search c12.
        self._store.batch(PutOp((customer, "m"), uuid.uuid4().hex, {"text": it}) for it in texts)

    def search(self, customer: str, query: str) -> Sequence[object]:
        return self._store.search((customer, "m"), query=query, limit=K)

    def close(self) -> None:
        self._connection.close()


Opener = Callable[[Path, Embeddings], System]
SYSTEMS: dict[str, Opener] = {
    "Najimi": Najimi,
    "mem0, Chroma": partial(Mem0, "chroma"),
    "mem0, FAISS": partial(Mem0, "faiss"),
    "mem0, Qdrant": partial(Mem0, "qdrant"),
    "LangGraph SqliteStore": LangGraphStore,
}
