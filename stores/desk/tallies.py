"""The counts behind the overview: conversations, how they went, and tokens."""

from datetime import date, datetime, time, timedelta, tzinfo

import sqlalchemy as sa
from pydantic import BaseModel

from najimi.stores.db import tables
from najimi.stores.db.databases import insert
from najimi.stores.db.ledger import Edit, Ledger
from najimi.stores.records import new_id, now

PAUSE = timedelta(days=1)
"""After this long, the next message in a thread starts another conversation."""
REPEAT_WITHIN = timedelta(days=7)

_talks, _tokens = tables.conversations, tables.token_use
_GOES_ON = (
    _talks.update()
    .where(_talks.c.customer == sa.bindparam("who"), _talks.c.thread == sa.bindparam("where"))
    .where(_talks.c.last_at > sa.bindparam("since"))
    .values(unserved=_talks.c.unserved + sa.bindparam("more"))
)


class Day(BaseModel):
    """A conversation counts on the day that it began."""

    day: date
    conversations: int = 0
    without_a_person: int = 0
    """No hand-over and no operator, and no request that went unserved."""
    hand_overs: int = 0
    repeats: int = 0
    """The customer had been in touch in the seven days before."""
    unserved: int = 0
    tokens_in: int = 0
    tokens_out: int = 0


def count(edit: Edit, thread: str, *, unserved: bool = False, **happened: bool) -> None:
    """Note a message. `happened` may have `handed_over` and `with_person`."""
    at, flags = now(), {name: True for name, it in happened.items() if it}
    found = {"who": edit.customer, "where": thread, "since": at - PAUSE, "more": int(unserved)}
    if edit.connection.execute(_GOES_ON, found | flags | {"last_at": at}).rowcount:
        return
    edit.insert(
        _talks,
        id=new_id(),
        thread=thread,
        began_at=at,
        last_at=at,
        is_repeat=bool(edit.rows(_talks, _talks.c.last_at > at - REPEAT_WITHIN)),
        unserved=int(unserved),
        **({"handed_over": False, "with_person": False} | flags),
    )


def count_tokens(ledger: Ledger, read: int, written: int) -> None:
    # Every time zone's day begins on a quarter of an hour.
    since = (at := now()).replace(minute=at.minute // 15 * 15, second=0, microsecond=0)
    sums = {"read": _tokens.c.read + read, "written": _tokens.c.written + written}
    with ledger.transaction() as connection:
        new = insert(connection, _tokens).values(since=since, read=read, written=written)
        connection.execute(new.on_conflict_do_update(index_elements=["since"], set_=sums))


def by_day(ledger: Ledger, days: int, zone: tzinfo) -> list[Day]:
    """Oldest first, ending today."""
    first = now().astimezone(zone).date() - timedelta(days - 1)
    since = datetime.combine(first, time(), zone)
    found = {(day := first + timedelta(n)): Day(day=day) for n in range(days)}
    with ledger.connect() as connection:
        for talk in connection.execute(_talks.select().where(_talks.c.began_at >= since)):
            if it := found.get(talk.began_at.astimezone(zone).date()):
                it.conversations += 1
                it.without_a_person += not (talk.handed_over or talk.with_person or talk.unserved)
                it.hand_overs += talk.handed_over
                it.repeats += talk.is_repeat
                it.unserved += talk.unserved
        for used in connection.execute(_tokens.select().where(_tokens.c.since >= since)):
            if it := found.get(used.since.astimezone(zone).date()):
                it.tokens_in += used.read
                it.tokens_out += used.written
    return [*found.values()]
