"""What a judge is shown and what it may propose. Code checks a proposal before it takes effect."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from najimi.stores.case_records import Case, Entry
from najimi.stores.layers.slots import Slot

CustomersNote = Literal["problem", "tried", "worked", "failed", "received"]
SupportsNote = Literal["advice", "cause", "fix", "promise", "kept", "withdrawn"]


@dataclass(frozen=True)
class Nearby:
    """A current memory of this customer that the message may repeat, change or end."""

    slot: str | None
    value: str
    text: str
    about: str | None = None


@dataclass(frozen=True)
class KnownCase:
    """One of this customer's cases, which what was said may add to."""

    case: Case
    here: bool
    """It has been spoken of in this thread, not long ago."""
    related: bool
    """Search finds it by what was said."""


@dataclass(frozen=True)
class ToJudge:
    message: str
    """The customer's. Empty when a message from support is judged by itself."""
    nearby: tuple[Nearby, ...] = ()
    asked: str | None = None
    """The assistant's question that the message answers. Context only, never evidence."""
    slots: tuple[Slot, ...] = ()
    """The pack's own."""
    precedents: tuple[tuple[str, bool], ...] = ()
    """Messages like this one, nearest first, and whether an operator wanted each stored."""
    support: str | None = None
    """What support wrote: the reply to `message`, or else the message that is judged."""
    earlier: str | None = None
    """With no `message`, the customer's last words in the thread."""
    cases: tuple[KnownCase, ...] = ()

    @property
    def promises(self) -> list[tuple[int, Entry]]:
        """The open ones, each with the number of its case."""
        return [(n, it) for n, known in enumerate(self.cases) for it in known.case.open_promises]


class Operation(BaseModel):
    quote: str = Field(description="The words of the new message that state it, copied exactly.")
    action: Literal["insert", "update", "delete", "repeat"] = Field(
        description="insert: new, and compatible with every memory. update: the target is replaced"
        " by this. delete: the target is no longer true and nothing replaces it. repeat: the"
        " target already says this."
    )
    target: int | None = Field(default=None, description="The number of the memory acted on.")
    slot: str | None = Field(default=None, description="A snake_case slot; null for a free fact.")
    about: str | None = Field(default=None, description="Whom or what; null for the customer.")
    many: bool = Field(default=False, description="Whether the slot holds several values at once.")
    value: str = Field(default="", description="The bare value, in the message's own characters.")
    adds_detail: bool = Field(
        default=False, description="For repeat: the message says all the target does, and more."
    )
    confidence: float = Field(default=0.9, ge=0, le=1, description="Lower if the customer hedges.")
    importance: float = Field(default=0.5, ge=0, le=1, description="How much it helps support.")


class CaseNote(BaseModel):
    kind: Literal[CustomersNote, SupportsNote]
    quote: str = Field(description="The words that say it, copied exactly.")
    case: int | None = Field(default=None, description="A known case's number; null for a new one.")
    promise: int | None = Field(default=None, description="The number of the promise that ends.")
    subject: str | None = Field(default=None, description="For a problem, the thing that has it.")


class Proposal(BaseModel):
    reason: str = Field(description="One short sentence on why.")
    operations: list[Operation] = Field(description="Empty when nothing is worth keeping.")
    case_notes: list[CaseNote] = Field(default_factory=list)
