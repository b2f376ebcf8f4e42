"""The one way in: every message is masked, checked for a repeat, and heard for a wish for privacy.

Python, the CLI, HTTP, Studio, imports, MCP and the nodes for other graphs all come through here.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from najimi import inputs
from najimi.errors import InputError
from najimi.nodes import Services
from najimi.stores.db.ledger import Reader
from najimi.stores.desk import holds
from najimi.stores.incoming import Admitted, Decided, Incoming, Request
from najimi.stores.layers import profile, short_term, transcript
from najimi.stores.layers.slots import find_slot
from najimi.stores.queues import repeats
from najimi.stores.queues.actions import Action
from najimi.stores.records import Fact, Message, Source, new_id, now
from najimi.text import dates
from najimi.text.secrets import mask, masked_under
from najimi.text.sentences import question_in

KNOWN_FACT_IMPORTANCE = 0.8


Hear = Callable[[Sequence[Message]], Mapping[str, Request | None] | None]
"""Gives the wish for privacy in each of the customer's texts, or None if it cannot tell."""


class ErasedError(InputError):
    pass


@dataclass
class _ThreadSoFar:
    asked: str | None = None
    asked_before: dict[str, str] = field(default_factory=dict)
    """By the id of the answer."""
    question_is_forgotten: bool = False
    request: Request | None = None
    off_the_record: bool = False
    saved_off_the_record: bool | None = None
    """None until the thread's checkpoint has been read."""
    held: bool = False


