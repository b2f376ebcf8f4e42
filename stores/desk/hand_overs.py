"""Hand-overs: whether somebody is attending to each, and its brief as it stands now."""

from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, Ledger, Reader
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action
from najimi.stores.records import Fact, Message
from najimi.text.length import clip
from najimi.text.quoting import quote

LATEST_MESSAGES = 8


def in_thread(reader: Reader, thread: str) -> list[Action]:
    return [it for it in actions.find(reader, status="handed_over") if it.thread == thread]


def mark(edit: Edit, thread: str, **changes: bool) -> None:
    for ticket in in_thread(edit, thread):
        actions.rewrite(edit, ticket.replace(**changes))


def close(edit: Edit, thread: str) -> None:
    for ticket in in_thread(edit, thread):
        edit.set(tables.actions, {"id": ticket.id}, status="closed")


def unattended(ledger: Ledger) -> list[Action]:
    """Of every customer, oldest first."""
    return [it for it in actions.with_status(ledger, "handed_over") if not it.attended]


def for_an_operator(ledger: Ledger) -> list[Action]:
    """Actions to approve, hand-overs and actions cut short, of every customer, oldest first."""
    waiting = actions.with_status(ledger, *actions.FOR_AN_OPERATOR)
    with ledger.connect() as connection:
        return [up_to_date(Reader(connection, it.customer), it) for it in waiting]


def up_to_date(reader: Reader, action: Action) -> Action:
    """What came later is added on reading, so that a purge has no second copy to find."""
    if action.status != "handed_over":
        return action
    facts = reader.find(Fact, tables.facts.c.learned_at > action.at, valid_to=None)
    later = tables.messages.c.learned_at > action.at
    said = reader.find(Message, later, thread=action.thread, role="user")[-LATEST_MESSAGES:]
    lines = [
        action.description,
        *(f"Learned since: {quote(clip(it.document, 200))}" for it in facts if not it.doubt),
        *(f"They have since said: {quote(clip(it.text, 400))}" for it in said if it.text),
    ]
    return action.replace(description="\n".join(lines))
