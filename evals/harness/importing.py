"""Brings in past conversations as `najimi import` does: the judge reads many messages in a call."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic_core import to_json

from najimi.errors import NajimiError
from najimi.memory import Memory


def import_judged(memory: Memory, user: str, messages: Sequence[Mapping[str, object]]) -> None:
    """A message that the judge fails on stays unjudged, and so counts against the figure."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "messages.jsonl")
        path.write_bytes(b"\n".join(to_json(message) for message in messages))
        report = memory.import_file(path, user)
    if report.bad:
        raise NajimiError(f"A conversation could not be imported: {report.problems[0]}")
