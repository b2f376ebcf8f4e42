"""Real conversations with companies' support, in public tweets."""

from itertools import takewhile
from pathlib import Path

from pydantic import BaseModel

from najimi.evals.quality.conversations.sampling import Part, part_of
from najimi.evals.quality.conversations.sets.files import find, read_json_lines
from najimi.evals.quality.conversations.sets.messages import PastMessage


class Conversation(BaseModel):
    id: str
    messages: list[PastMessage]

    @property
    def problem(self) -> str:
        """What the customer wrote before support first answered."""
        return "\n".join(
            it.content for it in takewhile(lambda it: it.role == "user", self.messages)
        )

    @property
    def answer(self) -> PastMessage:
        return self.messages[-1]


def conversations(data: Path, part: Part) -> list[Conversation]:
    """Those that the customer opens and support ends."""
    paths = find(data, "support-tweets/*.jsonl*")
    every = (it for path in paths for it in read_json_lines(path, Conversation))
    return [
        it
        for it in every
        if part_of(it.id) == part and it.problem and it.answer.role == "assistant"
    ]
