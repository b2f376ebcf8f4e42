"""What comes in, by whichever way: before admission, and after it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Self

from najimi import inputs
from najimi.errors import InputError
from najimi.stores.layers.attachments import MOST_IN_A_MESSAGE, Attachment
from najimi.stores.records import Message
from najimi.text import roles
from najimi.text.markup import is_html, text_of

Kind = Literal["show", "forget", "forget_last", "forget_all", "private", "off_record"]
Request = Kind | Literal["erase", "keep"]
"""What a customer asks of the memory. `erase` and `keep` are the yes and no to a purge."""


@dataclass(frozen=True)
class Incoming:
    """A message that is known to be well formed, and may still hold secrets."""

    text: str
    thread: str | None
    at: datetime | None
    id: str | None
    live: bool = False
    """It waits for a reply. Any other comes from a conversation that has already been had."""
    role: str = "user"
    """Or `assistant`, or `note` for what an operator wrote for colleagues."""
    speaker: str | None = None
    off_the_record: bool = False
    attachments: Sequence[Attachment] = ()
    workflow: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """With `workflow`, what a button or a form gave."""

    @property
    def side(self) -> str:
        return "user" if self.role == "user" else "assistant"

    @classmethod
    def to_answer(cls, text: object, thread: object, at: object, key: object, **more: Any) -> Self:
        if len(more.get("attachments", ())) > MOST_IN_A_MESSAGE:
            raise InputError(f"A message may have {MOST_IN_A_MESSAGE} attachments.")
        if more.get("workflow") is not None:
            inputs.identifier(more["workflow"], "workflow")
        if not isinstance(details := more.get("details", {}), Mapping):
            raise InputError("`details` must be a mapping of names to values.")
        inputs.text(str(details), "details", inputs.LONGEST_TURN)
        return cls(
            inputs.text(text, "message", inputs.LONGEST_TURN),
            inputs.identifier(thread, "thread"),
            inputs.optional_moment(at, "at"),
            None if key is None else inputs.identifier(key, "message id"),
            live=True,
            **more,
        )

    @classmethod
    def from_an_operator(
        cls, text: object, thread: object, at: object, key: object, name: str, *, private: bool
    ) -> Self:
        if not (said := inputs.text(text, "reply", inputs.LONGEST_TURN)):
            raise InputError("The reply is blank.")
        return cls(
            said,
            inputs.identifier(thread, "thread"),
            inputs.optional_moment(at, "at"),
            None if key is None else inputs.identifier(key, "message id"),
            role="note" if private else "assistant",
            speaker=name,
        )

    @classmethod
    def from_history(cls, fields: Mapping[str, Any]) -> Self:
        if not isinstance(fields, Mapping):
            raise InputError("It must be a mapping with a role and content.")
        if (role := roles.known_role(fields.get("role"))) in (None, "other"):
            raise InputError('The role must be "user", "assistant" or "note".')
        for name in ("private", "internal", "public"):
            given = fields.get(name)
            if given is not None and roles.is_private(given, yes_means_private=name != "public"):
                role = "note"
        text = inputs.text(fields.get("content"), "content")
        at = inputs.optional_moment(fields.get("at"), "at")
        thread, speaker, key = (_name(fields, key) for key in ("thread", "speaker", "id"))
        return cls(text, thread, at, key, role=str(role), speaker=speaker)


@dataclass(frozen=True)
class Admitted:
    message: Message
    """Masked, and timed in the customer's zone."""
    asked: str | None
    """The assistant's question that it answers."""
    first: Message | None
    """The message that already has its id."""
    private: bool
    off_the_record: bool
    attachments: Sequence[Attachment]
    known_by: Literal["id", "time"] | None
    """What would show a second delivery of it to be one."""
    workflow: str | None
    details: Mapping[str, Any]
    is_a_note: bool = False
    held: bool = False
    """An operator has its thread, so it is recorded and not answered."""
    forgotten: bool = False
    """A purge or an erasure has removed it before."""
    was_delivered: bool = False
    """A turn with its id has ended, though perhaps it left nothing in the transcript."""
    unread: bool = False
    """It is the customer's, and no model has read it for a wish that it not be kept."""

    @property
    def clashes(self) -> bool:
        if self.first is None or self.first.text == self.message.text:
            return False
        # Version 0.1 imported HTML as it came.
        return not (is_html(self.first.text) and text_of(self.first.text) == self.message.text)


@dataclass(frozen=True)
class Decided:
    """An operator has approved or rejected an action, and its customer is to be told."""

    customer: str
    thread: str
    action_id: str
    turn_id: str
    at: datetime
    status: str
    """The one that the decision gave the action."""


def _name(fields: Mapping[str, Any], key: str) -> str | None:
    if (value := fields.get(key)) is None or value == "":
        return None
    return inputs.identifier(str(value) if isinstance(value, int) else value, key)
