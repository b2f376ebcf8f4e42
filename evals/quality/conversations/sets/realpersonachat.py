"""Real Japanese small talk between two people."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from najimi.evals.quality.conversations.sampling import Part, part_of
from najimi.evals.quality.conversations.sets.files import find, read_json_lines
from najimi.evals.quality.conversations.sets.messages import PastMessage

JAPAN = ZoneInfo("Asia/Tokyo")


class Message(BaseModel):
    speaker: str
    content: str
    at: datetime | Literal["NaT"]
    """A few messages have no time, and are left out."""


class Dialogue(BaseModel):
    id: int
    messages: list[Message]


@dataclass(frozen=True)
class Chat:
    """A dialogue with one of its speakers as the customer."""

    id: str
    speaker: str
    messages: list[PastMessage]


def chats(data: Path, part: Part) -> list[Chat]:
    """Split by speaker. A dialogue across the parts is left out, as it would be seen in both."""
    found: list[Chat] = []
    for path in find(data, "realpersonachat/*.jsonl*"):
        for dialogue in read_json_lines(path, Dialogue):
            speakers = sorted({it.speaker for it in dialogue.messages})
            if all(part_of(it) == part for it in speakers):
                found += (_chat(dialogue, it) for it in speakers)
    return found


def _chat(dialogue: Dialogue, customer: str) -> Chat:
    messages = [
        PastMessage(
            id=f"chat{dialogue.id}-{number}",
            role="user" if it.speaker == customer else "assistant",
            content=it.content,
            at=it.at.replace(tzinfo=JAPAN),
            thread=f"chat{dialogue.id}",
        )
        for number, it in enumerate(dialogue.messages)
        if isinstance(it.at, datetime)
    ]
    return Chat(f"chat{dialogue.id}-{customer}", customer, messages)
