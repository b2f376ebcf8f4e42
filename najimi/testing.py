"""Test a pack's workflows, tools and gates with no model, no key and no download.

The test says what the customer meant. Everything after that is the real thing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.language_models import FakeListChatModel

from najimi.assistant import Assistant, Turn
from najimi.errors import InputError
from najimi.models.interpreter import Answer, Question
from najimi.nodes.judge.proposal import Proposal
from najimi.nodes.learning.same_question import WhichAskTheSame
from najimi.nodes.reply.prompt import HowToReply, Prompt
from najimi.nodes.understanding.commands import Command, Reading, Verb
from najimi.nodes.understanding.picking import WhichOption
from najimi.nodes.understanding.question import WhatIsSaid
from najimi.packs.collecting import by_label
from najimi.settings import scratch_folder


def without_a_model(question: Question[Answer]) -> Answer:
    """A reply is the pack's own words, or its instructions to the model. Nothing is remembered."""
    if isinstance(question, WhichAskTheSame):
        return cast(Answer, [])
    if not isinstance(question, HowToReply):
        return cast(Answer, Proposal(reason="No judge was asked.", operations=[]))
    handling = question.state["handling"]
    words = handling and (handling.statement or " ".join(handling.instructions))
    shown = question.state["recalled"]
    return cast(Answer, Prompt([], [], [], shown, words or "(A model would reply here.)"))


class Unasked:
    """An interpreter that asks no model. A message means what `meant` says."""

    at_once = 1
    meant: Verb | None = None

    async def answer(self, question: Question[Answer]) -> Answer:
        if isinstance(question, WhichOption):
            return cast(Answer, by_label(question.choice))
        if not isinstance(question, WhatIsSaid):
            return without_a_model(question)
        meant = [Command(do=self.meant, quote=question.situation.message)] if self.meant else []
        return cast(Answer, Reading(commands=meant))


class Customer:
    """One customer in one thread. Set `at` to move the clock. Each method returns the `Turn`."""

    def __init__(self, assistant: Assistant, user: str) -> None:
        self.assistant, self.user = assistant, user
        self.at: datetime | str | None = None
        self._told = assistant.services.interpreter = Unasked()
        self._sent = 0

    def start(self, workflow: str, /, **details: Any) -> Turn:
        return self._send("", workflow=workflow, details=details)

    def give(self, **details: Any) -> Turn:
        """Answer the open question, or correct a detail."""
        return self._send("", details=details)

    def confirm(self) -> Turn:
        return self._send("Yes", "confirm")

    def decline(self) -> Turn:
        return self._send("No", "decline")

    def call_off(self) -> Turn:
        return self._send("Never mind", "call_off")

    def decide(self, *, approve: bool) -> Turn:
        """As the operator, on the action that waits for one."""
        for action in self.assistant.approvals():
            if action.status == "needs_approval":
                return cast(Turn, self.assistant.decide(action.id, approve))
        raise InputError("No action waits for an operator.")

    def _send(self, text: str, meant: Verb | None = None, **form: Any) -> Turn:
        self._told.meant, self._sent = meant, self._sent + 1
        turn = self.assistant.send(self.user, text, at=self.at, message_id=str(self._sent), **form)
        turn.verdict()
        return turn


@contextmanager
def customer_of(pack: str | Path, user: str = "u_001", **settings: Any) -> Iterator[Customer]:
    """A customer at this pack's desk, in a temporary data folder."""
    # Assistant needs both, and neither decides anything.
    chat, embeddings = FakeListChatModel(responses=[""]), DeterministicFakeEmbedding(size=32)
    quiet: dict[str, Any] = {"consolidate_after": 0, "review_after_minutes": 0}
    with (
        scratch_folder() as folder,
        Assistant.open(folder, chat, embeddings, pack, **quiet | settings) as desk,
    ):
        yield Customer(desk, user)
