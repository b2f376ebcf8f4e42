"""One local embedder for all the assistants of a run."""

import threading
from pathlib import Path

from najimi.models.local.embedder import LocalEmbeddings


class SharedEmbeddings(LocalEmbeddings):
    """Embeds each batch once, so that only the first assistant pays for the pack's examples."""

    def __init__(self, name: str, cache_dir: Path) -> None:
        super().__init__(name, cache_dir)
        self._lock = threading.Lock()
        self._batches: dict[tuple[str, ...], list[list[float]]] = {}

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        if len(texts) <= 1:
            return super().embed_documents(texts)
        with self._lock:
            if (batch := tuple(texts)) not in self._batches:
                self._batches[batch] = super().embed_documents(texts)
            return self._batches[batch]
