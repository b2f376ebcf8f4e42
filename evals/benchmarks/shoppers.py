"""Who plays the customer in a retail task: a model, or lines that a model wrote beforehand."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from najimi.assistant import Assistant, Turn
from najimi.errors import ModelError
from najimi.models.chat import Chat
from najimi.text.length import within_tokens

WRITTEN = Path(__file__).with_name("data") / "retail_customers.jsonl"
# The line that answers each of the retail pack's questions.
LINE_FOR = {"order_id": "order", "variants": "options", "method": "payment"}
START = datetime(2024, 5, 15, 15, tzinfo=UTC)
STOP = "###STOP###"
CUSTOMER = f"""\
You are a customer writing to a shop's support chat. Write only your next message, in a sentence \
or two. Give a detail when you are asked for it, and invent none. Answer "Yes" if what you are \
asked to confirm is what you want. When all is done, or cannot be, write {STOP}.
Your situation:"""


RetailTask = dict[str, Any]
Change = tuple[str, dict[str, Any]]


class Conversation:
    """One task's turns. Its times and ids are fixed, so every run sends the same requests."""

    def __init__(self, assistant: Assistant, task: RetailTask) -> None:
        self._assistant, self.task = assistant, task
        self.turns: list[Turn] = []

    def say(self, text: str) -> Turn:
        number = len(self.turns)
        at = START + timedelta(minutes=number)
        turn = self._assistant.send(self.task["user"], text, at=at, message_id=f"turn-{number}")
        turn.verdict()  # Or what the next turn recalls would depend on the judge's speed.
        self.turns.append(turn)
        return turn

    @property
    def reached_a_person(self) -> bool:
        return any(turn.action and turn.action.status == "handed_over" for turn in self.turns)


class Shopper(Protocol):
    @property
    def description(self) -> str: ...

    def converse(self, conversation: Conversation, wanted: Sequence[Change]) -> list[Turn]:
        """Returns the turns whose replies can count as answers to the customer's questions."""


class Simulated:
    def __init__(self, chat: Chat, turns: int) -> None:
        self._chat, self._turns = chat, turns
        self.description = f"a customer played by {chat.name}, for at most {turns} turns."

    def converse(self, conversation: Conversation, wanted: Sequence[Change]) -> list[Turn]:
        instructions = conversation.task["user_scenario"]["instructions"]
        situation = "\n".join(filter(None, instructions.values()))
        # The customer's model plays the assistant's part, so the roles are the other way round.
        seen: list[BaseMessage] = [
            SystemMessage(f"{CUSTOMER}\n{situation}"),
            HumanMessage("How can I help?"),
        ]
        for _ in range(self._turns):
            said = _next_message(self._chat, seen)
            if text := said.replace(STOP, "").strip():
                turn = conversation.say(text)
                seen += [AIMessage(text), HumanMessage(within_tokens(turn.reply, 600))]
            if STOP in said or not text or conversation.reached_a_person:
                break
        return [turn for turn in conversation.turns if not _lists_choices(turn)]


class Written:
    """Says each line when the desk asks for it, once, and says yes only to the wanted change."""

    description = (
        "model-written customers, written without sight of the pack. They answer each question"
        " once, and object once to a wrong change before they refuse it."
    )

    def converse(self, conversation: Conversation, wanted: Sequence[Change]) -> list[Turn]:
        shopper = written()[conversation.task["id"]]

        def bring_up(request: Mapping[str, str]) -> Turn:
            lines = {"identity": shopper["identity"], **request, "no": "No, leave it."}
            turn = conversation.say(lines["say"])
            while line := lines.pop(_line_wanted(turn, wanted, lines), None):
                turn = conversation.say(line)
            if turn.step["waiting_for"]:
                conversation.say("Never mind.")
            return turn

        for request in shopper["requests"]:
            bring_up(request)
        answers = [bring_up({"say": question}) for question in shopper["questions"]]
        return [turn for turn in answers if not _lists_choices(turn)]


def _lists_choices(turn: Turn) -> bool:
    """A reply that asks for a detail may list orders or items, which answers no question."""
    return bool(turn.step["waiting_for"]) and not (turn.action and turn.action.status == "asked")


@cache
def written() -> dict[str, dict[str, Any]]:
    return {it["task"]: it for it in map(json.loads, WRITTEN.read_bytes().splitlines())}


def _line_wanted(turn: Turn, wanted: Sequence[Change], left: Mapping[str, str]) -> str:
    if turn.action and turn.action.status == "asked":
        proposed = _comparable(str(turn.action.tool), turn.action.arguments)
        if proposed in [_comparable(*it) for it in wanted]:
            return "yes"
        return "wrong" if "wrong" in left else "no"
    asked = turn.step["waiting_for"] or ""
    return LINE_FOR.get(asked, asked)


def _comparable(tool: str, arguments: Mapping[str, Any]) -> object:
    return tool, {
        name: sorted(it) if isinstance(it, list) else it for name, it in arguments.items()
    }


def _next_message(customer: Chat, seen: list[BaseMessage]) -> str:
    """A customer who runs on is heard as far as they got."""
    pieces: list[str] = []
    try:
        for piece in customer.stream(seen):
            pieces.append(piece)
    except ModelError:
        if not pieces:
            raise
    return "".join(pieces)
