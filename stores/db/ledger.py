"""The source of truth: a SQL database, read freely and changed one customer at a time."""

import hashlib
import sqlite3
import threading
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar, cast

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from najimi.errors import StoreError
from najimi.stores.case_records import Case
from najimi.stores.db import migrations, statements, tables
from najimi.stores.db.databases import engine_for, insert, scrub_sqlite
from najimi.stores.db.direct_reads import DirectReads
from najimi.stores.db.locks import Locks, locks_in
from najimi.stores.db.process_locks import AdvisoryLocks
from najimi.stores.passages import passages
from najimi.stores.records import Episode, Fact, Message, Record, new_id
from najimi.text.folding import fold, plain
from najimi.text.lookup import lookup_key

R = TypeVar("R", bound=Record)
T = TypeVar("T")

TABLES: dict[type[Record], sa.Table] = {
    Fact: tables.facts,
    Episode: tables.episodes,
    Case: tables.cases,
    Message: tables.messages,
}


def value_key(value: str) -> str:
    """Equal for values that differ only in width, case, spacing or a closing full stop."""
    return hashlib.blake2b(fold(value).rstrip(".。!").encode(), digest_size=8).hexdigest()


def batches(items: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


# Building a statement costs more than running it, so those that every turn needs are built once.
_ALWAYS = sa.true()
_IS_WHO = tables.customers.c.id == sa.bindparam("who")
_ACCOUNT = tables.customers.select().where(_IS_WHO)
_STAMP = sa.select(tables.customers.c.epoch, tables.customers.c.version).where(_IS_WHO)
_NEXT_VERSION = (
    tables.customers.update()
    .where(_IS_WHO)
    .values(version=tables.customers.c.version + 1)
    .returning(tables.customers)
)
_META = sa.select(tables.meta.c.value).where(tables.meta.c.key == sa.bindparam("key"))
_CHANGED = {
    kind: table.select().where(
        table.c.customer == sa.bindparam("customer"), table.c.version > sa.bindparam("since")
    )
    for kind, table in TABLES.items()
}
# The assistant's own replies only restate memory, and in a search they would outlive it.
_CHANGED[Message] = _CHANGED[Message].where(tables.messages.c.reply_to.is_(None))
_COUNT_CHANGED = sa.select(
    *(query.with_only_columns(sa.func.count()).scalar_subquery() for query in _CHANGED.values())
)


def _records(kind: type[R], *results: sa.Result[Any]) -> list[R]:
    names = [*TABLES[kind].c.keys()]
    rows = (row for result in results for row in result.all())
    records = [kind.model_validate(dict(zip(names, row, strict=True))) for row in rows]
    return sorted(records, key=attrgetter("at", "learned_at", "id"))


def put_meta(connection: sa.Connection, key: str, value: object) -> None:
    new = insert(connection, tables.meta).values(key=key, value=value)
    connection.execute(new.on_conflict_do_update(index_elements=["key"], set_={"value": value}))


class Reader:
    """One customer's rows. No query made through it can reach another customer's."""

    def __init__(self, connection: sa.Connection, customer: str) -> None:
        self.connection = connection
        self.customer = customer
        self._account: sa.RowMapping | None = None

    def rows(
        self, table: sa.Table, *where: sa.ColumnElement[bool], **equal: object
    ) -> Sequence[sa.RowMapping]:
        return self._select(table, where, equal).mappings().all()

    def find(self, kind: type[R], *where: sa.ColumnElement[bool], **equal: object) -> list[R]:
        """Oldest first."""
        return _records(kind, self._select(TABLES[kind], where, equal))

    def find_all(self, kind: type[R], column: str, values: Sequence[str]) -> list[R]:
        """Those whose column holds any of the values."""
        if len(values) == 1:  # SQLAlchemy rewrites a statement each time that it is given a list.
            return self.find(kind, **{column: values[0]})
        query = statements.select_any(TABLES[kind], column)
        bound = (self._bound({column: ids}) for ids in batches(values))
        return _records(kind, *(self.connection.execute(query, it) for it in bound))

    def latest(
        self,
        kind: type[R],
        most: int,
        where: sa.ColumnElement[bool] = _ALWAYS,
        bound: Mapping[str, object] = {},
        **equal: object,
    ) -> list[R]:
        """Oldest first. `where` must be a constant, and `bound` gives its parameters."""
        query = statements.select_latest(TABLES[kind], statements.shape_of(equal), where)
        given = {**self._bound(equal), **bound, "most": most}
        return _records(kind, self.connection.execute(query, given))

    def changed(self, kind: type[R], since: int) -> list[R]:
        """What search can find, written after the customer's version was `since`, oldest first."""
        found = self.connection.execute(_CHANGED[kind], {"customer": self.customer, "since": since})
        return _records(kind, found)

    def count_changed(self, since: int) -> dict[type[Record], int]:
        found = self.connection.execute(_COUNT_CHANGED, {"customer": self.customer, "since": since})
        return dict(zip(TABLES, found.one(), strict=True))

    def first(self, kind: type[R], **equal: object) -> R | None:
        return next(iter(self.find(kind, **equal)), None)

    def count(self, kind: type[Record]) -> int:
        query = sa.select(sa.func.count()).where(TABLES[kind].c.customer == self.customer)
        return self.connection.scalar(query) or 0

    def everything(self) -> list[Record]:
        return [record for kind in TABLES for record in self.find(kind)]

    def account(self) -> sa.RowMapping | None:
        """The customer's version, epoch and time zone; None for a customer we do not know."""
        if self._account is None:
            found = self.connection.execute(_ACCOUNT, {"who": self.customer})
            self._account = found.mappings().first()
        return self._account

    def stamp(self) -> tuple[str, int] | None:
        account = self.account()
        return None if account is None else (account["epoch"], account["version"])

    def purge_generation(self) -> str | None:
        """It changes with every purge, so slow work can tell that what it read may be gone."""
        account = self.account()
        return None if account is None else f"{account['born']} {account['purges']}"

    def _select(
        self, table: sa.Table, where: Sequence[sa.ColumnElement[bool]], equal: Mapping[str, object]
    ) -> sa.Result[Any]:
        query = statements.select(table, statements.shape_of(equal))
        return self.connection.execute(query.where(*where) if where else query, self._bound(equal))

    def _bound(self, equal: Mapping[str, object]) -> dict[str, object]:
        return {f"is_{name}": value for name, value in {"customer": self.customer, **equal}.items()}


class Edit(Reader):
    """A transaction on one customer. It queues the index writes that its changes call for."""

    def __init__(self, connection: sa.Connection, customer: str, create: bool) -> None:
        super().__init__(connection, customer)
        # Writing first takes the lock, so that what is read below cannot change before the commit.
        account = connection.execute(_NEXT_VERSION, {"who": customer}).mappings().first()
        if account is None and create:
            new = {"id": customer, "version": 0, "epoch": new_id(), "born": new_id()}
            connection.execute(insert(connection, tables.customers).on_conflict_do_nothing(), new)
            account = connection.execute(_NEXT_VERSION, {"who": customer}).mappings().first()
        self._account, self._version = account, account["version"] if account else 1

    def add(self, records: Sequence[Record]) -> None:
        for kind, table in TABLES.items():
            if rows := [self._row(record) for record in records if isinstance(record, kind)]:
                self.connection.execute(statements.insert(table), rows)
        self.queue_vectors(records)

    def update(self, old: R, new: R) -> None:
        self.set(TABLES[type(old)], {"id": old.id}, **self._row(new))
        self._queue((key, new) for key in passages(old).keys() ^ passages(new).keys())

    def amend_each(self, kind: type[Record], column: str, by_id: Mapping[str, object]) -> None:
        """Change a column that the index does not depend on."""
        fixed = {"version": self._version}
        if rows := [fixed | {column: new} | self._bound({"id": key}) for key, new in by_id.items()]:
            self.connection.execute(
                statements.update(TABLES[kind], statements.shape_of({"id": ""})), rows
            )

    def remove(self, records: Sequence[Record]) -> None:
        if not records:
            return
        for kind, table in TABLES.items():
            for ids in batches([record.id for record in records if isinstance(record, kind)]):
                self.delete(table, table.c.id.in_(ids))
        self.queue_vectors(records)
        self.new_epoch()

    def new_epoch(self) -> None:
        """Makes every cache of this customer start afresh."""
        self.set_account(epoch=new_id())
        self.delete(tables.saved_corpora)

    def insert(self, table: sa.Table, **values: object) -> None:
        self.connection.execute(statements.insert(table), {"customer": self.customer, **values})

    def set(self, table: sa.Table, equal: dict[str, object], /, **values: object) -> bool:
        statement = statements.update(table, statements.shape_of(equal))
        return self.connection.execute(statement, values | self._bound(equal)).rowcount > 0

    def delete(self, table: sa.Table, *where: sa.ColumnElement[bool], **equal: object) -> int:
        statement = table.delete().filter_by(customer=self.customer, **equal).where(*where)
        return self.connection.execute(statement).rowcount

    def set_account(self, **values: object) -> None:
        self._account = None
        self.connection.execute(
            tables.customers.update().filter_by(id=self.customer).values(values)
        )

    def queue_vectors(self, records: Iterable[Record]) -> None:
        self._queue((key, record) for record in records for key in passages(record))

    def _queue(self, vectors: Iterable[tuple[str, Record]]) -> None:
        if rows := [
            {"vector_id": key, "layer": record.layer, "record_id": record.id}
            for key, record in vectors
        ]:
            self.connection.execute(statements.insert(tables.index_queue), rows)

    def _row(self, record: Record) -> dict[str, Any]:
        row = {**vars(record), "customer": self.customer, "version": self._version}
        if isinstance(record, Fact):
            row["value_key"] = value_key(record.value)
            row["lookup"] = lookup_key(record.value) if record.slot else None
        if isinstance(record, Message):
            row["plain"] = plain(record.text)
        if isinstance(record, Case):
            row["first_due"] = min((it.due for it in record.open_promises if it.due), default=None)
        return row


class Ledger:
    def __init__(self, place: Path | str) -> None:
        """A SQLite file, or the URL of a PostgreSQL database that workers share."""
        self.is_shared = isinstance(place, str)
        self._engine = engine_for(place)
        self.name = str(place) if isinstance(place, Path) else f"at {self._engine.url.host}"
        # On PostgreSQL a read needs no transaction, which would cost two more round trips.
        self._writing = self._engine
        if self.is_shared:
            self._writing = self._engine.execution_options(isolation_level="READ COMMITTED")
        if isinstance(place, Path):
            self._locks = locks_in(place.with_suffix(".lock"))
        else:
            self._locks = Locks(AdvisoryLocks(self._engine))
        # SQLite has one writer, and waits for it by sleeping; threads do better in a queue.
        self._writer = nullcontext() if self.is_shared else threading.Lock()
        self._closed = False
        self._direct = DirectReads(self._engine)
        with self.lock("migrations"):
            if not self.is_shared:
                with self.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            migrations.upgrade(self._writing)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """It holds against every process that uses this ledger."""
        with self._named_errors(), self._locks.hold(name):
            yield

    @asynccontextmanager
    async def alock(self, name: str) -> AsyncIterator[None]:
        with self._named_errors():
            async with self._locks.ahold(name):
                yield

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        with self._named_errors(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self._writer, self._named_errors(), self._writing.begin() as connection:
            self._locks.confirm(connection)
            yield connection

    @contextmanager
    def read(self, customer: str) -> Iterator[Reader]:
        with self.connect() as connection:
            yield Reader(connection, customer)

    @contextmanager
    def edit(self, customer: str, *, create: bool = True) -> Iterator[Edit]:
        """Late work passes `create=False`, so that it cannot bring back an erased customer."""
        with self.transaction() as connection:
            yield Edit(connection, customer, create)

    def customers(self, with_new_threads: int = 0) -> list[str]:
        table = tables.customers.c
        query = sa.select(table.id).where(table.new_threads >= with_new_threads).order_by(table.id)
        with self.connect() as connection:
            return list(connection.scalars(query))

    def stamp(self, customer: str) -> tuple[str, int] | None:
        """The customer's epoch and version, by which a cache knows whether it is current."""
        row = self.first_row(_STAMP, who=customer)
        return None if row is None else (row[0], row[1])

    def first_row(self, query: sa.Select[Any], **bound: str) -> Sequence[Any] | None:
        """For a constant query of text, numbers or bytes, which a search has to wait for."""
        if self.is_shared:
            # Only through SQLAlchemy does the pool learn that its connections have died.
            with self.connect() as connection:
                return connection.execute(query, bound).first()
        with self._named_errors():
            return self._direct.first_row(query, bound)

    def owner_of(self, fact_id: str) -> str | None:
        with self.connect() as connection:
            query = sa.select(tables.facts.c.customer).filter_by(id=fact_id)
            return cast(str | None, connection.scalar(query))

    def get_meta(self, key: str) -> Any:
        with self.connect() as connection:
            return connection.scalar(_META, {"key": key})

    def set_meta(self, key: str, value: object) -> None:
        """None removes the key."""
        with self.transaction() as connection:
            if value is None:
                connection.execute(tables.meta.delete().filter_by(key=key))
            else:
                put_meta(connection, key, value)

    @contextmanager
    def exclusive(self) -> Iterator[sqlite3.Connection]:
        """The file itself, for work on it as a whole."""
        with self._writer, self.connect() as connection:
            yield cast(sqlite3.Connection, connection.connection.driver_connection)

    def scrub(self) -> None:
        if self.is_shared:
            return
        with self.exclusive() as connection:
            scrub_sqlite(connection)

    def close(self) -> None:
        self._closed = True
        self._locks.close()
        self._direct.close()
        self._engine.dispose()

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        if self._closed:
            raise StoreError("This memory has been closed.")
        try:
            yield
        except (DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            # Only the first line: PostgreSQL's further ones quote the row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StoreError(f"Cannot use the ledger {self.name}: {cause}.") from error
