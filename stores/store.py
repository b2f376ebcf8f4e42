"""A data folder, opened: the ledger and everything that is derived from it."""

import logging
import shutil
import threading
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from najimi.errors import NajimiError, StoreError
from najimi.models.embedder import Embedder
from najimi.models.failures import loading
from najimi.settings import Settings
from najimi.stores import purge
from najimi.stores.chroma import Chroma
from najimi.stores.corpus import Corpora
from najimi.stores.index import Index
from najimi.stores.ledger import Ledger
from najimi.stores.records import Hit
from najimi.stores.search import Query, search

if TYPE_CHECKING:
    from threading import RLock

    from najimi.models.local.reranker import Reranker
    from najimi.stores.checkpoints import Checkpoints

log = logging.getLogger(__name__)

LEDGER = "ledger.sqlite"
CHECKPOINTS = "checkpoints.sqlite"
SCRATCH = ".najimi-unfinished-"


class Store:
    def __init__(self, settings: Settings, embedder: Embedder) -> None:
        self.settings = settings
        self.embedder = embedder
        self.folder = settings.data_dir.absolute()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.ledger = Ledger(self.folder / LEDGER)
        except OSError as error:
            raise StoreError(f"Cannot use {self.folder} as the data folder: {error}.") from error
        self.index = Index(self.ledger, Chroma(self.folder / "chroma"), embedder)
        self.corpora = Corpora(self.ledger)
        self._lock = threading.Lock()
        self._customer_locks: WeakValueDictionary[str, RLock] = WeakValueDictionary()
        self._checkpoints: Checkpoints | None = None
        self.purge_lock = threading.Lock()
        try:
            purge.finish(self)
        except NajimiError as error:
            log.warning("A purge is unfinished, and will be tried again: %s", error)
        self.index.heal()

    @property
    def has_checkpoints(self) -> bool:
        return (self.folder / CHECKPOINTS).exists()

    @property
    def checkpoints(self) -> "Checkpoints":
        # Imported late: LangGraph takes seconds to load, and most commands need no thread.
        from najimi.stores.checkpoints import Checkpoints

        with self._lock:
            if self._checkpoints is None:
                self._checkpoints = Checkpoints(self.folder / CHECKPOINTS)
            return self._checkpoints

    def customer_lock(self, customer: str) -> "RLock":
        """Held for a whole turn, so that one customer's turns happen in order."""
        with self._lock:
            return self._customer_locks.setdefault(customer, threading.RLock())

    def remove_scratch(self) -> None:
        """A restore that was killed leaves a copy of everything behind."""
        for folder in self.folder.glob(f"{SCRATCH}*"):
            shutil.rmtree(folder, ignore_errors=True)

    def search(self, customer: str, query: Query) -> list[Hit]:
        rerank = self._reranker.scores if self.settings.preset == "accurate" else None
        with self.corpora.open(customer) as corpus:
            return search(corpus, self.index, query, self.settings, rerank)

    @cached_property
    def _reranker(self) -> "Reranker":
        with loading(f"local:{self.settings.reranker}"):
            from najimi.models.local.reranker import Reranker

            return Reranker(self.settings.reranker, self.settings.cache_dir)

    def close(self) -> None:
        self.index.close()
        if self._checkpoints is not None:
            self._checkpoints.close()
        self.ledger.close()
