"""A durable queue of what goes to other services and comes from them, in order within a lane."""

import time
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, TypeVar

import sqlalchemy as sa

from najimi.stores.db import tables
from najimi.stores.db.databases import insert
from najimi.stores.db.ledger import Ledger, batches
from najimi.stores.queues.repeats import digest
from najimi.stores.records import Frozen, new_id, now

K = TypeVar("K")

WEBHOOK = "webhook"
KEYS_KEPT_FOR = timedelta(days=7)
_table = tables.deliveries
_IS_OPEN = _table.c.due_at.is_not(None)
_FINISHED: dict[str, Any] = {"due_at": None, "customer": None, "data": {}}


class Delivery(Frozen):
    key: str
    id: str
    """The same on every attempt, so that a receiver can drop a repeat."""
    kind: str
    lane: str
    customer: str
    data: dict[str, Any]
    at: datetime
    attempts: int
    due_at: datetime


def add(
    connection: sa.Connection,
    kind: str,
    lane: str,
    customer: str,
    data: dict[str, Any],
    *,
    key: object = None,
    rank: int | None = None,
    after: timedelta = timedelta(),
) -> bool:
    """A `key` that is known adds nothing, and gives False. A lane goes by `rank`, or by arrival."""
    row = {
        "key": new_id() if key is None else digest((kind, key)),
        "id": new_id(),
        "kind": kind,
        "lane": digest((kind, lane)),
        "rank": time.time_ns() if rank is None else rank,
        "customer": customer,
        "data": data,
        "at": now(),
        "attempts": 0,
        "due_at": now() + after,
    }
    adding = insert(connection, _table).on_conflict_do_nothing().returning(_table.c.key)
    return connection.execute(adding, row).first() is not None


def wait_for_more(
    connection: sa.Connection, kind: str, lane: str, wait: timedelta, longest: timedelta
) -> None:
    """Put off the lane's untried deliveries, unless they have waited the `longest` already."""
    untried = _table.update().filter_by(lane=digest((kind, lane)), attempts=0)
    recent = untried.where(_IS_OPEN, _table.c.at > now() - longest)
    connection.execute(recent.values(due_at=now() + wait))


def behind(ledger: Ledger, delivery: Delivery, most: int) -> list[Delivery]:
    """Those that follow in its lane, whether or not they are due."""
    query = _table.select().filter_by(lane=delivery.lane).where(_table.c.key != delivery.key)
    with ledger.connect() as connection:
        rows = connection.execute(query.where(_IS_OPEN).order_by(_table.c.rank).limit(most))
        return [Delivery.model_validate(row) for row in rows.mappings()]


def absorb(ledger: Ledger, first: Delivery, others: Sequence[Delivery]) -> None:
    """Save the data of `first`, which now stands for the `others` too, and finish those."""
    absorbed = _table.update().where(_table.c.key.in_([other.key for other in others]))
    with ledger.transaction() as connection:
        connection.execute(_table.update().filter_by(key=first.key).values(data=first.data))
        connection.execute(absorbed.values(_FINISHED))


def mark(ledger: Ledger, event: object) -> None:
    """Note that something happened. Only its hash and time are kept, for `KEYS_KEPT_FOR`."""
    row = {"key": new_id(), "id": new_id(), "kind": "mark", "lane": digest(event), "at": now()}
    with ledger.transaction() as connection:
        connection.execute(_table.insert().values(**row, **_FINISHED, rank=0, attempts=0))


def count_marks(ledger: Ledger, event: object, since: datetime | None = None) -> int:
    query = sa.select(sa.func.count()).where(_table.c.lane == digest(event))
    with ledger.connect() as connection:
        return connection.scalar(query.where(_table.c.at >= since) if since else query) or 0


def lanes_due(ledger: Ledger, kinds: Collection[str]) -> list[str]:
    """Those whose first delivery is due. One that waits for a retry holds back the rest."""
    query = sa.select(_table.c.lane, _table.c.due_at).where(_IS_OPEN, _table.c.kind.in_(kinds))
    with ledger.connect() as connection:
        firsts: dict[str, datetime] = {}
        for lane, due_at in connection.execute(query.order_by(_table.c.rank)):
            firsts.setdefault(lane, due_at)
    return [lane for lane, due_at in firsts.items() if due_at <= now()]


def next_in(ledger: Ledger, lane: str) -> Delivery | None:
    query = _table.select().where(_IS_OPEN, _table.c.lane == lane).order_by(_table.c.rank)
    with ledger.connect() as connection:
        row = connection.execute(query.limit(1)).mappings().first()
    return Delivery.model_validate(row) if row and row["due_at"] <= now() else None


def finish(ledger: Ledger, delivery: Delivery) -> None:
    _change(ledger, delivery, **_FINISHED)


def postpone(ledger: Ledger, delivery: Delivery, wait: timedelta) -> None:
    _change(ledger, delivery, due_at=now() + wait, attempts=delivery.attempts + 1)


def count_open(ledger: Ledger) -> int:
    with ledger.connect() as connection:
        return connection.scalar(sa.select(sa.func.count()).where(_IS_OPEN)) or 0


def match_keys(ledger: Ledger, kind: str, wanted: Collection[K]) -> list[K]:
    """Returns the wanted keys that are new, and lets go of finished ones that are not wanted."""
    by_digest = {digest((kind, key)): key for key in wanted}
    with ledger.connect() as connection:
        query = sa.select(_table.c.key, _IS_OPEN).where(_table.c.kind == kind)
        is_open = {row[0]: row[1] for row in connection.execute(query)}
    for spent in batches([it for it in is_open if not is_open[it] and it not in by_digest]):
        with ledger.transaction() as connection:
            connection.execute(_table.delete().where(_table.c.key.in_(spent)))
    return [key for hashed, key in by_digest.items() if hashed not in is_open]


def drop_old_keys(ledger: Ledger) -> None:
    """Not a webhook's, which would be sent again if its event still stood."""
    is_old = (_table.c.at < now() - KEYS_KEPT_FOR) & (_table.c.kind != WEBHOOK)
    with ledger.transaction() as connection:
        connection.execute(_table.delete().where(~_IS_OPEN, is_old))


def _change(ledger: Ledger, delivery: Delivery, **values: object) -> None:
    with ledger.transaction() as connection:
        connection.execute(_table.update().filter_by(key=delivery.key).values(values))
