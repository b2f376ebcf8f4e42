"""Answer mode: one model answers from what search found, and another grades the answer."""

import re
from dataclasses import dataclass

from najimi.evals.benchmarks.datasets import Question
from najimi.memory import Memory
from najimi.models.chat import Chat
from najimi.models.prompts import as_data
from najimi.nodes.recall.notes import excerpt
from najimi.text.length import count_tokens

READER = """\
Answer `question` from `memories`, in a few words. Each memory starts with the day it was said: \
turn words like "yesterday" into dates from that day. Where memories disagree, the latest holds."""
GRADER = """\
Does `answer` give the same information as `reference` on `question`? Wording, extra detail and \
the format of a date do not matter. Reply with one word, yes or no."""

HITS = 30
TOKENS, TOKENS_FOR_A_SMALL_MODEL = 8000, 800


@dataclass(frozen=True)
class Answering:
    reader: Chat
    grader: Chat

    def __str__(self) -> str:
        return f"Answered by {self.reader.name}, and graded by {self.grader.name}."

    def is_right(self, memory: Memory, user: str, question: Question) -> bool:
        room, lines = TOKENS_FOR_A_SMALL_MODEL if self.reader.is_local else TOKENS, []
        for hit in memory.search(user, question.text, HITS, at=question.at):
            text = excerpt(hit.text, question.text, max(room // 6, 100))
            if (room := room - count_tokens(text) - 10) >= 0:
                lines.append(f"{hit.at:%Y-%m-%d} {hit.speaker or ''}: {text}")
        today = {"today": f"{question.at:%Y-%m-%d}"} if question.at else {}
        asked = as_data(READER, memories=sorted(lines), **today, question=question.text)
        answer = "".join(self.reader.stream(asked))
        graded = as_data(GRADER, question=question.text, reference=question.answer, answer=answer)
        return bool(re.match(r"\W*yes", "".join(self.grader.stream(graded)), re.IGNORECASE))
