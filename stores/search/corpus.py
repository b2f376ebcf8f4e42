"""One customer's records, held in memory for search and kept current from the ledger."""

import threading
from array import array
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from najimi.stores.case_records import Case
from najimi.stores.db.ledger import TABLES, Ledger
from najimi.stores.layers import validity
from najimi.stores.passages import passages
from najimi.stores.records import Fact, Message, Record, now
from najimi.stores.search.keywords import KeywordIndex
from najimi.stores.search.record_arrays import Columns
from najimi.stores.vectors.chroma import Vectors
from najimi.stores.vectors.index import Index

CACHED_CUSTOMERS = 1_000


class Corpus:
    def __init__(self, epoch: str) -> None:
        self.epoch = epoch
        self.version = 0
        self.lock = threading.Lock()
        self.records: list[Record | None] = []
        """By position. A record whose text changed moves to the end and leaves None."""
        self.keywords = KeywordIndex()
        self.columns = Columns()
        self.singled_out: dict[str, Fact] = {}
        """The facts that a turn looks at whatever it is about: slots, pins, the core, doubts."""
        self.about_others: dict[str, Fact] = {}
        self.corrected: dict[str, Fact] = {}
        self.cases: dict[str, Case] = {}
        self.last_measured: tuple[object, dict[str, Vectors], NDArray[np.bool_]] | None = None
        self._positions: dict[str, int] = {}
        self._facts_from: dict[str, dict[str, Fact]] = defaultdict(dict)
        self._last_heard = datetime.min.replace(tzinfo=UTC)
        self._matrix: Vectors = np.zeros((0, 0), np.float32)
        self._owners = array("q")
        self._without_vectors: list[int] = []

    def put(self, record: Record) -> None:
        if isinstance(record, Message) and record.reply_to:
            return  # The assistant's own replies only restate memory, and would outlive it.
        position = self._positions.get(record.id)
        old = None if position is None else self.records[position]
        if isinstance(record, Fact):
            self._put_fact(record, old)
        if isinstance(record, Case):
            self.cases[record.id] = record
        if position is not None:
            if old and (old.document, old.at) == (record.document, record.at):
                self.records[position] = record
                return
            self.records[position] = None
        self._positions[record.id] = len(self.records)
        if record.embedded:
            self._without_vectors.append(len(self.records))
        self.records.append(record)
        self.last_measured = None
        self.columns.add(record)
        self.keywords.add(record.text if isinstance(record, Message) else record.document)

    def present(self, clock: datetime) -> datetime:
        return validity.present(self._last_heard, clock, now())

    def current(self, clock: datetime, as_of: datetime | None = None) -> list[Fact]:
        """Those of the singled-out facts that are true."""
        facts = list(self.singled_out.values())
        return validity.current(facts, as_of or self.present(clock), as_of or clock)

    def true_of_others(self, clock: datetime) -> list[Fact]:
        return validity.current(list(self.about_others.values()), self.present(clock), clock)

    def facts_from(self, message: Message) -> list[Fact]:
        return list(self._facts_from.get(message.source_id, {}).values())

    def similarities(self, query: Vectors, index: Index) -> Vectors:
        """For each record, the cosine of its closest passage; -1 for one that has no vector."""
        if self._without_vectors:
            self._load_vectors(index)
        best = np.full(len(self.records), -1, np.float32)
        if self._owners:
            np.maximum.at(best, np.array(self._owners), self._matrix[: len(self._owners)] @ query)
        return best

    def _put_fact(self, fact: Fact, old: Record | None) -> None:
        for key in old.source_ids if old else ():
            self._facts_from[key].pop(fact.id, None)
        for key in fact.source_ids:
            self._facts_from[key][fact.id] = fact
        self.singled_out.pop(fact.id, None)
        if fact.slot or fact.pinned or fact.in_core or fact.doubt:
            self.singled_out[fact.id] = fact
        self.corrected.pop(fact.id, None)
        if fact.void:
            self.corrected[fact.id] = fact
        if fact.about:
            self.about_others[fact.id] = fact
        self._last_heard = max(self._last_heard, validity.last_heard(fact))

    def _load_vectors(self, index: Index) -> None:
        waiting = {at: passages(it) for at in self._without_vectors if (it := self.records[at])}
        vectors = index.vectors_of(
            {k: text for each in waiting.values() for k, text in each.items()}
        )
        rows = [(at, vectors[key]) for at, keys in waiting.items() for key in keys]
        if rows:
            start, end = len(self._owners), len(self._owners) + len(rows)
            if end > len(self._matrix):
                self._matrix = np.resize(self._matrix, (end + start // 2, len(rows[0][1])))
            self._matrix[start:end] = [vector for _, vector in rows]
            self._owners.extend(at for at, _ in rows)
        self._without_vectors.clear()


class Corpora:
    """The most recently used corpora, within a bound."""

    def __init__(self, ledger: Ledger, most_records: int) -> None:
        self._ledger = ledger
        self._most_records = most_records
        self._cached: OrderedDict[str, Corpus] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def open(self, customer: str) -> Iterator[Corpus]:
        """The customer's corpus as of the latest commit by any process, locked for this thread."""
        if (stamp := self._ledger.stamp(customer)) is None:
            self.drop(customer)
            yield Corpus("")
            return
        epoch, version = stamp
        with self._lock:
            corpus = self._cached.pop(customer, None)
            if corpus is None or corpus.epoch != epoch:
                corpus = Corpus(epoch)
            self._cached[customer] = corpus
        with corpus.lock:
            if corpus.version < version:
                with self._ledger.read(customer) as reader:
                    for kind in TABLES:
                        for record in reader.changed(kind, since=corpus.version):
                            corpus.put(record)
                corpus.version = version
                self._evict()
            yield corpus

    def drop(self, customer: str) -> None:
        with self._lock:
            self._cached.pop(customer, None)

    def _evict(self) -> None:
        with self._lock:
            held = sum(len(corpus.records) for corpus in self._cached.values())
            while len(self._cached) > 1 and (
                held > self._most_records or len(self._cached) > CACHED_CUSTOMERS
            ):
                held -= len(self._cached.popitem(last=False)[1].records)
