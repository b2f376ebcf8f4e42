"""Recognises a request that is sent again. It keeps a hash, and never the request or its answer."""

import hashlib
from datetime import timedelta

from najimi.stores.db import tables
from najimi.stores.db.databases import insert
from najimi.stores.db.ledger import Ledger
from najimi.stores.records import now

KEPT_FOR = timedelta(days=1)
_table = tables.requests


def digest(request: object) -> str:
    return hashlib.sha256(ascii(request).encode()).hexdigest()


def turn(customer: str, message_id: str, *text: str) -> object:
    return ("turn", customer, message_id, *text)


def seen(ledger: Ledger, request: object) -> bool:
    query = _table.select().where(_table.c.key == digest(request), _table.c.at >= now() - KEPT_FOR)
    with ledger.connect() as connection:
        return connection.scalar(query) is not None


def note(ledger: Ledger, *requests: object) -> None:
    with ledger.transaction() as connection:
        connection.execute(_table.delete().where(_table.c.at < now() - KEPT_FOR))
        rows = [{"key": digest(request), "at": now()} for request in requests]
        connection.execute(insert(connection, _table).on_conflict_do_nothing(), rows)
