"""Masking: precision and recall on labelled messages, and false masks in real conversations."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from najimi.evals.harness.results import Cell, Result, Table, share
from najimi.evals.quality.conversations.sampling import Part
from najimi.evals.quality.conversations.sets import realpersonachat, support_tweets
from najimi.evals.quality.conversations.sets.files import read_json_lines
from najimi.text import secrets

LABELLED = Path(__file__).with_name("data")


class Example(BaseModel):
    language: str
    text: str
    secrets: list[str]
    asked: str | None = None

    @property
    def masked(self) -> str:
        return secrets.mask(self.text, self.asked)

    @property
    def hidden(self) -> list[str]:
        """The text that each mask took the place of."""
        kept = "(.+?)".join(map(re.escape, secrets.PLACEHOLDER.split(self.masked)))
        return list(found.groups()) if (found := re.fullmatch(kept, self.text, re.DOTALL)) else []

    @property
    def caught(self) -> list[bool]:
        """A secret counts only if all of it is hidden."""
        return [any(secret in it for it in self.hidden) for secret in self.secrets]

    @property
    def right(self) -> list[bool]:
        return [any(it in secret or secret in it for secret in self.secrets) for it in self.hidden]


def evaluate(part: Part, data: Path | None) -> Result:
    examples = list(read_json_lines(LABELLED / f"masking_{part}.jsonl", Example))
    rows: list[list[Cell]] = []
    for language in ("en", "ja", ""):
        own = [it for it in examples if it.language.startswith(language)]
        right, caught = [f for it in own for f in it.right], [f for it in own for f in it.caught]
        rows.append([language or "all", len(own), len(caught), share(right), share(caught)])
    misses: list[list[Cell]] = [
        [it.asked, it.text, it.masked] for it in examples if not all(it.right + it.caught)
    ]
    real: list[list[Cell]] = []
    for name, texts in _real_messages(data) if data else ():
        changed = [(it, masked) for it in texts if (masked := secrets.mask(it)) != it]
        real.append([name, len(texts), len(changed)])
        misses += ([name, *it] for it in changed)
    return Result(
        name=f"masking-{part}",
        method=f"The {part} part of a model-written, model-labelled set. Real conversations have no"
        " labels, so every message that is changed in them is listed.",
        tables=[
            Table(headings=["Language", "Messages", "Secrets", "Precision", "Recall"], rows=rows),
            Table(headings=["Real conversations", "Messages", "Changed"], rows=real),
        ],
        listings=[Table(title="Every miss", headings=["After", "Text", "Masked"], rows=misses)],
    )


def _real_messages(data: Path) -> Iterator[tuple[str, list[str]]]:
    parts = get_args(Part)
    tweets = (it for part in parts for it in support_tweets.conversations(data, part))
    yield "Support tweets", [message.content for it in tweets for message in it.messages]
    chats = (it for part in parts for it in realpersonachat.chats(data, part))
    yield "RealPersonaChat", list({m.id: m.content for it in chats for m in it.messages}.values())
