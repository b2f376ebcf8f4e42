"""The one way in: every message is masked, checked for a repeat, and heard for a wish for privacy.

Python, the CLI, HTTP, Studio, imports, MCP and the nodes for other graphs all come through here.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from najimi import inputs
from najimi.errors import InputError
from najimi.nodes import Services
from najimi.stores.incoming import Admitted, Decided, Incoming, Request
from najimi.stores.layers import profile, short_term, transcript
from najimi.stores.layers.slots import find_slot
from najimi.stores.queues.actions import Action
from najimi.stores.records import Fact, Message, Source, new_id, now
from najimi.text import dates
from najimi.text.secrets import mask, masked_under
from najimi.text.sentences import question_in

KNOWN_FACT_IMPORTANCE = 0.8


@dataclass
class _ThreadSoFar:
    asked: str | None = None
    asked_before: dict[str, str] = field(default_factory=dict)
    """By the id of the answer."""
    request: Request | None = None
    off_the_record: bool = False


class Admission:
    """For one customer. Hold `lock()` from `admit` until the messages are written or answered.

    With `verbatim` no model is at hand, so nothing is read as a wish for privacy.
    """

    def __init__(self, services: Services, customer: object, *, verbatim: bool = False) -> None:
        self.services, self.customer, self.verbatim = (
            services,
            inputs.identifier(customer),
            verbatim,
        )
        with services.store.ledger.read(self.customer) as reader:
            self._localise = transcript.localiser(reader, services.settings.timezone)
        self._threads = defaultdict[str | None, _ThreadSoFar](_ThreadSoFar)
        self._moment: datetime | None = None
        self._said_then = Counter[object]()

    def lock(self) -> AbstractContextManager[None]:
        return self.services.store.customer_lock(self.customer)

    def admit(self, batch: Sequence[Incoming]) -> list[Admitted]:
        masked = [self._mask(incoming) for incoming in batch]
        with self.services.store.ledger.read(self.customer) as reader:
            firsts = transcript.earlier_with_its_id(reader, [message for message, _ in masked])
        return [
            self._hear(incoming, message, asked, first)
            for incoming, (message, asked), first in zip(batch, masked, firsts, strict=True)
        ]

    def admit_to_thread(self, incoming: Incoming, thread: Mapping[str, Any]) -> Admitted:
        """A live message, after those that the thread's state holds."""
        asked, asked_before = short_term.questions(thread.get("messages", []))
        off_the_record = bool(thread.get("off_the_record"))
        self._threads[incoming.thread] = _ThreadSoFar(asked, asked_before, None, off_the_record)
        (admitted,) = self.admit([incoming])
        transcript.check_same(admitted.first, admitted.message.text)
        return admitted

    def decided(self, action: Action, turn_id: str) -> Decided:
        at = self._localise(max(now(), action.at))
        return Decided(self.customer, action.thread, action.id, turn_id, at)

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

    def _mask(self, incoming: Incoming) -> tuple[Message, str | None]:
        thread = self._threads[incoming.thread]
        asked = thread.asked if incoming.role == "user" else None
        # A bare password is known for one only by the question that it first answered.
        for key, earlier in thread.asked_before.items() if incoming.id or incoming.at else ():
            if key == (incoming.id or self._id(incoming, mask(incoming.text, earlier))):
                asked = earlier
        text = mask(incoming.text, asked)
        thread.asked = question_in(text) if incoming.role == "assistant" else None
        message = transcript.new_message(
            text,
            self._localise(incoming.at or now()),
            customer=self.customer,
            source_id=incoming.id or self._id(incoming, text),
            role=incoming.role,
            speaker=incoming.speaker,
            thread=incoming.thread,
            verbatim=self.verbatim and bool(text),
        )
        return message, asked

    def _id(self, incoming: Incoming, text: str) -> str:
        if incoming.at is None:
            return new_id()
        if incoming.live:
            return transcript.derived_id(text, incoming.thread, incoming.at)
        # Where times are only dates, two yeses on one day are still two messages.
        if incoming.at != self._moment:
            self._moment, self._said_then = incoming.at, Counter()
        parts = (text, incoming.thread, incoming.at, incoming.role)
        self._said_then[parts] += 1
        return transcript.derived_id(*parts, self._said_then[parts])

    def _hear(
        self, incoming: Incoming, message: Message, asked: str | None, first: Message | None
    ) -> Admitted:
        thread = self._threads[incoming.thread]
        if message.role == "user":  # A reply is as private as the message that it answers.
            unheard = not (self.verbatim or first)
            thread.request = self._request(message.text, asked, incoming.live) if unheard else None
        thread.off_the_record |= incoming.off_the_record or thread.request == "off_record"
        return Admitted(
            *(message, asked, first, thread.request, thread.off_the_record, incoming.attachments),
            may_come_again=bool(incoming.id or incoming.at),
            named=incoming.id is not None,
        )

    def _request(self, text: str, asked: str | None, live: bool) -> Request | None:
        # Imported late: it loads LangChain, which adding a fact does not need.
        from najimi.nodes.privacy import requests

        request = requests.read(self.services.interpreter, text, asked)
        # An old "forget my number" is history. Carrying it out could purge what was said since.
        return request if live or request in ("private", "off_record") else None


def fact_text(text: object, slot: object = None) -> str:
    if not (masked := masked_under(inputs.text(text, "fact"), slot)):
        raise InputError("The fact is blank.")
    return masked
