"""What is remembered of one customer, laid out for an operator."""

from datetime import datetime
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel

from najimi.stores.case_records import Case
from najimi.stores.db import tables
from najimi.stores.db.ledger import Ledger, Reader
from najimi.stores.desk import audit, directory
from najimi.stores.layers import validity
from najimi.stores.records import Episode, Fact, Message, now
from najimi.text.folding import fold

MOST_FACTS, MOST_THREADS, MOST_CLOSED_CASES = 30, 50, 5
FactState = Literal["current", "ended", "expired", "future", "unconfirmed", "corrected"]


class Person(BaseModel):
    id: str
    name: str | None


class PastThread(BaseModel):
    name: str
    at: datetime
    messages: int


class Dossier(Person):
    is_known: bool
    merged_into: str | None
    """For a visitor who has signed in, their account."""
    facts: list[Fact]
    """The most important of those that are true now."""
    cases: list[Case]
    """All that are unfinished, and then the latest others."""
    overdue: list[str]
    """The ids of their overdue promises."""
    threads: list[PastThread]


class Remembered(BaseModel):
    fact: Fact | None = None
    state: FactState | None = None
    episode: Episode | None = None
    sources: list[Message] = []
    """What an episode was drawn from."""


def people(ledger: Ledger, ids: list[str]) -> list[Person]:
    names = directory.names(ledger, ids)
    return [Person(id=it, name=names.get(it)) for it in ids]


def of(ledger: Ledger, customer: str) -> Dossier:
    at = now()
    with ledger.read(customer) as reader:
        facts = validity.current(reader.find(Fact, _may_be_true(at)), at, at)
        cases = reader.find(Case)[::-1]
        is_known, threads = reader.account() is not None, _threads(reader)
        merged_into = None if is_known else audit.merged_into(reader.connection, customer)
    facts.sort(key=lambda it: (it.pinned, bool(it.slot), it.importance, it.at), reverse=True)
    closed = [it for it in cases if not it.is_in_hand][:MOST_CLOSED_CASES]
    return Dossier(
        **dict(people(ledger, [customer])[0]),
        is_known=is_known,
        merged_into=merged_into,
        facts=facts[:MOST_FACTS],
        cases=[*(it for it in cases if it.is_in_hand), *closed],
        overdue=[it.id for case in cases for it in case.entries if it.overdue(at)],
        threads=threads,
    )


def memories(reader: Reader, query: str, at: datetime, *, only_true: bool) -> list[Remembered]:
    """Facts and episodes, latest first, with how each fact stood at that time."""
    facts, words = reader.find(Fact), fold(query).split()
    true = {it.id for it in validity.current(facts, at, at)}
    every: list[Fact | Episode] = [*facts, *reader.find(Episode)]
    shown = (it for it in every if it.id in true or not only_true)
    found = [it for it in shown if all(word in fold(it.document) for word in words)]
    return [
        Remembered(fact=it, state="current" if it.id in true else _why_not(it, at))
        if isinstance(it, Fact)
        else Remembered(episode=it)
        for it in sorted(found, key=lambda it: (it.at, it.learned_at), reverse=True)
    ]


def _why_not(fact: Fact, at: datetime) -> FactState:
    if fact.void:
        return "corrected"
    if fact.doubt:
        return "unconfirmed"
    if at < fact.valid_from:
        return "future"
    return "expired" if fact.expired(at) else "ended"


def _may_be_true(at: datetime) -> sa.ColumnElement[bool]:
    return tables.facts.c.valid_to.is_(None) | (tables.facts.c.valid_to > at)


def _threads(reader: Reader) -> list[PastThread]:
    """From the transcript, which also has those that were imported or have gone idle."""
    said, last = tables.messages.c, sa.func.max(tables.messages.c.at)
    query = (
        sa.select(said.thread, last, sa.func.count())
        .where(said.customer == reader.customer, said.thread.is_not(None))
        .group_by(said.thread)
        .order_by(last.desc())
    )
    found = reader.connection.execute(query.limit(MOST_THREADS))
    return [PastThread(name=name, at=at, messages=count) for name, at, count in found]
