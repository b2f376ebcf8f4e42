"""Purging: making something physically gone from every file in the data folder.

A purge is noted in the ledger before it starts, and each stage can be run again, so one that a
crash cuts short is finished by the next open.
"""

import logging
from datetime import datetime

from najimi.errors import NajimiError, StoreError
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, Reader
from najimi.stores.forgetting.copies import lessons_reached, without
from najimi.stores.forgetting.purge_scope import Scope, Traces, check_scope, trace, words_in
from najimi.stores.layers import attachments, cases, corrections, lessons
from najimi.stores.passages import passages
from najimi.stores.queues import actions
from najimi.stores.records import Frozen, Hit, Record, new_id, now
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
    """Other facts that quoted a purged value, and lost those words."""
    remaining: list[str]
    """Copies that this purge could not reach, and what to do about each."""
    preview: list[Hit]

    @property
    def total(self) -> int:
        return sum(self.counts.values())


def preview(store: Store, customer: str, scope: Scope) -> Receipt:
    with store.ledger.read(customer) as reader:
        check_scope(reader, scope)
        traces = trace(reader, scope)
        threads = [name for name, _ in _threads_to_rewrite(store, reader, scope, traces)]
        in_studio = [row["name"] for row in reader.rows(tables.threads, in_studio=True)]
        desk = {
            "actions": len(_actions_reached(reader, scope, traces)),
            "lessons": len(lessons_reached(reader, traces, everything=scope.everything)),
            "attachments": len({message.attachment for message in traces.messages} - {None}),
        }
    records: list[Record] = [*traces.facts, *traces.episodes, *traces.messages]
    records += [case for case, left in traces.cases if left is None]
    return Receipt(
        customer=customer,
        at=now(),
        done=False,
        counts={
            "profile": len(traces.facts),
            "episodic": len(traces.episodes),
            "cases": len(traces.cases),
            "transcript": len(traces.messages),
            "short_term": len(threads),
            **desk,
        },
        vectors=sum(len(passages(record)) for record in records),
        reworded=len(traces.mentioning),
        remaining=[
            f"Studio keeps its own copy of thread {it}: delete it there." for it in in_studio
        ],
        preview=[Hit.of(record, 1) for record in records],
    )


def purge(store: Store, customer: str, scope: Scope) -> Receipt:
    receipt = preview(store, customer, scope)
    with store.ledger.transaction() as connection:
        connection.execute(_purges.insert(), {"id": new_id(), "customer": customer, "scope": scope})
    remaining = receipt.remaining + finish(store) + [_ON_SERVERS] * store.ledger.is_shared
    return receipt.replace(done=True, preview=[], remaining=remaining)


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
        store.index.embed_query.cache_clear()
        store.remove_scratch()
        if store.has_checkpoints:
            store.checkpoints.saver.scrub()
        store.ledger.scrub()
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


def _remove(store: Store, purge_id: str, customer: str, scope: Scope) -> None:
    with store.ledger.edit(customer, create=False) as edit:
        traces = trace(edit, scope)
        # The checkpoints go first: once the ledger commits, nothing says what to look for.
        for name, values in _threads_to_rewrite(store, edit, scope, traces):
            store.checkpoints.write(customer, name, values)
        edit.remove([*traces.episodes, *traces.messages])
        for case, left in traces.cases:
            cases.put(edit, case, left)
        attachments.drop_unused(edit)
        lessons.remove(edit.connection, lessons_reached(edit, traces, everything=scope.everything))
        for action_id in _actions_reached(edit, scope, traces):
            edit.delete(tables.actions, id=action_id)
        if scope.everything:
            edit.remove(traces.facts)
            edit.delete(tables.verdicts)
            edit.delete(tables.threads)
            edit.connection.execute(tables.customers.delete().filter_by(id=customer))
        else:
            _remove_facts(edit, traces)
            _clean_verdicts(edit, traces)
        edit.connection.execute(
            _purges.update().filter_by(id=purge_id).values(customer=None, scope={})
        )
    store.corpora.drop(customer)
    if store.has_checkpoints:
        store.checkpoints.drop_private(customer)


def _remove_facts(edit: Edit, traces: Traces) -> None:
    strike = traces.values.strike
    for fact in traces.mentioning:
        sources = tuple(
            source.replace(quote=strike(source.quote), reason=None) for source in fact.sources
        )
        edit.update(fact, fact.replace(text=strike(fact.text), sources=sources))
    corrections.drop(edit, traces.facts)
    corrections.reopen(edit, [fact for fact in traces.facts if fact.derived])
    edit.set_account(epoch=new_id())


def _actions_reached(reader: Reader, scope: Scope, traces: Traces) -> list[str]:
    return [
        action.id
        for action in actions.find(reader)
        if scope.everything
        or not traces.message_ids.isdisjoint([action.message_id, *action.quoted])
        or traces.values.found_in(
            words_in([action.description, action.arguments, action.plan, action.done, action.note])
        )
        or traces.reaches(action.case)
    ]


def _clean_verdicts(edit: Edit, traces: Traces) -> None:
    for row in edit.rows(tables.verdicts):
        key = {"message_id": row["message_id"]}
        if row["message_id"] in traces.message_ids:
            edit.delete(tables.verdicts, **key)
            continue
        blank: dict[str, object] = {"reason": "", "changes": [], "asked": None, "episode": None}
        if tainted := {
            column: empty
            for column, empty in blank.items()
            if traces.values.found_in(words_in(row[column]))
        }:
            edit.set(tables.verdicts, dict(key), **tainted)


def _threads_to_rewrite(
    store: Store, reader: Reader, scope: Scope, traces: Traces
) -> list[tuple[str, dict[str, object] | None]]:
    """Each thread that holds a trace, with what should be left of it."""
    names = [row["name"] for row in reader.rows(tables.threads, in_studio=False)]
    if scope.everything or not names:
        return [(name, None) for name in names]
    before = {name: store.checkpoints.read(reader.customer, name) for name in names}
    after = {name: without(values, traces) for name, values in before.items()}
    return [(name, after[name]) for name in names if after[name] != before[name]]
