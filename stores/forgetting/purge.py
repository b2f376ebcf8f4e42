"""Purging: making something physically gone from every file in the data folder.

A purge is noted in the ledger before it starts, and each stage can be run again, so one that a
crash cuts short is finished by the next open.
"""

import logging
from datetime import datetime

from pydantic import Field

from najimi.errors import NajimiError, StoreError
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, Reader
from najimi.stores.desk import audit
from najimi.stores.forgetting import copies
from najimi.stores.forgetting.purge_scope import Held, Scope, check_scope
from najimi.stores.forgetting.traces import Traces, trace
from najimi.stores.layers import attachments, cases, corrections, lessons, notes
from najimi.stores.passages import passages
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action
from najimi.stores.records import Frozen, Hit, new_id, now
from najimi.stores.store import Store

log = logging.getLogger(__name__)

_purges = tables.purges
_ON_SERVERS = "PostgreSQL and Chroma may hold the old bytes until their operator clears them."


class Receipt(Frozen):
    """What a purge removed, or for a preview would remove. It quotes nothing once done."""

    customer: str
    at: datetime
    done: bool
    counts: dict[str, int]
    """Records by layer. `short_term` counts threads, and `cases` those that lose anything."""
    vectors: int
    reworded: int
    """Records that stay, and lost purged words from a quote or a purged name as their speaker."""
    remaining: list[str]
    """Copies that this purge could not reach, and what to do about each."""
    preview: list[Hit]
    """All that would go. Any of it can be left out with `keep`."""
    similar: list[Hit] = Field(default_factory=list)
    """In a preview, what only has the same words. It stays, unless its id is added."""

    @property
    def total(self) -> int:
        return sum(self.counts.values())


def preview(store: Store, customer: str, scope: Scope) -> Receipt:
    with store.ledger.read(customer) as reader:
        check_scope(held := Held.read(reader), scope)
        traces = trace(held, scope)
        threads = [name for name, _ in _threads_to_rewrite(store, reader, scope, traces)]
        in_studio = [row["name"] for row in reader.rows(tables.threads, in_studio=True)]
        desk = {
            "actions": len(_actions_reached(reader, scope, traces)),
            "lessons": len(copies.lessons_reached(reader, traces, everything=scope.everything)),
            "attachments": len({message.attachment for message in traces.messages} - {None}),
        }
    records = traces.records
    return Receipt(
        customer=customer,
        at=now(),
        done=False,
        counts={
            "profile": len(traces.facts),
            "episodic": len(traces.episodes),
            "cases": len(traces.cases),
            "transcript": len(traces.messages),
            "notes": len(traces.notes),
            "short_term": len(threads),
            **desk,
        },
        vectors=sum(len(passages(record)) for record in records),
        reworded=len(traces.reworded) + len(traces.signed_notes),
        remaining=[
            f"Studio keeps its own copy of thread {it}: delete it there." for it in in_studio
        ],
        preview=[
            *(Hit.of(it, 1) for it in records),
            *(Hit.of(case, 1) for case, left in traces.cases if left),
            *(it.as_hit() for it in traces.notes),
        ],
        similar=traces.similar,
    )


def purge(store: Store, customer: str, scope: Scope) -> Receipt:
    receipt = preview(store, customer, scope)
    if receipt.total or receipt.reworded or scope.everything:
        with store.ledger.transaction() as connection:
            noted = {"id": new_id(), "customer": customer, "scope": scope}
            connection.execute(_purges.insert(), noted)
            counts = {layer: count for layer, count in receipt.counts.items() if count}
            audit.record(connection, "erased" if scope.everything else "purged", customer, **counts)
        remaining = finish(store) + [_ON_SERVERS] * store.ledger.is_shared
    else:
        # What was undone or has expired since the last purge may still be in the files.
        _scrub_text(store)
        remaining = []
    return receipt.replace(
        done=True, preview=[], similar=[], remaining=receipt.remaining + remaining
    )


def drop_if_erased(store: Store, customer: str, thread: str) -> None:
    """After a thread's first turn, whose checkpoint an erase by another process could not see."""
    with store.ledger.read(customer) as reader:
        if reader.rows(tables.threads, name=thread):
            return
    if (values := store.checkpoints.read(customer, thread)) and not values.get("off_the_record"):
        store.checkpoints.write(customer, thread, None)
        store.checkpoints.saver.scrub()


