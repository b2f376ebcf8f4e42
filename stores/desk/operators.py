"""Each operator's own key. Only its hash is kept."""

import hashlib
import secrets
from datetime import datetime

import sqlalchemy as sa

from najimi import inputs
from najimi.errors import InputError
from najimi.stores.db import tables
from najimi.stores.db.databases import insert
from najimi.stores.db.ledger import Ledger
from najimi.stores.desk import audit, holds
from najimi.stores.records import Frozen, now

KEY_PREFIX = "najimi_"
LONGEST_NAME = 60
_table = tables.operators


class Operator(Frozen):
    name: str
    created_at: datetime
    revoked_at: datetime | None


def checked_name(given: object) -> str:
    name = " ".join(inputs.identifier(given, "operator's name").split())
    if len(name) > LONGEST_NAME or "(" in name or not name.isprintable():
        raise InputError(f"An operator's name has at most {LONGEST_NAME} letters, and no brackets.")
    return name


def add(ledger: Ledger, name: str) -> str:
    """Returns the key, which cannot be read again. A revoked name can be given a new one."""
    name, key = checked_name(name), KEY_PREFIX + secrets.token_urlsafe(32)
    with ledger.transaction() as connection:
        connection.execute(
            _table.delete().filter_by(name=name).where(_table.c.revoked_at.is_not(None))
        )
        new = insert(connection, _table).values(name=name, key_hash=_hash(key), created_at=now())
        if not connection.scalar(new.on_conflict_do_nothing().returning(_table.c.name)):
            raise InputError(f"{name} has a key already. Revoke it to make another.")
        audit.record(connection, "added_key", operator=name)
    return key


def revoke(ledger: Ledger, name: str) -> None:
    name = checked_name(name)
    with ledger.transaction() as connection:
        ending = _table.update().filter_by(name=name, revoked_at=None).values(revoked_at=now())
        if not connection.execute(ending).rowcount:
            raise InputError(f"No operator named {name} has a key.")
        holds.cut_short(connection, name)
        audit.record(connection, "revoked_key", operator=name)


def every(ledger: Ledger) -> list[Operator]:
    with ledger.connect() as connection:
        rows = connection.execute(_table.select().order_by(_table.c.name)).mappings()
        return [Operator.model_validate(row) for row in rows]


def owner_of(ledger: Ledger, key: str) -> str | None:
    query = sa.select(_table.c.name).filter_by(key_hash=_hash(key), revoked_at=None)
    with ledger.connect() as connection:
        name: str | None = connection.scalar(query)
    return name


def _hash(key: str) -> str:
    """The key is long and random, so a slow hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()
