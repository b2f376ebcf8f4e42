"""The short-term layer: a bounded window of messages, and a summary of what fell out of it."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from typing_extensions import TypedDict

from najimi.stores.tasks import AtGate
from najimi.text.length import clip, count_tokens
from najimi.text.sentences import question_in

# Loading LangChain takes a second, and most commands need no thread.
if TYPE_CHECKING:
    from langchain_core.messages import AnyMessage

SUMMARY_TOKENS = 200
SUMMARY_LINES = 6
_LINE_LENGTH = 120


class SummaryLine(TypedDict):
    message_id: str
    text: str


def opens_a_turn(message: AnyMessage) -> bool:
    """A customer's message does, and so does the mark before what comes from an operator."""
    return message.type in ("human", "chat")


def operator_of(turn: Sequence[AnyMessage]) -> str | None:
    """Who wrote the turn's reply, if it was not the assistant."""
    name: str | None = turn[0].additional_kwargs.get("operator")
    return name


def is_with_an_operator(turn: Sequence[AnyMessage]) -> bool:
    """An operator's message, or a customer's that the assistant left for an operator."""
    is_unanswered = len(turn) == 2 and turn[0].type == "human" and not turn[1].text
    return is_unanswered or operator_of(turn) is not None


def turns(messages: Sequence[AnyMessage]) -> deque[list[AnyMessage]]:
    """Each customer message with the tool calls, results and reply that followed it."""
    grouped: deque[list[AnyMessage]] = deque()
    for message in messages:
        if opens_a_turn(message) or not grouped:
            grouped.append([])
        grouped[-1].append(message)
    return grouped


def last_reply(window: Sequence[AnyMessage]) -> str | None:
    """The reply that the window's last message answers."""
    return str(window[-2].text) if len(window) > 1 and window[-2].type == "ai" else None


def questions(window: Sequence[AnyMessage]) -> tuple[str | None, dict[str, str]]:
    """The question that the next message answers, and by id, those that earlier ones did."""
    asked, before = None, {}
    for message in window:
        if asked and message.type == "human":
            before[str(message.id)] = asked
        asked = question_in(message.text) if message.type == "ai" else None
    return asked, before


def overflow(messages: Sequence[AnyMessage], size: int) -> list[AnyMessage]:
    """What must leave a window of `size`. Turns leave whole, and the newest never does."""
    window, fallen = turns(messages), list["AnyMessage"]()
    while len(window) > 1 and (
        len(messages) - len(fallen) > size or not opens_a_turn(window[0][0])
    ):
        fallen += window.popleft()
    return fallen


def compact(summary: Sequence[SummaryLine], fallen: Sequence[AnyMessage]) -> list[SummaryLine]:
    """Add what the customer said in the fallen turns, and trim the summary to its budget.

    It is made of the customer's own words, so it costs no model call, cannot invent anything, and
    can lose exactly one message to a purge.
    """
    lines = [*summary]
    for message in fallen:
        text = clip(message.text, _LINE_LENGTH)
        if message.type == "human" and text and not is_private(message):
            lines = [line for line in lines if line["text"] != text]
            lines.append(SummaryLine(message_id=str(message.id), text=text))
    while (
        len(lines) > SUMMARY_LINES
        or sum(count_tokens(line["text"]) for line in lines) > SUMMARY_TOKENS
    ):
        # Of the older half, the shortest line says least: greetings go before problems.
        older = lines[: len(lines) // 2 + 1]
        lines.remove(min(older, key=lambda line: count_tokens(line["text"])))
    return lines


def is_private(message: AnyMessage) -> bool:
    """Whether a customer's message, and so its whole turn, must never reach the disk."""
    return bool(message.additional_kwargs.get("private"))


def on_the_record(values: Mapping[str, Any]) -> dict[str, Any]:
    """A thread's values without its private turns, nor a task that one of them may have set.

    A turn that broke off is left out too: it may not have been found to be private yet.
    """
    window = turns(values.get("messages", []))
    public = (turn for turn in window if len(turn) > 1 and not is_private(turn[0]))
    kept = [message for turn in public for message in turn]
    if len(kept) == len(values.get("messages", [])):
        return dict(values)
    last_is_public = bool(kept) and kept[-1] is values["messages"][-1]
    at_a_gate = last_is_public and isinstance(values.get("task"), AtGate)
    dropped = ("parked",) if at_a_gate else ("parked", "task")
    return {name: it for name, it in values.items() if name not in dropped} | {"messages": kept}
