"""The short-term layer: a bounded window of messages, and a summary of what fell out of it."""

from collections import deque
from collections.abc import Sequence

from langchain_core.messages import AnyMessage, HumanMessage
from typing_extensions import TypedDict

from najimi.stores.text import clip, count_tokens

SUMMARY_TOKENS = 200
SUMMARY_LINES = 6
_LINE_LENGTH = 120


class SummaryLine(TypedDict):
    message_id: str
    text: str


class Task(TypedDict):
    """The task in hand."""

    workflow: str
    details: dict[str, str]
    waiting_for: str | None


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
        if isinstance(message, HumanMessage) and text:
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
