"""What a judge is shown and what it may propose. Code checks a proposal before it takes effect."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from najimi.stores.layers.slots import Slot


@dataclass(frozen=True)
class Nearby:
    """A current memory of this customer that the message may repeat, change or end."""

    slot: str | None
    value: str
    text: str


@dataclass(frozen=True)
class ToJudge:
    message: str
    nearby: tuple[Nearby, ...] = ()
    asked: str | None = None
    """The assistant's question that the message answers. Context only, never evidence."""
    slots: tuple[Slot, ...] = ()
    """The pack's own."""
    precedents: tuple[tuple[str, bool], ...] = ()
    """Messages like this one, nearest first, and whether an operator wanted each stored."""


class Operation(BaseModel):
    quote: str = Field(description="The words of the new message that state it, copied exactly.")
    action: Literal["insert", "update", "delete", "repeat"] = Field(
        description="insert: new, and compatible with every memory. update: the target is replaced"
        " by this. delete: the target is no longer true and nothing replaces it. repeat: the"
        " target already says this."
    )
    target: int | None = Field(default=None, description="The number of the memory acted on.")
    slot: str | None = Field(default=None, description="A snake_case slot; null for a free fact.")
    many: bool = Field(default=False, description="Whether the slot holds several values at once.")
    value: str = Field(default="", description="The bare value, in the message's own characters.")
    adds_detail: bool = Field(
        default=False, description="For repeat: the message says all the target does, and more."
    )
    confidence: float = Field(default=0.9, ge=0, le=1, description="Lower if the customer hedges.")
    importance: float = Field(default=0.5, ge=0, le=1, description="How much it helps support.")


class Proposal(BaseModel):
    reason: str = Field(description="One short sentence on why.")
    operations: list[Operation] = Field(description="Empty when nothing is worth keeping.")
