"""What operators write for each other. It never reaches a customer, nor a reply's prompt."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, Reader, batches
from najimi.stores.records import Frozen, Hit, Message, now


class Note(Frozen):
    id: str
    thread: str | None = None
    author: str | None = None
    text: str
    at: datetime
    learned_at: datetime = Field(default_factory=now)

    @classmethod
    def of(cls, message: Message) -> "Note":
        said = message.model_dump(include={"thread", "text", "at", "learned_at"})
        return cls(id=message.source_id, author=message.speaker, **said)

    def as_hit(self) -> Hit:
        return Hit(id=self.id, text=self.text, layer="note", score=1, at=self.at)


def find(reader: Reader, **equal: object) -> list[Note]:
    found = map(Note.model_validate, reader.rows(tables.notes, **equal))
    return sorted(found, key=lambda it: (it.at, it.learned_at))


def add(edit: Edit, notes: Sequence[Note]) -> list[Note]:
    """Returns those whose ids were new."""
    fresh = {it.id: it for it in notes}
    for ids in batches([*fresh]):
        for row in edit.rows(tables.notes, tables.notes.c.id.in_(ids)):
            del fresh[row["id"]]
    for note in fresh.values():
        edit.insert(tables.notes, **dict(note))
    return [*fresh.values()]


def remove(edit: Edit, notes: Sequence[Note]) -> None:
    for ids in batches([it.id for it in notes]):
        edit.delete(tables.notes, tables.notes.c.id.in_(ids))
