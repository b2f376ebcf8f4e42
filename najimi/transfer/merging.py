"""Joining a visitor to the account that they turn out to have."""

from collections import defaultdict
from contextlib import ExitStack
from typing import Any

import sqlalchemy as sa

from najimi.errors import InputError
from najimi.stores import belongings
from najimi.stores.case_records import Case
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, Reader
from najimi.stores.desk import audit
from najimi.stores.layers import profile, transcript, validity
from najimi.stores.queues import actions
from najimi.stores.records import Episode, Fact, Message, now
from najimi.stores.store import Store

# What the visitor had proved about themself, or had been asked to erase, is not the account's.
_LEFT_BEHIND = ("session", "forgetting")


def merge(store: Store, visitor: str, account: str) -> None:
    """The records move in one transaction. If it is cut short, calling it again finishes it."""
    if visitor == account:
        raise InputError("A customer cannot be merged into themself.")
    with ExitStack() as locks:
        for customer in sorted((visitor, account)):
            locks.enter_context(store.customer_lock(customer))
        with store.ledger.read(visitor) as reader:
            if reader.account() is None:
                raise InputError(f"There is no customer {visitor!r}.")
            threads, said = reader.rows(tables.threads), reader.find(Message)
        with store.ledger.edit(account) as edit:
            transcript.unseen(edit, said)  # It refuses a clash of ids, before anything has moved.
            newer = {row["name"] for row in threads if _join_thread(edit, row)}
        for name in (row["name"] for row in threads):
            _move_window(store, visitor, account, name, is_newer=name in newer)
        with store.ledger.edit(visitor, create=False) as edit:
            _move_records(edit, Edit(edit.connection, account, create=True))
    store.corpora.drop(visitor)
    store.index.catch_up()


def account_of(store: Store, user: str) -> str:
    """Who a file's rows for this id belong to now.

    A visitor whose account has been erased since keeps their own id, and its tombstone.
    """
    with store.ledger.read(user) as reader:
        account = None if reader.account() else audit.merged_into(reader.connection, user)
        return account if account and Reader(reader.connection, account).account() else user


def _join_thread(edit: Edit, row: sa.RowMapping) -> bool:
    """Whether the visitor's is the later of two with the same name."""
    values = {name: it for name, it in row.items() if name != "customer"}
    if not (own := edit.rows(tables.threads, name=row["name"])):
        edit.insert(tables.threads, **values)
        return True
    if row["used_at"] < own[0]["used_at"]:
        return False
    known = {name: it for name, it in values.items() if it is not None}
    if row["holder"]:
        known["held_until"] = row["held_until"]
    return edit.set(tables.threads, {"name": row["name"]}, **known)


def _move_window(store: Store, visitor: str, account: str, name: str, *, is_newer: bool) -> None:
    if not (theirs := store.checkpoints.read(visitor, name)):
        return
    own = store.checkpoints.read(account, name)
    moving = {key: it for key, it in theirs.items() if key not in _LEFT_BEHIND}
    kept = moving if is_newer or not own.get("messages") else own
    unrecorded = bool(theirs.get("off_the_record") or own.get("off_the_record"))
    store.checkpoints.write(
        account, name, kept | {"customer": account, "off_the_record": unrecorded}
    )
    store.checkpoints.write(visitor, name, None)


def _move_records(old: Edit, new: Edit) -> None:
    facts, said, jobs = old.find(Fact), old.find(Message), old.rows(tables.verdicts)
    others = [*old.find(Episode), *old.find(Case)]
    old.remove([*facts, *said, *others])
    new.add([*others, *(fresh := transcript.unseen(new, said))])
    _settle_facts(new, facts)
    moved = {it.source_id for it in fresh}
    for job in (it for it in jobs if it["message_id"] in moved):
        new.insert(tables.verdicts, **_for_the_account(job, new.customer))
    for action in actions.find(old):
        old.delete(tables.actions, id=action.id)
        actions.add(new, action.replace(customer=new.customer))
    theirs, own = old.account(), new.account()
    if theirs and own:
        # The zone in which policies count days stays the account's.
        new.set_account(own_timezone=own["own_timezone"] or theirs["own_timezone"])
    belongings.hand_over(old, new)
    audit.record(old.connection, "merged", new.customer, visitor=audit.pseudonym(old.customer))


def _settle_facts(edit: Edit, facts: list[Fact]) -> None:
    """Where the two disagree, the value that took effect later is the true one."""
    timelines = defaultdict[object, list[Fact]](list)
    for fact in facts:
        placed = profile.in_known_slot(edit, fact.replace(customer=edit.customer))
        timelines[validity.timeline_of(placed)].append(placed)
    for arriving in timelines.values():
        stored = profile.timeline(edit, arriving[0])
        profile.rewrite(edit, stored, [*stored, *arriving])


def _for_the_account(job: sa.RowMapping, account: str) -> dict[str, Any]:
    """Whoever was about to judge it looks for it under the visitor, so it is due afresh."""
    episode = job["episode"] and job["episode"] | {"customer": account}
    return {**job, "customer": account, "episode": episode, "due_at": job["due_at"] and now()}
