"""A customer's latest records of one kind, whatever they are about."""

from datetime import datetime
from typing import TypeVar

import sqlalchemy as sa

from najimi.stores.db.ledger import TABLES, Reader
from najimi.stores.records import Record

R = TypeVar("R", bound=Record)


def latest(reader: Reader, kind: type[R], most: int, until: datetime) -> list[R]:
    """Oldest first."""
    columns = TABLES[kind].c
    query = sa.select(columns.id).where(columns.customer == reader.customer, columns.at <= until)
    newest = query.order_by(columns.at.desc(), columns.learned_at.desc()).limit(most)
    return reader.find_all(kind, "id", reader.connection.scalars(newest).all())
