"""The graph's state. Apart from the messages it is plain JSON, so that Studio can show it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AnyMessage, RemoveMessage
from langgraph.graph import add_messages
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from najimi.stores.layers import short_term
from najimi.stores.layers.short_term import SummaryLine, Task
from najimi.stores.records import Hit
from najimi.text.language import Language

Json = dict[str, Any]
NO_TASK = Task(workflow=None, details={}, waiting_for=None)


class Context(BaseModel):
    customer_id: str = Field(
        default="", description="Required. Whose memory to use: u_001 owns the sample orders."
    )
    model: str = Field(
        default="",
        description='The chat model as "provider:name", such as gemini:gemini-3.5-flash-lite.'
        " Blank takes the settings: Gemini with a key, else the local model.",
    )
    pack: str = Field(
        default="",
        description="A pack's folder or a bundled pack's name. Blank takes the settings.",
    )


class Incoming(TypedDict):
    """The customer's new message, masked."""

    id: str
    text: str
    at: str
    thread: str
    embedded: bool
    """False when the embedder is down, and the turn has to make do with keywords."""


class Handling(TypedDict):
    """How far the workflow got."""

    instructions: list[str]
    statement: str | None
    outcome: str | None
    grounds: list[str]
    version: NotRequired[str | None]
    verbatim: NotRequired[bool]
    """The statement is the whole reply, and no model rewords it."""


def _gather(hits: list[Json], more: list[Json] | None) -> list[Json]:
    """The four recall nodes add to the list side by side; None clears it for a new turn."""
    return [] if more is None else [*hits, *more]


class Input(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


class State(TypedDict, total=False):
    # The short-term layer, which is checkpointed.
    customer: str
    messages: Annotated[list[AnyMessage], add_messages]
    summary: list[SummaryLine]
    task: Task | None
    parked: list[Task]
    """Unfinished tasks that the customer has turned away from, latest first."""
    session: dict[str, str]
    language: Language
    off_the_record: bool

    # This turn only.
    incoming: Incoming
    recalled: Annotated[list[Json], _gather]
    request: str | None
    """What the customer asks of the memory itself, such as to forget something."""
    doubt: Json | None
    """A doubtful change to put to the customer."""
    workflow: str | None
    rival: str | None
    """Another workflow that fits about as well."""
    handling: Handling | None
    action: Json | None
    """The action or hand-over that this turn asked about, ran or made."""
    decided_action: str | None
    """Set when the turn has no message, and only carries out an operator's decision."""
    attached: list[str | None]
    """What each attachment shows, or None for one that the model cannot read."""
    reply: str
    message_id: str
    proposal: Json | None
    verdict: Json | None


def saying(text: str, outcome: str | None = None) -> Handling:
    return Handling(instructions=[], statement=text, outcome=outcome, grounds=[], verbatim=True)


def is_private(state: State) -> bool:
    return bool(state["request"] or state["off_the_record"])


def sent_at(state: State) -> datetime:
    """When the new message was sent, in the customer's zone."""
    return datetime.fromisoformat(state["incoming"]["at"])


def recalled(state: State) -> list[Hit]:
    return [Hit.model_validate(hit) for hit in state.get("recalled", [])]


def recall(hits: Iterable[Hit]) -> Json:
    return {"recalled": [hit.model_dump(mode="json", exclude_none=True) for hit in hits]}


def in_window(state: State) -> set[str]:
    return {str(message.id) for message in state["messages"]}


def extend_window(state: State, new: list[AnyMessage], size: int) -> Json:
    """The update that adds messages and moves the turns that no longer fit into the summary."""
    fallen = short_term.overflow([*state["messages"], *new], size)
    return {
        "messages": [*(RemoveMessage(str(message.id)) for message in fallen), *new],
        "summary": short_term.compact(state.get("summary", []), fallen),
    }
