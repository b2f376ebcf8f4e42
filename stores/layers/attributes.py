"""Keeping facts in step with another system's table, such as a CRM's.

A cell is compared with what the table said last, and not with what is true now. So a table that
still has an old address does not undo the move that the customer told us of.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from najimi.stores.db.ledger import Edit, Reader, value_key
from najimi.stores.layers import profile
from najimi.stores.layers.slots import name_in_use
from najimi.stores.records import Fact, Source, new_id

_FROM_A_TABLE = "attribute:"


class Cell(NamedTuple):
    slot: str
    fact: Fact | None
    """None for an empty cell."""


class Changes(NamedTuple):
    new: list[Fact]
    ended: list[Fact]
    """Values that the table has dropped, and that no new value replaces by itself."""
    unchanged: int


def source_id() -> str:
    return _FROM_A_TABLE + new_id()


def compare(reader: Reader, cells: Sequence[Cell], at: datetime) -> Changes:
    """What a row that was current `at` that time changes. An older one changes nothing."""
    in_use, last_words = profile.slots_in_use(reader), _last_words(reader)
    new, ended, unchanged = [], [], 0
    for slot, fact in cells:
        last, held = last_words.get(name_in_use(slot, in_use), (None, None))
        given = held if last and last.kind == "states" else None
        is_the_same = fact and last and given and value_key(last.quote) == value_key(fact.value)
        if is_the_same or (last and last.effective_at > at):
            unchanged += fact is not None
            continue
        if given and (fact is None or given.many) and _rests_on_the_table(given):
            ended.append(given)
        if fact:
            new.append(fact)
    return Changes(new, ended, unchanged)


def end(edit: Edit, facts: Sequence[Fact], at: datetime) -> None:
    for fact in edit.find_all(Fact, "id", [fact.id for fact in facts]):
        profile.end(
            edit, fact, Source(kind="ends", id=source_id(), quote="", at=at, effective_at=at)
        )


def _last_words(reader: Reader) -> dict[str | None, tuple[Source, Fact]]:
    """For each slot, the latest that a table said of it."""
    said = [
        (source, fact)
        for fact in reader.find(Fact)
        for source in fact.sources
        if _is_from_a_table(source)
    ]
    # When one value gives way to another, the ending and the statement have one time.
    said.sort(key=lambda pair: (pair[0].effective_at, pair[1].valid_to is None, pair[0].learned_at))
    return {fact.slot: (source, fact) for source, fact in said}


def _is_from_a_table(source: Source) -> bool:
    return (source.id or "").startswith(_FROM_A_TABLE)


def _rests_on_the_table(fact: Fact) -> bool:
    """It is still true, and neither the customer nor an operator has said it too."""
    return fact.valid_to is None and all(map(_is_from_a_table, fact.sources))
