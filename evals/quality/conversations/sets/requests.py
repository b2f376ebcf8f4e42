"""Single requests: NatCS's to an insurer, and CLINC's that no desk serves."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from najimi.evals.quality.conversations.sampling import Part, part_of
from najimi.evals.quality.conversations.sets.files import find, read_json_lines, read_text
from najimi.text.folding import fold


@dataclass(frozen=True)
class Request:
    id: str
    text: str
    intent: str | None

    @property
    def part(self) -> Part:
        """By its words, so that a request written twice is not in both parts."""
        return part_of(fold(self.text))


class Row(BaseModel):
    utterance_id: str
    utterance: str
    intent: str


def served(data: Path) -> list[Request]:
    (path,) = find(data, "requests/natcs-insurance.jsonl")
    return [Request(it.utterance_id, it.utterance, it.intent) for it in read_json_lines(path, Row)]


def out_of_scope(data: Path) -> list[Request]:
    (path,) = find(data, "requests/out-of-scope.txt")
    lines = enumerate(read_text(path).splitlines(), 1)
    return [Request(f"out-of-scope-{number}", text, None) for number, text in lines if text.strip()]