class Admission:
    """For one customer. Hold `lock()` from `admit` until the messages are written or answered.

    With `verbatim` no model is at hand, so nothing is read as a wish for privacy.
    """

    def __init__(
        self,
        services: Services,
        customer: object,
        *,
        verbatim: bool = False,
        hear: Hear | None = None,
    ) -> None:
        self._hear = hear
        self.services, self.customer, self.verbatim = (
            services,
            inputs.identifier(customer),
            verbatim,
        )
        with services.store.ledger.read(self.customer) as reader:
            self._localise = transcript.localiser(reader, services.settings.timezone)
            self._born = (account := reader.account()) and account["born"]
        self._threads = defaultdict[str | None, _ThreadSoFar](_ThreadSoFar)
        self._moment: datetime | None = None
        self._said_then = Counter[object]()

    def lock(self) -> AbstractContextManager[None]:
        return self.services.store.customer_lock(self.customer)

    def check_not_erased(self, reader: Reader) -> None:
        """Since this admission began. What came in before an erase must not land after it."""
        born = (account := reader.account()) and account["born"]
        if self._born not in (None, born):
            raise ErasedError(f"The customer {self.customer!r} was erased meanwhile.")
        self._born = born

    def admit(
        self,
        batch: Sequence[Incoming],
        is_forgotten: Callable[[Incoming, Message], bool] = lambda *_: False,
    ) -> list[Admitted]:
        """A message that `is_forgotten` reaches no model, and the caller must not write it."""
        masked = [self._mask(incoming) for incoming in batch]
        firsts: list[Message | None] = [None] * len(batch)
        if any(incoming.id or incoming.at for incoming in batch):  # Or the ids are new.
            with self.services.store.ledger.read(self.customer) as reader:
                firsts = transcript.earlier_with_its_id(reader, [it for it, _ in masked])
        each = [
            (given, message, asked, first, is_forgotten(given, message))
            for given, (message, asked), first in zip(batch, masked, firsts, strict=True)
        ]
        unheard = [
            message
            for given, message, _, first, forgotten in each
            if not (self._gets_a_reply(given) or first or forgotten)
        ]
        wishes = None
        if self._hear and any(message.text for message in unheard):
            wishes = self._hear(
                [it for _, it, _, _, forgotten in each if it.text and not forgotten]
            )
        if wishes is None:
            wishes = self._wishes([it.text for it in unheard if it.role == "user" and it.text])
        return [self._admitted(*it, wishes) for it in each]

    def admit_to_thread(self, incoming: Incoming, thread: Mapping[str, Any]) -> Admitted:
        """A live message, after those that the thread's state holds."""
        asked, asked_before = short_term.questions(thread.get("messages", []))
        off_the_record = bool(thread.get("off_the_record"))
        with self.services.store.ledger.read(self.customer) as reader:
            held = holds.holder(reader, str(incoming.thread)) is not None
        so_far = _ThreadSoFar(asked, asked_before, off_the_record=off_the_record, held=held)
        self._threads[incoming.thread] = so_far
        (admitted,) = self.admit([incoming])
        transcript.check_same(admitted.first, admitted.message.text)
        delivery = repeats.turn(self.customer, admitted.message.source_id)
        if admitted.known_by and repeats.seen(self.services.store.ledger, delivery):
            return replace(admitted, was_delivered=True)
        return admitted

    def decided(
        self, action: Action, thread: str, turn_id: str, at: datetime | None = None
    ) -> Decided:
        at = self._localise(max(at or now(), action.at))
        return Decided(self.customer, thread, action.id, turn_id, at, action.status)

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
    ) -> Fact:
        """A fact that is already known. A repeat joins the first when it is written."""
        quote = fact_text(text, slot)
        if slot is not None and not find_slot(inputs.identifier(slot, "slot")).name:
            raise InputError("A slot's name needs a letter or a digit.")
        if source_id is not None:
            inputs.identifier(source_id, "source id")
        said_at = self._localise(inputs.optional_moment(at, "at") or now())
        fact = profile.new_fact(
            self.customer,
            Source(id=source_id, quote=quote, at=said_at, effective_at=said_at),
            slot=slot,
            many=many,
            importance=importance,
            event_day=dates.event_day(quote, said_at),
            expires_at=inputs.optional_moment(expires_at, "expires_at"),
        )
        if many and slot:
            with self.services.store.ledger.read(self.customer) as reader:
                if not profile.in_known_slot(reader, fact).many:
                    raise InputError(
                        f"The slot {slot!r} holds one value. Use another name for many."
                    )
        return fact

    def _gets_a_reply(self, incoming: Incoming) -> bool:
        """If so, `understand` hears its wish for privacy, in the one call that reads the rest."""
        return incoming.live and not self._threads[incoming.thread].held

    def _mask(self, incoming: Incoming) -> tuple[Message, str | None]:
        thread = self._threads[incoming.thread]
        asked = thread.asked if incoming.role == "user" else None
        # A bare password is known for one only by the question that it first answered.
        for key, earlier in thread.asked_before.items() if incoming.id or incoming.at else ():
            if key == (incoming.id or self._id(incoming, mask(incoming.text, earlier))):
                asked = earlier
        text = mask(incoming.text, asked)
        if incoming.role != "note":
            thread.asked = question_in(text) if incoming.role == "assistant" else None
        message = transcript.new_message(
            text,
            self._localise(incoming.at or now()),
            customer=self.customer,
            source_id=incoming.id or self._id(incoming, text),
            role=incoming.side,
            speaker=incoming.speaker,
            thread=incoming.thread,
            verbatim=self.verbatim and bool(text),
        )
        return message, asked

    def _id(self, incoming: Incoming, text: str) -> str:
        if incoming.at is None:
            return new_id()
        if incoming.live:
            form = [incoming.workflow, _masked_details(incoming)]
            return transcript.derived_id(text, incoming.thread, incoming.at, *form * any(form))
        # Where times are only dates, two yeses on one day are still two messages.
        if incoming.at != self._moment:
            self._moment, self._said_then = incoming.at, Counter()
        parts = (text, incoming.thread, incoming.at, incoming.side)
        self._said_then[parts] += 1
        return transcript.derived_id(*parts, self._said_then[parts])

    def _wishes(self, texts: Sequence[str]) -> Mapping[str, Request | None]:
        if self.verbatim or not texts:
            return {}
        # Imported late: it loads LangChain, which adding a fact does not need.
        from najimi.nodes.understanding.privacy import wishes_in

        return wishes_in(self.services.interpreter, texts)

    def _admitted(
        self,
        incoming: Incoming,
        message: Message,
        asked: str | None,
        first: Message | None,
        forgotten: bool,
        wishes: Mapping[str, Request | None],
    ) -> Admitted:
        thread = self._threads[incoming.thread]
        if thread.question_is_forgotten:  # Or it would be stored again, with its answer.
            asked = None
        if incoming.role != "note":
            thread.question_is_forgotten = forgotten
        if message.role == "user":  # A reply is as private as the message that it answers.
            thread.request = wishes.get(message.text)
        thread.off_the_record |= incoming.off_the_record or thread.request == "off_record"
        if not (incoming.live or first or self.verbatim or incoming.thread is None):
            self._share_the_wish(incoming.thread, thread)
        return Admitted(
            message,
            asked,
            first,
            private=thread.off_the_record or thread.request is not None,
            off_the_record=thread.off_the_record,
            attachments=incoming.attachments,
            known_by="id" if incoming.id else "time" if incoming.at else None,
            workflow=incoming.workflow,
            details=_masked_details(incoming),
            is_a_note=incoming.role == "note",
            held=thread.held,
            forgotten=forgotten,
            unread=message.role == "user" and bool(message.text) and message.text not in wishes,
        )

    def _share_the_wish(self, name: str, thread: _ThreadSoFar) -> None:
        """A thread stays off the record from one call to the next, and from a call to chat."""
        store = self.services.store
        if thread.saved_off_the_record is None:
            key = (self.customer, name)
            saved = store.has_checkpoints and store.checkpoints.is_off_the_record(*key)
            thread.saved_off_the_record = saved
            thread.off_the_record |= saved
        if thread.off_the_record and not thread.saved_off_the_record:
            store.checkpoints.take_off_the_record(self.customer, name)
            thread.saved_off_the_record = True


def _masked_details(incoming: Incoming) -> dict[str, object]:
    return {str(name): _masked_detail(it, name) for name, it in incoming.details.items()}


def _masked_detail(value: object, name: str) -> object:
    if isinstance(value, list):
        return [_masked_detail(it, name) for it in value]
    return masked_under(inputs.storable(value), name) if isinstance(value, str) else value


def fact_text(text: object, slot: object = None) -> str:
    if not (masked := masked_under(inputs.text(text, "fact"), slot)):
        raise InputError("The fact is blank.")
    return masked
