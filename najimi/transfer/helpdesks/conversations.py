"""What the readers of the helpdesks' formats share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from najimi.stores.layers.transcript import derived_id
from najimi.text.folding import fold
from najimi.text.secrets import mask

Json = Mapping[str, Any]
Fields = dict[str, Any]
"""A message under our own field names. One with a `problem` is a bad row."""
Found = Iterator[tuple[str, Callable[[], list[Fields]]]]
"""Each conversation's name, and how to read it, so that a broken one spoils no other."""

_LONGEST_SUBJECT = 1000


@dataclass
class Gathered:
    """What is learned from a file, beside its messages."""

    roles: Mapping[str, str]
    """From `--map role:VALUE=ROLE`, by the folded value."""
    staff: dict[object, str | None] = field(default_factory=dict)
    """The names of those whom the file shows to be support, by id."""
    missing: dict[str, set[object]] = field(default_factory=dict)
    """For each kind of thing that the file lacks, the conversations that lack it."""

    def lacks(self, what: str, conversation: object = None) -> None:
        self.missing.setdefault(what, set()).add(conversation)

    def missing_lines(self) -> list[str]:
        return [
            f"{what}." if None in conversations else f"{what}: {len(conversations)}."
            for what, conversations in self.missing.items()
        ]


def objects(value: object) -> list[Json]:
    listed = value if isinstance(value, list) else [value]
    return [item for item in listed if isinstance(item, Mapping)]


def with_subject(subject: object, rows: Sequence[Fields], **author: object) -> list[Fields]:
    """A message of its own, from whoever opened the thread, unless the opening repeats it."""
    if not (rows and isinstance(subject, str) and subject.strip()):
        return [*rows]
    opening, subject = rows[0] | author, subject[:_LONGEST_SUBJECT]
    if fold(subject).rstrip(".") in fold(str(opening["content"])):
        return [*rows]
    key = derived_id("subject", opening["thread"], opening["role"], mask(subject))
    return [opening | {"id": key, "content": subject}, *rows]
