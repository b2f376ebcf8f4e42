"""Puts a question to the assistant, with its conversation's earlier turns in the thread."""

from datetime import UTC, datetime, timedelta
from typing import cast

from pydantic import BaseModel

from najimi.assistant import Assistant
from najimi.errors import ModelError
from najimi.evals.articles.mtrag import Question
from najimi.evals.harness.understanding import only_answer
from najimi.models.interpreter import Answer, Interpreter
from najimi.models.interpreter import Question as ModelQuestion
from najimi.nodes.understanding.commands import Command, Reading
from najimi.nodes.understanding.question import WhatIsSaid
from najimi.packs.knowledge.library import file_of
from najimi.stores import gaps
from najimi.text.sentences import question_in
from najimi.text.sources import without_sources

START = datetime(2026, 6, 1, 9, tzinfo=UTC)
"""Times and ids are fixed, so that a second run makes the same requests."""
THREAD = "help"


class Outcome(BaseModel):
    files: list[str]
    """The article of each passage that reached the reply's prompt."""
    passages: list[str]
    reply: str
    cites: bool
    does_not_know: bool
    """All or part of the question got "I don't know"."""
    in_gaps: bool

    @property
    def refuses(self) -> bool:
        return self.does_not_know and not self.cites

    @property
    def asks_back(self) -> bool:
        return not (self.cites or self.does_not_know) and question_in(self.reply) is not None


class _TakingAllAsQuestions:
    """Reads every message as a question in its own words, so that the search gets no help."""

    def __init__(self, real: Interpreter) -> None:
        self._real, self.at_once = real, real.at_once

    async def answer(self, question: ModelQuestion[Answer]) -> Answer:
        if isinstance(question, WhatIsSaid):
            asked = Command(do="ask", quote=question.situation.message)
            return cast(Answer, Reading(commands=[asked]))
        return await self._real.answer(question)


def prepare(assistant: Assistant, *, model_reads: bool) -> None:
    services = assistant.services
    if not model_reads:
        services.interpreter = _TakingAllAsQuestions(services.interpreter)
    only_answer(assistant)
    if not services.library.index_everything():
        raise ModelError("Not all the articles could be embedded, so nothing was measured.")


def play(assistant: Assistant, question: Question) -> Outcome:
    user = question.id
    if question.earlier:
        _replay_earlier(assistant, question)
    at = START + timedelta(minutes=len(question.earlier))
    turn = assistant.send(user, question.text, THREAD, at, message_id="question")
    shown = [hit for hit in turn.recalled if hit.layer == "knowledge"]
    # `assistant.gaps()` gives the same, after it has had the model group the questions.
    listed = gaps.listed(assistant.services.store.ledger) if turn.step["unanswered"] else []
    return Outcome(
        files=[file_of(hit) for hit in shown],
        passages=[hit.text for hit in shown],
        reply=without_sources(turn.reply),
        cites=bool(turn.sources),
        does_not_know=bool(turn.step["unanswered"]),
        in_gaps=any(asked.customer == user for gap in listed for asked in gap.asked),
    )


def _replay_earlier(assistant: Assistant, question: Question) -> None:
    """An operator says the desk's lines, so no model is asked."""
    user = question.id
    assistant.take_over(user, THREAD, "desk")
    for number, line in enumerate(question.earlier):
        at, key = START + timedelta(minutes=number), f"earlier-{number}"
        if line.role == "assistant":
            assistant.reply(user, THREAD, line.content, "desk", at=at, message_id=key)
        else:
            # The plain `send`, since the harness's would count this among the model's turns.
            Assistant.send(assistant, user, line.content, THREAD, at, message_id=key).verdict()
    assistant.hand_back(user, THREAD)
