"""Recognises a request that is sent again. It keeps a hash, and never the request or its answer."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from najimi.stores import tables
from najimi.stores.ledger import Ledger
from najimi.stores.records import now

KEPT_FOR = timedelta(days=1)
_table = tables.requests


@contextmanager
def once(ledger: Ledger, request: object) -> Iterator[bool]:
    """Yields whether this is the first time. A request that fails may be tried again."""
    if request is None:
        yield True
        return
    key = hashlib.sha256(ascii(request).encode()).hexdigest()
    with ledger.lock(key):
        with ledger.connect() as connection:
            is_first = connection.scalar(_table.select().filter_by(key=key)) is None
        yield is_first
        if is_first:
            with ledger.transaction() as connection:
                connection.execute(_table.delete().where(_table.c.at < now() - KEPT_FOR))
                connection.execute(_table.insert(), {"key": key, "at": now()})
