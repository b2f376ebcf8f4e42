"""Spares a run that measures understanding the time that the reply and the judge would take."""

from najimi.assistant import Assistant
from najimi.models.interpreter import Answer, Interpreter, Question
from najimi.nodes.understanding.reading import WhatIsSaid
from najimi.testing import without_a_model

LEFT_OUT = "The model reads each message, and neither words a reply nor judges."


class _OnlyReading:
    def __init__(self, real: Interpreter) -> None:
        self._real, self.at_once = real, real.at_once

    async def answer(self, question: Question[Answer]) -> Answer:
        is_reading = isinstance(question, WhatIsSaid)
        return await self._real.answer(question) if is_reading else without_a_model(question)


def only_understand(assistant: Assistant) -> None:
    assistant.services.interpreter = _OnlyReading(assistant.services.interpreter)
