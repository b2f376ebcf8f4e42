"""The graph's state. A node gets it typed, and returns the keys that it changes."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Annotated, Any, Literal, NotRequired, cast

from langchain_core.messages import AnyMessage, ChatMessage, HumanMessage, RemoveMessage
from langgraph.graph import add_messages
from pydantic import BaseModel, Field, TypeAdapter
from typing_extensions import TypedDict

from najimi.nodes.judge.checks import CheckedProposal
from najimi.nodes.understanding.commands import Reading
from najimi.packs.router import Candidate
from najimi.stores import tasks
from najimi.stores.case_records import RecalledCase
from najimi.stores.db.ledger import Reader
from najimi.stores.handling import Handling
from najimi.stores.incoming import Request
from najimi.stores.layers import short_term
from najimi.stores.layers.short_term import SummaryLine
from najimi.stores.queues.actions import Action
from najimi.stores.records import Episode, Hit, Message, Verdict
from najimi.stores.tasks import NO_TASK, Task, Tasks
from najimi.text.language import Language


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


class NewMessage(TypedDict):
    """The customer's message, masked. Its text is empty in a turn for an operator's decision."""

    id: str
    text: str
    at: datetime
    """In the customer's zone."""
    thread: str
    embedded: bool
    """False when the embedder is down, and the turn has to make do with keywords."""
    known_by: NotRequired[Literal["id", "time"] | None]
    """How a second delivery of this message would be recognised."""
    purge_generation: NotRequired[str | None]
    """`Reader.purge_generation` when the turn began."""
    stamp: NotRequired[tuple[str, int] | None]
    """The customer's epoch and version then, which spares each search a look at the ledger."""
    unjudged: NotRequired[list[Message]]
    """Read before that stamp, so that a verdict reached meanwhile cannot hide one from recall."""
    other_language: NotRequired[str | None]
    policy_at: NotRequired[datetime]
    """`at` in a zone that the customer cannot change, for deadlines in policies."""


class Unwritten(TypedDict):
    """The message as the ledger will hold it, unless `understand` finds it to be private."""

    message: Message
    asked: str | None
    files: list[tuple[Message, str, str]]
    """Each attachment's description, media type and content in base64."""


class DoubtToRaise(TypedDict):
    id: str
    question: str


class Forgetting(TypedDict):
    """What the customer has just been asked to confirm the purge of. It holds no text."""

    ids: list[str]
    """Empty for everything."""
    plan: NotRequired[dict[str, str]]
    """The seal of what they were shown. A question asked by version 0.2 has none."""
    at: str


def _gather(hits: list[Hit], more: list[Hit]) -> list[Hit]:
    """The four recall nodes add to the list side by side. An empty list clears it."""
    return [*hits, *more] if more else []


