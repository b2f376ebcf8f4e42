"""Taking in past conversations, through the judge or verbatim."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

from najimi.errors import InputError
from najimi.stores import inputs, transcript, verdicts
from najimi.stores.records import Message, Verdict, new_id, now
from najimi.stores.store import Store
from najimi.stores.text import question_in

Judge = Callable[[str, str], Verdict]
"""Judges the queued message with this customer and id."""


def ingest(
    store: Store, user: str, given: Iterable[Mapping[str, Any]], judge: Judge | None
) -> list[Verdict]:
    """All the messages are written in one transaction, or none is."""
    read = _read_all(store, user, given, verbatim=judge is None)
    messages = [message for message, _ in read]
    questions = {message.source_id: asked for message, asked in read}
    with store.ledger.read(user) as reader:
        fresh = transcript.unseen(reader, messages)
    embedded = store.index.embed(fresh)
    if fresh:
        with store.ledger.edit(user) as edit:
            fresh = transcript.unseen(edit, fresh)
            edit.add(fresh)
            for message in fresh:
                if judge and message.role == "user":
                    verdicts.enqueue(edit, message, questions[message.source_id])
        store.index.catch_up(embedded)

    if judge:
        with store.ledger.read(user) as reader:
            # Earlier failures go too, since a Memory on its own has no background worker.
            waiting, wanted = verdicts.unjudged(reader), verdicts.overdue(reader) | set(questions)
        for message in waiting:
            if message.source_id in wanted:
                judge(user, message.source_id)
    with store.ledger.read(user) as reader:
        judged = verdicts.of(reader, list(questions))
    return [judged.get(message.source_id) or _without_judge(message) for message in messages]


def _without_judge(message: Message) -> Verdict:
    if message.verbatim or (message.role == "user" and message.text):
        return Verdict(message_id=message.source_id, outcome="stored", reason="Indexed verbatim.")
    reason = (
        "The assistant's words are never evidence." if message.text else "The message is empty."
    )
    return Verdict(message_id=message.source_id, outcome="discarded", reason=reason)


def _read_all(
    store: Store, user: str, given: Iterable[Mapping[str, Any]], *, verbatim: bool
) -> list[tuple[Message, str | None]]:
    """Each message, with the assistant's question that it answers."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError("`messages` must be a list of mappings, each with a role and content.")
    with store.ledger.read(user) as reader:
        localise = transcript.localiser(reader, store.settings.timezone)
    read = []
    questions: dict[object, str | None] = {}
    for number, fields in enumerate(given, 1):
        try:
            message, asked = _read(user, fields, localise, questions, verbatim)
        except InputError as error:
            raise InputError(f"Message {number}: {error}") from None
        read.append((message, asked))
        is_assistant = message.role == "assistant"
        questions[message.thread] = question_in(message.text) if is_assistant else None
    return read


def _read(
    user: str,
    fields: Mapping[str, Any],
    localise: Callable[[datetime], datetime],
    questions: Mapping[object, str | None],
    verbatim: bool,
) -> tuple[Message, str | None]:
    if not isinstance(fields, Mapping):
        raise InputError("It must be a mapping with a role and content.")
    role = str(fields.get("role")).strip().lower()
    if role not in ("user", "assistant"):
        raise InputError('The role must be "user" or "assistant".')
    text = inputs.text(fields.get("content"), "content")
    at = inputs.optional_moment(fields.get("at"), "at")
    thread, speaker, source_id = (_name(fields, key) for key in ("thread", "speaker", "id"))
    asked = questions.get(thread) if role == "user" else None
    message = transcript.new_message(
        text,
        localise(at or now()),
        asked,
        customer=user,
        source_id=source_id or new_id(),
        role=role,
        speaker=speaker,
        thread=thread,
        verbatim=verbatim and bool(text),
    )
    if source_id is None and at is not None:
        message = message.replace(source_id=transcript.derived_id(message.text, thread, at, role))
    return message, asked


def _name(fields: Mapping[str, Any], key: str) -> str | None:
    value = fields.get(key)
    if value is None or value == "":
        return None
    return inputs.identifier(str(value) if isinstance(value, int) else value, key)
