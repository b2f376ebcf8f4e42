"""One customer's records, as search needs them."""

import threading
from array import array
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from najimi.stores.case_records import Case
from najimi.stores.layers import validity
from najimi.stores.passages import passages
from najimi.stores.records import Fact, Message, Record, now
from najimi.stores.search.keywords import KeywordIndex
from najimi.stores.search.packing import pack, unpack
from najimi.stores.search.record_arrays import Columns
from najimi.stores.search.resemblance import widened
from najimi.stores.search.shelf import Shelf
from najimi.stores.vectors.chroma import Vectors
from najimi.stores.vectors.index import Embedded, Index

_searched_by = attrgetter("document", "at", "embedded")


class Corpus:
    def __init__(self, epoch: str) -> None:
        self.epoch = epoch
        self.version = 0
        self.lock = threading.Lock()
        self.unsaved = 0
        """How many records have been put since it was restored or saved."""
        self.records = Shelf()
        self.keywords = KeywordIndex()
        self.columns = Columns()
        self.singled_out: dict[str, Fact] = {}
        """The facts that a turn looks at whatever it is about: slots, pins, the core, doubts."""
        self.about_others: dict[str, Fact] = {}
        self.corrected: dict[str, Fact] = {}
        self.cases: dict[str, Case] = {}
        self.last_measured: tuple[object, dict[str, Vectors], NDArray[np.bool_]] | None = None
        self._facts_from: dict[str, list[str]] = {}
        """Their ids, by the id of the message."""
        self._last_heard = datetime.min.replace(tzinfo=UTC)
        self._matrix: Vectors = np.zeros((0, 0), np.float32)
        self._owners = array("q")
        self._without_vectors: list[int] = []

    def put(self, record: Record) -> None:
        self.unsaved += 1
        position = self.records.positions.get(record.id)
        old = None if position is None else self.records[position]
        if isinstance(record, Fact):
            self._put_fact(record, old)
        if isinstance(record, Case):
            self.cases[record.id] = record
        if position is not None:
            if old and _searched_by(old) == _searched_by(record):
                self.records[position] = record
                return
            self.records[position] = None
        position = self.records.append(record)
        if record.embedded:
            self._without_vectors.append(position)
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
        ids = self._facts_from.get(message.source_id, ())
        return [cast(Fact, self.records[self.records.positions[key]]) for key in ids]

    def pack(self, index: Index, at_hand: Embedded | None) -> bytes:
        self._load_vectors(index, at_hand)
        always_open = (self.singled_out, self.about_others, self.corrected, self.cases)
        own = {
            "always_open": [[self.records.positions[key] for key in it] for it in always_open],
            "facts_from": self._facts_from,
            "last_heard": self._last_heard.isoformat(),
            "owners": self._owners.tobytes(),
            "matrix": self._matrix[: len(self._owners)].tobytes(),
        }
        return pack(own | self.records.parts() | self.keywords.parts() | self.columns.parts())

    def restore(self, packed: bytes) -> None:
        parts = unpack(packed)
        for each in (self.records, self.keywords, self.columns):
            each.restore(parts)
        self.singled_out, self.about_others, self.corrected, self.cases = (
            {it.id: cast(Any, it) for at in positions if (it := self.records[at])}
            for positions in parts["always_open"]
        )
        self._facts_from = parts["facts_from"]
        self._last_heard = datetime.fromisoformat(parts["last_heard"])
        self._owners.frombytes(parts["owners"])
        if self._owners:
            self._matrix = np.frombuffer(parts["matrix"], np.float32).reshape(len(self._owners), -1)

    def similarities(self, query: Vectors, index: Index) -> Vectors:
        """For each record, the cosine of its closest passage; -1 for one that has no vector.

        The first row is for the query as it is, and the second for the query widened.
        """
        if self._without_vectors:
            self._load_vectors(index)
        best = np.full((2, len(self.records)), -1, np.float32)
        if self._owners:
            owners, matrix = np.array(self._owners), self._matrix[: len(self._owners)]
            cosines = matrix @ query
            np.maximum.at(best[0], owners, cosines)
            np.maximum.at(best[1], owners, widened(matrix, cosines))
        return best

    def _put_fact(self, fact: Fact, old: Record | None) -> None:
        for key in set(old.source_ids if old else ()):
            self._facts_from[key].remove(fact.id)
        for key in set(fact.source_ids):
            self._facts_from.setdefault(key, []).append(fact.id)
        self.singled_out.pop(fact.id, None)
        if fact.slot or fact.pinned or fact.in_core or fact.doubt:
            self.singled_out[fact.id] = fact
        self.corrected.pop(fact.id, None)
        if fact.void:
            self.corrected[fact.id] = fact
        if fact.about:
            self.about_others[fact.id] = fact
        self._last_heard = max(self._last_heard, validity.last_heard(fact))

    def _load_vectors(self, index: Index, at_hand: Embedded | None = None) -> None:
        waiting = {at: passages(it) for at in self._without_vectors if (it := self.records[at])}
        vectors = index.vectors_of(
            {k: text for each in waiting.values() for k, text in each.items()}, at_hand
        )
        rows = [(at, vectors[key]) for at, keys in waiting.items() for key in keys]
        if rows:
            start, end = len(self._owners), len(self._owners) + len(rows)
            if end > len(self._matrix):
                self._matrix = np.resize(self._matrix, (end + start // 2, len(rows[0][1])))
            self._matrix[start:end] = [vector for _, vector in rows]
            self._owners.extend(at for at, _ in rows)
        self._without_vectors.clear()
