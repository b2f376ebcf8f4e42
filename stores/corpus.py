"""One customer's records, held in memory for search and kept current from the ledger."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from najimi.stores.chroma import Vectors
from najimi.stores.index import Index
from najimi.stores.keywords import KeywordIndex
from najimi.stores.ledger import TABLES, Ledger
from najimi.stores.passages import passages
from najimi.stores.records import Fact, Message, Record

CACHED_RECORDS = 100_000
CACHED_CUSTOMERS = 1_000


class Corpus:
    def __init__(self, epoch: str) -> None:
        self.epoch = epoch
        self.version = 0
        self.lock = threading.Lock()
        self.records: list[Record | None] = []
        """By position. A record whose text changed moves to the end and leaves None."""
        self.facts: dict[str, Fact] = {}
        self.keywords = KeywordIndex()
        self._positions: dict[str, int] = {}
        self._matrix: Vectors = np.zeros((0, 0), np.float32)
        self._owners: list[int] = []
        self._without_vectors: list[int] = []

    def put(self, record: Record) -> None:
        if isinstance(record, Message) and record.reply_to:
            return  # The assistant's own replies only restate memory, and would outlive it.
        if isinstance(record, Fact):
            self.facts[record.id] = record
        position = self._positions.get(record.id)
        if position is not None:
            old = self.records[position]
            if old is not None and old.document == record.document:
                self.records[position] = record
                return
            self.records[position] = None
        self._positions[record.id] = len(self.records)
        if record.embedded:
            self._without_vectors.append(len(self.records))
        self.records.append(record)
        self.keywords.add(record.document)

    def similarities(self, query: Vectors, index: Index) -> Vectors:
        """For each record, the cosine of its closest passage; -1 for one that has no vector."""
        self._load_vectors(index)
        best = np.full(len(self.records), -1, np.float32)
        if self._owners:
            np.maximum.at(best, self._owners, self._matrix[: len(self._owners)] @ query)
        return best

    def _load_vectors(self, index: Index) -> None:
        waiting = {at: record for at in self._without_vectors if (record := self.records[at])}
        vectors = index.vectors(list(waiting.values()))
        rows = [(at, vectors[key]) for at, record in waiting.items() for key in passages(record)]
        if rows:
            start, end = len(self._owners), len(self._owners) + len(rows)
            if end > len(self._matrix):
                self._matrix = np.resize(self._matrix, (end + start // 2, len(rows[0][1])))
            self._matrix[start:end] = [vector for _, vector in rows]
            self._owners += (at for at, _ in rows)
        self._without_vectors.clear()


class Corpora:
    """The most recently used corpora, within a bound."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cached: OrderedDict[str, Corpus] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def open(self, customer: str) -> Iterator[Corpus]:
        """The customer's corpus as of the latest commit by any process, locked for this thread."""
        with self._ledger.read(customer) as reader:
            account = reader.account()
        if account is None:
            self.drop(customer)
            yield Corpus("")
            return
        with self._lock:
            corpus = self._cached.pop(customer, None)
            if corpus is None or corpus.epoch != account["epoch"]:
                corpus = Corpus(account["epoch"])
            self._cached[customer] = corpus
        with corpus.lock:
            if corpus.version < account["version"]:
                with self._ledger.read(customer) as reader:
                    for kind, table in TABLES.items():
                        for record in reader.find(kind, table.c.version > corpus.version):
                            corpus.put(record)
                corpus.version = account["version"]
                self._evict()
            yield corpus

    def drop(self, customer: str) -> None:
        with self._lock:
            self._cached.pop(customer, None)

    def _evict(self) -> None:
        with self._lock:
            held = sum(len(corpus.records) for corpus in self._cached.values())
            while len(self._cached) > 1 and (
                held > CACHED_RECORDS or len(self._cached) > CACHED_CUSTOMERS
            ):
                held -= len(self._cached.popitem(last=False)[1].records)