class Input(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


class ThreadState(Tasks, total=False):
    """The short-term layer: what lasts from one turn to the next."""

    customer: str
    messages: Annotated[list[AnyMessage], add_messages]
    summary: list[SummaryLine]
    session: dict[str, str]
    language: Language
    off_the_record: bool
    forgetting: Forgetting | None


class TurnState(TypedDict, total=False):
    """What lasts for one turn. `Assistant` never writes it to a checkpoint."""

    message_id: str
    incoming: NewMessage
    unwritten: Unwritten | None
    repeated: bool
    """The message has been answered before, and gets the same reply."""
    held: bool
    """An operator has the thread, so the message is recorded and gets no reply."""
    mistaken: list[str]
    """The ids of this thread's messages that hold a value which an operator has corrected."""
    decided_action: str | None
    """The id of the action whose approval or rejection this turn carries out."""
    request: Request | None
    to_forget: Forgetting | None
    """What the request `erase` is a yes to."""
    attached: list[str | None]
    """What each attachment shows, or None for one that the model cannot read."""
    recalled: Annotated[list[Hit], _gather]
    cases: list[RecalledCase]
    passages: list[Hit]
    """Of the articles, best first. There are none unless the turn has a use for them."""
    unanswered: list[str]
    """The questions to which the reply had no answer."""
    shown: list[Hit]
    """The part of `recalled`, `cases` and `passages` that fitted the reply's prompt."""
    doubt: DoubtToRaise | None
    workflow: str | None
    """The router's best guess, and after `run_workflow` the one that ran."""
    rival: str | None
    """Another workflow that fits about as well."""
    shortlist: list[Candidate]
    continues: bool
    """To the router, the message only carries on the last task with another id."""
    reading: Reading | None
    details: dict[str, Any]
    """Of the task that this turn moved or finished."""
    episodes: list[Episode]
    handling: Handling | None
    action: Action | None
    """The action or hand-over that this turn asked about, ran or made."""
    reply: str
    proposal: CheckedProposal | None
    verdict: Verdict | None
    has_episode: bool
    """Whether the judge's job holds one to log. Absent if `should_store` did not read the job."""


class State(ThreadState, TurnState, total=False):
    pass


_TURN, _TURN_KEYS = TypeAdapter(TurnState), set(TurnState.__annotations__)


def _merge(turn: TurnState, update: TurnState) -> TurnState:
    merged = turn | update
    if "recalled" in update:
        merged["recalled"] = _gather(turn.get("recalled", []), update["recalled"])
    return merged


class Packed(ThreadState, total=False):
    """The state outside Studio. Each channel costs time at each step, so the turn has only one."""

    turn: Annotated[TurnState, _merge]


def packed(update: State) -> Packed:
    of_the_turn = {key: it for key, it in update.items() if key in _TURN_KEYS}
    of_the_thread = {key: it for key, it in update.items() if key not in _TURN_KEYS}
    return cast(Packed, of_the_thread | {"turn": of_the_turn})


def unpacked(values: Mapping[str, Any]) -> State:
    return cast(State, {key: it for key, it in values.items() if key != "turn"} | values["turn"])


def typed(values: Mapping[str, Any]) -> State:
    """In Studio the values between nodes are plain JSON, which it can show and keep."""
    return cast(State, tasks.from_json({**values, **_TURN.validate_python(values)}))


def plain(update: State) -> dict[str, Any]:
    return tasks.to_json({**update, **_TURN.dump_python(update, mode="json", include=_TURN_KEYS)})


def task_in_hand(state: State) -> Task:
    return state.get("task") or NO_TASK


def is_private(state: State) -> bool:
    return bool(state["request"] or state["off_the_record"])


def as_private(state: State) -> AnyMessage:
    """The turn's message again, marked so that the turn never reaches the disk."""
    text, key = state["incoming"]["text"], state["message_id"]
    return HumanMessage(text, id=key, additional_kwargs={"private": True})


def was_purged_meanwhile(state: State, reader: Reader) -> bool:
    """Since the turn began. It may hold what the purge removed, so it must write nothing."""
    return reader.purge_generation() != state["incoming"].get("purge_generation")


def sent_at(state: State) -> datetime:
    return state["incoming"]["at"]


def recall(hits: Iterable[Hit]) -> State:
    return State(recalled=found) if (found := list(hits)) else State()


def in_window(state: State) -> set[str]:
    return {str(message.id) for message in state["messages"]}


def removals(messages: Iterable[AnyMessage]) -> list[Any]:
    return [RemoveMessage(str(message.id)) for message in messages]


def extend_window(state: State, new: list[AnyMessage], size: int) -> State:
    """The update that adds messages and moves the turns that no longer fit into the summary."""
    fallen = short_term.overflow([*state["messages"], *new], size)
    return {
        "messages": [*removals(fallen), *new],
        "summary": short_term.compact(state.get("summary", []), fallen),
    }


def decision_mark(action_id: str, turn_id: str | None = None) -> AnyMessage:
    """Opens the turn, in the window, that tells the customer what an operator decided."""
    return ChatMessage(
        content="", role="operator", id=turn_id, additional_kwargs={"action": action_id}
    )
