"""What a turn's tasks hand to the reply. The class says who chooses the words."""

from typing import Literal

from pydantic import Field

from najimi.stores.records import Frozen


class _Handling(Frozen):
    outcome: str | None = None
    """What happened. None while the task only waits for an answer."""
    grounds: list[str] = Field(default_factory=list)
    version: str | None = None
    """Of the workflow."""
    instructions: list[str] = Field(default_factory=list)
    """From the pack, for the model."""
    question: str = ""
    """What the customer also asked, for the model to answer."""
    closing: str = ""
    """What the turn's other tasks have to say, such as a question that is still open."""
    lenders: list[str] = Field(default_factory=list, exclude=True)
    """The messages that its tasks borrowed values from, which the reply may repeat."""


class Verbatim(_Handling):
    """A gate's question, a list to pick from, or what was done.

    A question that waits for its answer is always sent as it is. A small model rewords none of it.
    """

    kind: Literal["verbatim"] = "verbatim"
    statement: str


class Reworded(_Handling):
    """The reply must convey the statement, and the model may choose the words."""

    kind: Literal["reworded"] = "reworded"
    statement: str


class Instructed(_Handling):
    """The model writes the reply, from the instructions and the tools' results."""

    kind: Literal["instructed"] = "instructed"
    statement: None = None

    def stating(self, statement: str, *, verbatim: bool) -> "Handling":
        if not statement:
            return self
        fields = self.model_dump(exclude={"kind"}) | {"statement": statement}
        return Verbatim(**fields) if verbatim else Reworded(**fields)


Handling = Verbatim | Reworded | Instructed
