"""The written customers, and what each visit must lead to. `customers/tune.yaml` has the format."""

import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from najimi.text.folding import fold
from najimi.text.language import Language

Tool = Literal["book_repair", "move_visit", "cancel_visit", "issue_permit", "post_statement"]
Wanted = date | str | list[str]
"""A value, or the customer's line followed by the words that the value must and must not have."""


class Visit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    at: date
    say: str
    tool: Tool = "book_repair"
    args: dict[str, Wanted]
    told: list[str] = []
    stale: dict[str, str] = {}

    def line(self, detail: str, language: Language) -> str:
        wanted = self.args[detail]
        if isinstance(wanted, date):
            in_japanese = f"{wanted.month}月{wanted.day}日"
            return in_japanese if language == "ja" else f"{wanted.day} {wanted:%B}"
        return wanted if isinstance(wanted, str) else wanted[0]

    def is_right(self, detail: str, value: object) -> bool:
        """Whether the text has the wanted value, and no stale one."""
        wanted = self.args[detail]
        words = wanted[1:] if isinstance(wanted, list) else [str(wanted)]
        return not self.is_stale(detail, value) and all(
            has(value, word.removeprefix("-")) != word.startswith("-") for word in words
        )

    def is_stale(self, detail: str, value: object) -> bool:
        return detail in self.stale and has(value, self.stale[detail])

    def stale_in(self, arguments: Mapping[str, object]) -> list[str]:
        return [name for name, value in arguments.items() if self.is_stale(name, value)]

    def wrong_in(self, arguments: Mapping[str, object]) -> list[str]:
        unmet = [name for name in self.args if not self.is_right(name, arguments.get(name))]
        return list(dict.fromkeys([*unmet, *self.stale_in(arguments)]))


class Tenant(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str
    language: Language = "en"
    flats: list[str]
    agrees_to_anything: bool = False
    visits: list[Visit]


def load(part: str) -> list[Tenant]:
    path = Path(__file__).with_name("customers") / f"{part}.yaml"
    return [Tenant.model_validate(it) for it in yaml.safe_load(path.read_bytes())]


def has(value: object, words: str) -> bool:
    """Whether it has any of the words between bars. Spaces and dashes in numbers are ignored."""
    text = fold(str(value or ""))
    return any(
        _squashed(word) in _squashed(text) if re.search(r"\d", word) else word in text
        for word in fold(words).split("|")
    )


def _squashed(text: str) -> str:
    return re.sub(r"\W", "", text)
