"""Taking in past conversations and known facts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from najimi.errors import InputError
from najimi.graph.admission import Admission
from najimi.stores import tombstones
from najimi.stores.forgetting import retention
from najimi.stores.incoming import Admitted, Incoming
from najimi.stores.layers import notes, profile, transcript
from najimi.stores.layers.notes import Note
from najimi.stores.queues import verdicts
from najimi.stores.records import Fact, Message, Verdict
from najimi.stores.store import Store

Judge = Callable[[str, str], Verdict]
"""Judges the queued message with this customer and id."""


class Written(NamedTuple):
    messages: list[Message]
    """Those that were new."""
    facts: list[Fact]
    """The record that holds each."""
    notes: list[Note]


def write(
    admission: Admission,
    admitted: Sequence[Admitted],
    facts: Sequence[Fact] = (),
    *,
    is_the_last: bool = True,
) -> Written:
    """In one transaction. Unless it `is_the_last`, it is part of an import, and more may follow."""
    store, kept = admission.services.store, [it for it in admitted if not it.private]
    public = [it for it in kept if not it.is_a_note]
    noted = [Note.of(it.message) for it in kept if it.is_a_note and it.message.text]
    for it in (it for it in public if it.clashes):
        transcript.check_same(it.first, it.message.text)
    fresh = [it.message for it in public if it.first is None]
    said = (it for it in reversed(public) if _is_for_the_judge(it.message, admission))
    to_judge = {it.message.source_id: it for it in said}
    if not (fresh or facts or to_judge or noted):
        return Written([], [], [])
    embedded = store.index.embed([*fresh, *facts])
    with store.ledger.edit(admission.customer) as edit:
        admission.check_not_erased(edit)
        edit.add(fresh := transcript.unseen(edit, fresh))
        # Also those that an earlier import took verbatim.
        judged = verdicts.of(edit, [*to_judge])
        reason = "" if is_the_last else verdicts.IMPORTED
        for message in edit.find_all(Message, "source_id", [*to_judge]):
            if message.source_id not in judged:
                came = to_judge[message.source_id]
                verdicts.enqueue(
                    edit, message, came.asked, reason, imported=True, unread=came.unread
                )
        written = Written(fresh, profile.state_all(edit, facts), notes.add(edit, noted))
        # Version 0.1 took such rows for public messages, under the same ids.
        misread = [it.first for it in kept if it.is_a_note and it.first and not it.clashes]
        retention.remove_messages(edit, misread)
        if to_judge and not is_the_last:
            verdicts.renew_import_lease(edit.connection)
    store.index.catch_up(embedded)
    if is_the_last:
        store.corpora.save_if_due(admission.customer, embedded)
    return written


def forgotten(admission: Admission) -> tombstones.Forgotten:
    with admission.services.store.ledger.read(admission.customer) as reader:
        return tombstones.of(reader)


def ingest(admission: Admission, given: Iterable[Mapping[str, Any]], judge: Judge) -> list[Verdict]:
    """All the messages are written in one transaction, or none is."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError("`messages` must be a list of mappings, each with a role and content.")
    store, user, batch = admission.services.store, admission.customer, []
    for number, fields in enumerate(given, 1):
        try:
            batch.append(Incoming.from_history(fields))
        except InputError as error:
            raise InputError(f"Message {number}: {error}") from None
    with admission.lock():
        admitted = admission.admit(batch, partial(forgotten(admission).has_message, in_file=False))
        kept = [it for it in admitted if not it.forgotten]
        write(admission, kept)
    ids = [it.message.source_id for it in kept]
    if not admission.verbatim:
        _judge_in_order(store, user, ids, judge)
    with store.ledger.read(user) as reader:
        judged = verdicts.of(reader, ids)
    return [
        _left_out(it) if it.forgotten else judged.get(it.message.source_id) or _without_judge(it)
        for it in admitted
    ]


def _is_for_the_judge(message: Message, admission: Admission) -> bool:
    return not admission.verbatim and (message.role == "user" or bool(message.text))


def _judge_in_order(store: Store, user: str, ids: Sequence[str], judge: Judge) -> None:
    wanted, tried = set(ids), set[str]()
    while True:
        with store.ledger.read(user) as reader:
            # Earlier failures go too, and what they reopen: a Memory has no background worker.
            waiting, due = verdicts.unjudged(reader), (wanted | verdicts.overdue(reader)) - tried
        if not (keys := [it.source_id for it in waiting if it.source_id in due]):
            return
        for key in keys:
            judge(user, key)
        tried.update(keys)


def _left_out(admitted: Admitted) -> Verdict:
    reason = "It was purged, or said before the customer was erased."
    return Verdict(message_id=admitted.message.source_id, outcome="discarded", reason=reason)


def _without_judge(admitted: Admitted) -> Verdict:
    key = admitted.message.source_id
    if admitted.private:
        reason = "The customer asked for it not to be kept."
    elif admitted.is_a_note:
        reason = "It is kept as a note for operators, and is not judged."
    elif not admitted.message.text:
        reason = "The message is empty."
    else:
        return Verdict(message_id=key, outcome="stored", reason="Indexed verbatim.")
    return Verdict(message_id=key, outcome="discarded", reason=reason)
