"""Answer mode: the assistant answers from its memory, and another model grades the answer."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from najimi.assistant import Assistant
from najimi.evals.benchmarks.datasets import History, Question
from najimi.evals.harness.understanding import leave_out_the_judge
from najimi.models.chat import Chat
from najimi.models.prompts import as_data
from najimi.settings import scratch_folder

DESK = Path(__file__).with_name("data") / "plain_desk"
GRADER = """\
Does `answer` give the same information as `reference` on `question`? Wording, extra detail and \
the format of a date do not matter. Reply with one word, yes or no."""


@dataclass(frozen=True)
class Answering:
    open_assistant: Callable[[str], Assistant]
    grader: Chat

    def __str__(self) -> str:
        return f"Answered by the assistant, and graded by {self.grader.name}."

    def answer(
        self, folder: str, user: str, history: History, question: Question
    ) -> tuple[str, bool]:
        """The reply, and whether it is right.

        Each question gets a copy of the closed data folder, so that none sees or waits for another.
        """
        last = max((it["at"] for it in history.messages if "at" in it), default=None)
        at = question.at or (last and last + timedelta(days=1))
        with scratch_folder() as copy:
            shutil.copytree(folder, copy, dirs_exist_ok=True)
            with self.open_assistant(copy) as assistant:
                leave_out_the_judge(assistant)
                turn = assistant.send(user, question.text, "question", at, message_id="question")
        asked = as_data(
            GRADER, question=question.text, reference=question.answer, answer=turn.reply
        )
        grade = "".join(self.grader.stream(asked))
        return turn.reply, bool(re.match(r"\W*yes", grade, re.IGNORECASE))
