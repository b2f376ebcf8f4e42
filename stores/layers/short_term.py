"""The short-term layer: a bounded window of messages, and a summary of what fell out of it."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, NotRequired

from langchain_core.messages import AnyMessage, HumanMessage
from typing_extensions import TypedDict

from najimi.stores.forgetting.purge_scope import Traces, words_in
from najimi.text.length import clip, count_tokens

SUMMARY_TOKENS = 200
SUMMARY_LINES = 6
_LINE_LENGTH = 120


class SummaryLine(TypedDict):
    message_id: str
    text: str


class Task(TypedDict):
    """The task in hand. Only one that is unfinished has the optional parts."""

    workflow: str | None
    details: dict[str, str]
    waiting_for: str | None
    request: NotRequired[str]
    next_step: NotRequired[int]
    scope: NotRequired[dict[str, Any]]
    definition: NotRequired[dict[str, Any]]
    """The workflow as it was when the case began, whatever has become of its file."""
    misses: NotRequired[int]
    """How many messages in a row have not given the detail that it waits for."""
    action: NotRequired[str]
    """The id of the action that waits at its gate."""
    choices: NotRequired[list[str]]
    """The workflows between which the customer was asked to choose."""


def turns(messages: Sequence[AnyMessage]) -> deque[list[AnyMessage]]:
    """Each customer message with the tool calls, results and reply that followed it."""
    grouped: deque[list[AnyMessage]] = deque()
    for message in messages:
        if isinstance(message, HumanMessage) or not grouped:
            grouped.append([])
        grouped[-1].append(message)
    return grouped


def overflow(messages: Sequence[AnyMessage], size: int) -> list[AnyMessage]:
    """What must leave a window of `size`. Turns leave whole, and the newest never does."""
    window, fallen = turns(messages), list[AnyMessage]()
    while len(window) > 1 and (
        len(messages) - len(fallen) > size or not isinstance(window[0][0], HumanMessage)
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
        if isinstance(message, HumanMessage) and text and not is_private(message):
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
    at_a_gate = last_is_public and "action" in (values.get("task") or {})
    dropped = ("parked",) if at_a_gate else ("parked", "task")
    return {name: it for name, it in values.items() if name not in dropped} | {"messages": kept}


def without(values: Mapping[str, Any], traces: Traces) -> dict[str, Any]:
    """A thread's values without the turns, summary lines and task that a purge reaches."""

    def is_trace(message_id: str | None, *parts: object) -> bool:
        return message_id in traces.message_ids or traces.values.found_in(" ".join(map(str, parts)))

    def is_clean(turn: list[AnyMessage]) -> bool:
        return not any(is_trace(it.id, it.text, getattr(it, "tool_calls", "")) for it in turn)

    left = dict(values)
    if "messages" in left:
        left["messages"] = [it for turn in turns(left["messages"]) if is_clean(turn) for it in turn]
        left["summary"] = [it for it in left.get("summary", []) if not is_trace(*it.values())]
    if traces.reaches(left.get("task")):
        left["task"] = None
    if "parked" in left:
        left["parked"] = [task for task in left["parked"] if not traces.reaches(task)]
    if is_trace(None, words_in(left.get("session"))):
        left["session"] = {}
    return left