def recovered(store: Store) -> Store:
    """A store just opened, once the purges and index writes that a crash left are finished."""
    try:
        finish(store)
    except NajimiError as error:
        log.warning("A purge is unfinished, and will be tried again: %s", error)
    store.index.heal()
    return store


def finish(store: Store) -> list[str]:
    """Carry out every purge that is noted. Returns what is left for later."""
    with store.ledger.lock("purges"):
        with store.ledger.connect() as connection:
            noted = connection.execute(_purges.select()).mappings().all()
        if not noted:
            return []
        for row in noted:
            if row["customer"] is not None:
                _remove(store, row["id"], row["customer"], Scope.model_validate(row["scope"]))
        _scrub_text(store)
        try:
            if not store.index.scrub():
                return ["Another process has the vector index open; it or the next open clears it."]
        except StoreError as error:
            if not store.ledger.is_shared:
                raise
            return [f"The vectors, which hold no text, are cleared once this passes: {error}"]
        with store.ledger.transaction() as connection:
            connection.execute(_purges.delete().where(_purges.c.id.in_([it["id"] for it in noted])))
        return []


def _scrub_text(store: Store) -> None:
    store.index.embed_query.cache_clear()
    store.remove_scratch()
    if store.has_checkpoints:
        store.checkpoints.saver.scrub()
    store.ledger.scrub()


def _remove(store: Store, purge_id: str, customer: str, scope: Scope) -> None:
    with store.ledger.edit(customer, create=False) as edit:
        traces = trace(Held.read(edit), scope)
        # The checkpoints go first: once the ledger commits, nothing says what to look for.
        for name, values in _threads_to_rewrite(store, edit, scope, traces):
            store.checkpoints.write(customer, name, values)
        edit.remove([*traces.episodes, *traces.messages])
        notes.remove(edit, traces.notes)
        for case, left in traces.cases:
            cases.put(edit, case, left)
        attachments.drop_unused(edit)
        drawn = copies.lessons_reached(edit, traces, everything=scope.everything)
        lessons.remove(edit.connection, drawn)
        for action, kept in _actions_reached(edit, scope, traces):
            if kept:
                actions.rewrite(edit, kept)
            else:
                edit.delete(tables.actions, id=action.id)
        edit.new_epoch()
        if scope.everything:
            edit.remove(traces.facts)
            edit.delete(tables.verdicts)
            edit.delete(tables.threads)
            edit.delete(tables.deliveries)
            edit.set(tables.conversations, {}, customer=None, thread=None)
            audit.rename(edit.connection, customer, audit.pseudonym(customer))
            edit.connection.execute(tables.customers.delete().filter_by(id=customer))
        else:
            _reword(edit, traces)
            _remove_facts(edit, traces)
            copies.clean_verdicts(edit, traces)
        edit.connection.execute(
            _purges.update().filter_by(id=purge_id).values(customer=None, scope={})
        )
    store.corpora.drop(customer)
    if store.has_checkpoints:
        store.checkpoints.drop_private(customer)


def _reword(edit: Edit, traces: Traces) -> None:
    for before, after in traces.reworded:
        edit.update(before, after)
    for note in traces.signed_notes:
        edit.set(tables.notes, {"id": note.id}, author=None)


def _remove_facts(edit: Edit, traces: Traces) -> None:
    corrections.drop(edit, traces.facts)
    corrections.reopen(edit, [fact for fact in traces.facts if fact.derived])
    edit.set_account(purges=tables.customers.c.purges + 1)


def _actions_reached(
    reader: Reader, scope: Scope, traces: Traces
) -> list[tuple[Action, Action | None]]:
    if scope.everything:
        return [(it, None) for it in actions.find(reader)]
    return copies.actions_reached(reader, traces)


def _threads_to_rewrite(
    store: Store, reader: Reader, scope: Scope, traces: Traces
) -> list[tuple[str, dict[str, object] | None]]:
    """Each thread that holds a trace, with what should be left of it."""
    names = [row["name"] for row in reader.rows(tables.threads, in_studio=False)]
    if scope.everything:
        # A wish not to be recorded outlives the record. Its key is a hash, and names nobody.
        wishes = {it: store.checkpoints.is_off_the_record(reader.customer, it) for it in names}
        return [(it, {"off_the_record": True} if wishes[it] else None) for it in names]
    before = {name: store.checkpoints.read(reader.customer, name) for name in names}
    after = {name: copies.without(values, traces) for name, values in before.items()}
    return [(name, after[name]) for name in names if after[name] != before[name]]
