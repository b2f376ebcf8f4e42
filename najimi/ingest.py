"""Taking in past conversations and known facts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from najimi import inputs
from najimi.errors import InputError
from najimi.stores.layers import profile, transcript
from najimi.stores.layers.slots import find_slot
from najimi.stores.queues import verdicts
from najimi.stores.records import Fact, Message, Source, Verdict, new_id, now
from najimi.stores.store import Store
from najimi.text import dates
from najimi.text.secrets import mask
from najimi.text.sentences import question_in

Judge = Callable[[str, str], Verdict]
"""Judges the queued message with this customer and id."""

KNOWN_FACT_IMPORTANCE = 0.8


class Intake:
    """Gathers one customer's messages and facts, checking each, and writes them together."""

    def __init__(self, store: Store, user: str, *, verbatim: bool = False) -> None:
        self._store, self._user, self._verbatim = store, inputs.identifier(user), verbatim
        with store.ledger.read(user) as reader:
            self._localise = transcript.localiser(reader, store.settings.timezone)
        self._messages: list[Message] = []
        self._facts: list[Fact] = []
        self._moment: datetime | None = None
        self._said_then = Counter[object]()
        self._open_questions: dict[str | None, str] = {}  # by thread
        self._answered: dict[str, str] = {}  # by the id of the answer

    def message(self, fields: Mapping[str, Any]) -> Message:
        if not isinstance(fields, Mapping):
            raise InputError("It must be a mapping with a role and content.")
        role = str(fields.get("role")).strip().lower()
        if role not in ("user", "assistant"):
            raise InputError('The role must be "user" or "assistant".')
        text = inputs.text(fields.get("content"), "content")
        at = inputs.optional_moment(fields.get("at"), "at")
        thread, speaker, source_id = (_name(fields, key) for key in ("thread", "speaker", "id"))
        asked = self._open_questions.pop(thread, None)
        message = transcript.new_message(
            text,
            self._localise(at or now()),
            asked if role == "user" else None,
            customer=self._user,
            source_id=source_id or new_id(),
            role=role,
            speaker=speaker,
            thread=thread,
            verbatim=self._verbatim and bool(text),
        )
        if source_id is None and at is not None:
            message = message.replace(source_id=self._derived_id(message))
        if role == "assistant" and (question := question_in(message.text)):
            self._open_questions[thread] = question
        elif asked:
            self._answered[message.source_id] = asked
        self._messages.append(message)
        return message

    def fact(
        self,
        text: object,
        slot: str | None = None,
        at: datetime | str | None = None,
        source_id: str | None = None,
        expires_at: datetime | str | None = None,
        *,
        many: bool = False,
        importance: float = KNOWN_FACT_IMPORTANCE,
    ) -> None:
        quote = fact_text(text, slot)
        if slot is not None and not find_slot(inputs.identifier(slot, "slot")).name:
            raise InputError("A slot's name needs a letter or a digit.")
        if source_id is not None:
            inputs.identifier(source_id, "source id")
        said_at = self._localise(inputs.optional_moment(at, "at") or now())
        fact = profile.new_fact(
            self._user,
            Source(id=source_id, quote=quote, at=said_at, effective_at=said_at),
            slot=slot,
            many=many,
            importance=importance,
            event_day=dates.event_day(quote, said_at),
            expires_at=inputs.optional_moment(expires_at, "expires_at"),
        )
        if many and slot:
            with self._store.ledger.read(self._user) as reader:
                if not profile.in_known_slot(reader, fact).many:
                    raise InputError(
                        f"The slot {slot!r} holds one value. Use another name for many."
                    )
        self._facts.append(fact)

    def _derived_id(self, message: Message) -> str:
        """Where times are only dates, two yeses on one day are still two messages."""
        if message.at != self._moment:
            self._moment, self._said_then = message.at, Counter()
        parts = (message.text, message.thread, message.at, message.role)
        self._said_then[parts] += 1
        return transcript.derived_id(*parts, self._said_then[parts])

    def withdraw_clashes(self) -> list[Message]:
        """Take out the messages whose id already names another, and return them."""
        with self._store.ledger.read(self._user) as reader:
            clashing = transcript.clashes(reader, self._messages)
        ids = {message.id for message in clashing}
        self._messages = [message for message in self._messages if message.id not in ids]
        return clashing

    def write(self) -> tuple[list[Message], list[Fact]]:
        """One transaction. Returns the messages that were new, and the record holding each fact."""
        with self._store.ledger.read(self._user) as reader:
            fresh = transcript.unseen(reader, self._messages)
        facts, answered = self._facts, self._answered
        said = [it.source_id for it in self._messages if it.role == "user" and not self._verbatim]
        self._messages, self._facts, self._answered = [], [], {}
        if not (fresh or facts or said):
            return [], []
        embedded = self._store.index.embed([*fresh, *facts])
        with self._store.ledger.edit(self._user) as edit:
            fresh = transcript.unseen(edit, fresh)
            edit.add(fresh)
            # Also those that an earlier import took verbatim.
            judged = verdicts.of(edit, said)
            for message in edit.find_all(Message, "source_id", said):
                if message.source_id not in judged:
                    verdicts.enqueue(edit, message, answered.get(message.source_id))
            held = [profile.state(edit, fact) for fact in facts]
        self._store.index.catch_up(embedded)
        return fresh, held


def fact_text(text: object, slot: object = None) -> str:
    if not (masked := masked_under(inputs.text(text, "fact"), slot)):
        raise InputError("The fact is blank.")
    return masked


def masked_under(text: str, name: object) -> str:
    """A name gives a secret away as a question would: `password` holds a password."""
    return mask(text, f"What is your {name.replace('_', ' ')}?" if isinstance(name, str) else None)


def ingest(
    store: Store, user: str, given: Iterable[Mapping[str, Any]], judge: Judge | None
) -> list[Verdict]:
    """All the messages are written in one transaction, or none is."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError("`messages` must be a list of mappings, each with a role and content.")
    intake, messages = Intake(store, user, verbatim=judge is None), []
    for number, fields in enumerate(given, 1):
        try:
            messages.append(intake.message(fields))
        except InputError as error:
            raise InputError(f"Message {number}: {error}") from None
    intake.write()
    ids = [message.source_id for message in messages]
    if judge:
        _judge_in_order(store, user, ids, judge)
    with store.ledger.read(user) as reader:
        judged = verdicts.of(reader, ids)
    return [judged.get(message.source_id) or _without_judge(message) for message in messages]


def _judge_in_order(store: Store, user: str, ids: Sequence[str], judge: Judge) -> None:
    with store.ledger.read(user) as reader:
        # Earlier failures go too, since a Memory on its own has no background worker.
        waiting, wanted = verdicts.unjudged(reader), verdicts.overdue(reader).union(ids)
    for message in waiting:
        if message.source_id in wanted:
            judge(user, message.source_id)


def _without_judge(message: Message) -> Verdict:
    if message.verbatim or (message.role == "user" and message.text):
        return Verdict(message_id=message.source_id, outcome="stored", reason="Indexed verbatim.")
    reason = (
        "The assistant's words are never evidence." if message.text else "The message is empty."
    )
    return Verdict(message_id=message.source_id, outcome="discarded", reason=reason)


def _name(fields: Mapping[str, Any], key: str) -> str | None:
    value = fields.get(key)
    if value is None or value == "":
        return None
    return inputs.identifier(str(value) if isinstance(value, int) else value, key)
