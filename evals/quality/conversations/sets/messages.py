"""A message of a past conversation, with the fields that `Memory.ingest` takes."""

from dataclasses import dataclass
from typing import Literal

from pydantic import AwareDatetime


@dataclass(frozen=True)
class PastMessage:
    id: str
    role: Literal["user", "assistant"]
    content: str
    at: AwareDatetime
    thread: str
