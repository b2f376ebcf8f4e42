"""Who has taken a thread over. While a hold lasts, the assistant does not answer there."""

from datetime import datetime
from typing import cast

import sqlalchemy as sa

from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, Ledger, Reader
from najimi.stores.records import now

CHANNEL = "Chatwoot"
"""The holder of a thread that the channel's own agents have."""
WITH_ITS_AGENTS = ("open", "snoozed")
_threads = tables.threads.c


def holder(reader: Reader, thread: str) -> str | None:
    rows = reader.rows(tables.threads, name=thread)
    return holder_in(rows[0]) if rows else None


def holder_in(row: sa.RowMapping) -> str | None:
    """A hold ends on time, whether or not anything is running to notice."""
    if not has_lapsed(row):
        return cast(str | None, row["holder"])
    return CHANNEL if row["channel_status"] in WITH_ITS_AGENTS else None


def has_lapsed(row: sa.RowMapping) -> bool:
    return row["held_until"] is not None and row["held_until"] <= now()


def is_held() -> sa.ColumnElement[bool]:
    lasts = _threads.held_until.is_(None) | (_threads.held_until > now())
    return _threads.holder.is_not(None) & lasts


def hold(edit: Edit, thread: str, operator: str, until: datetime | None) -> None:
    edit.set(tables.threads, {"name": thread}, holder=operator, held_until=until)


def release(edit: Edit, thread: str) -> None:
    edit.set(tables.threads, {"name": thread}, holder=None, held_until=None)


def cut_short(connection: sa.Connection, operator: str) -> None:
    """Let all of an operator's holds lapse now."""
    theirs = tables.threads.update().filter_by(holder=operator)
    connection.execute(theirs.where(_threads.held_until > now()).values(held_until=now()))


def lapsed(ledger: Ledger) -> list[tuple[str, str]]:
    """The customer and name of each thread whose operator has gone quiet."""
    query = sa.select(_threads.customer, _threads.name).where(
        _threads.holder.is_not(None), _threads.held_until <= now()
    )
    with ledger.connect() as connection:
        return [(row.customer, row.name) for row in connection.execute(query)]
