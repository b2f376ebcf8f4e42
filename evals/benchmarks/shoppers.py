"""Who plays the customer in a retail task: a model, or lines that a model wrote beforehand."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from najimi.assistant import Assistant, Turn
from najimi.errors import ModelError
from najimi.evals.harness.understanding import LEFT_OUT, only_understand
from najimi.models.chat import Chat
from najimi.text.length import within_tokens

WRITTEN = Path(__file__).with_name("data") / "retail_customers.jsonl"
# The line that answers each of the retail pack's questions.
LINE_FOR = {"order_id": "order", "variants": "options", "method": "payment"}
STOP = "###STOP###"
CUSTOMER = f"""\
You are a customer writing to a shop's support chat. Write only your next message, in a sentence \
or two. Give a detail when you are asked for it, and invent none. Answer "Yes" if what you are \
asked to confirm is what you want. When all is done, or cannot be, write {STOP}.
Your situation:"""


RetailTask = dict[str, Any]
Change = tuple[str, dict[str, Any]]


class Shopper(Protocol):
    @property
    def description(self) -> str: ...

    def converse(
        self, assistant: Assistant, task: RetailTask, wanted: Sequence[Change]
    ) -> list[str]:
        """The lines of the conversation, the customer's first."""


class Simulated:
    def __init__(self, chat: Chat, turns: int) -> None:
        self._chat, self._turns = chat, turns
        self.description = f"a customer played by {chat.name}, for at most {turns} turns."

    def converse(
        self, assistant: Assistant, task: RetailTask, wanted: Sequence[Change]
    ) -> list[str]:
        situation = "\n".join(filter(None, task["user_scenario"]["instructions"].values()))
        # The customer's model plays the assistant's part, so the roles are the other way round.
        seen: list[BaseMessage] = [
            SystemMessage(f"{CUSTOMER}\n{situation}"),
            HumanMessage("How can I help?"),
        ]
        talk: list[str] = []
        for _ in range(self._turns):
            said = _next_message(self._chat, seen)
            if text := said.replace(STOP, "").strip():
                turn = assistant.send(task["user"], text)
                talk += [f"you> {text}", f"najimi> {turn.reply}"]
                seen += [AIMessage(text), HumanMessage(within_tokens(turn.reply, 600))]
            if STOP in said or not text or (turn.action and turn.action.status == "handed_over"):
                break
        return talk


class Written:
    """Says each line when the desk asks for it, once, and says yes only to the wanted change."""

    description = (
        "model-written customers, written without sight of the pack. They answer each question"
        " once, and object once to a wrong change before they refuse it. " + LEFT_OUT
    )

    def converse(
        self, assistant: Assistant, task: RetailTask, wanted: Sequence[Change]
    ) -> list[str]:
        def say(text: str) -> Turn:
            turn = assistant.send(task["user"], text)
            talk.extend([f"you> {text}", f"najimi> {turn.reply}"])
            return turn

        only_understand(assistant)
        shopper, talk = written()[task["id"]], list[str]()
        for request in [*shopper["requests"], *({"say": it} for it in shopper["questions"])]:
            lines = {"identity": shopper["identity"], **request, "no": "No, leave it."}
            turn = say(lines["say"])
            while line := lines.pop(_line_wanted(turn, wanted, lines), None):
                turn = say(line)
            if turn.step["waiting_for"]:
                say("Never mind.")
        return talk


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
