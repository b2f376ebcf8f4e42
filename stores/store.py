"""A data folder, opened: the ledger and everything that is derived from it."""

import shutil
import threading
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING

from najimi.errors import StoreError
from najimi.models.embedder import Embedder
from najimi.models.failures import loading
from najimi.settings import Settings
from najimi.stores.db.ledger import Ledger
from najimi.stores.records import Hit
from najimi.stores.search.corpora import Corpora
from najimi.stores.search.ranking import Query, search
from najimi.stores.vectors.chroma import ChromaServer
from najimi.stores.vectors.folder import ChromaFolder
from najimi.stores.vectors.index import Index

if TYPE_CHECKING:
    from najimi.models.local.reranker import Reranker
    from najimi.stores.checkpoints.threads import Threads


LEDGER = "ledger.sqlite"
CHECKPOINTS = "checkpoints.sqlite"
SCRATCH = ".najimi-unfinished-"


class Store:
    def __init__(self, settings: Settings, embedder: Embedder) -> None:
        self.settings = settings
        self.embedder = embedder
        self.folder = settings.data_dir.absolute()
        chroma = (
            ChromaServer(settings.chroma_url)
            if settings.chroma_url
            else ChromaFolder(self.folder / "chroma")
        )
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            url = settings.database_url
            self.ledger = Ledger(url.get_secret_value() if url else self.folder / LEDGER)
        except OSError as error:
            raise StoreError(f"Cannot use {self.folder} as the data folder: {error}.") from error
        self.index = Index(self.ledger, chroma, embedder)
        self.corpora = Corpora(self.ledger, self.index, embedder.name, settings.cached_records)
        self._lock = threading.Lock()
        self._checkpoints: Threads | None = None

    @property
    def has_checkpoints(self) -> bool:
        return self.ledger.is_shared or (self.folder / CHECKPOINTS).exists()

    @property
    def checkpoints(self) -> "Threads":
        # Imported late: LangGraph takes seconds to load, and most commands need no thread.
        from najimi.stores.checkpoints.savers import InPostgres, InSqlite
        from najimi.stores.checkpoints.threads import Threads

        with self._lock:
            if self._checkpoints is None:
                shared, path = self.ledger.is_shared, self.folder / CHECKPOINTS
                self._checkpoints = Threads(InPostgres(self.ledger) if shared else InSqlite(path))
            return self._checkpoints

    def customer_lock(self, customer: str) -> AbstractContextManager[None]:
        """Held, against every process, for a whole turn or purge, so that they happen in order."""
        return self.ledger.lock(f"customer {customer}")

    def customer_alock(self, customer: str) -> AbstractAsyncContextManager[None]:
        return self.ledger.alock(f"customer {customer}")

    def remove_scratch(self) -> None:
        """A restore that was killed leaves a copy of everything behind."""
        for folder in self.folder.glob(f"{SCRATCH}*"):
            shutil.rmtree(folder, ignore_errors=True)

    def search(self, customer: str, query: Query) -> list[Hit]:
        rerank = self._reranker.scores if self.settings.preset == "accurate" else None
        with self.corpora.open(customer, query.stamp) as corpus:
            return search(corpus, self.index, query, self.settings, rerank)

    @cached_property
    def _reranker(self) -> "Reranker":
        with loading(f"local:{self.settings.reranker}"):
            from najimi.models.local.reranker import Reranker

            return Reranker(self.settings.reranker, self.settings.cache_dir)

    def close(self) -> None:
        self.index.close()
        if self._checkpoints is not None:
            self._checkpoints.saver.close()
        self.ledger.close()
