"""What a purge reaches beyond the records: threads and lessons."""

import json
from collections.abc import Mapping
from typing import Any

from najimi.stores.db import tables
from najimi.stores.db.ledger import Reader
from najimi.stores.forgetting.purge_scope import Traces, words_in
from najimi.stores.layers.lessons import Lesson
from najimi.stores.layers.short_term import turns


def without(values: Mapping[str, Any], traces: Traces) -> dict[str, Any]:
    """A thread's values without the turns, summary lines and task that a purge reaches."""

    def is_trace(message_id: str | None, *parts: object) -> bool:
        return message_id in traces.message_ids or traces.values.found_in(" ".join(map(str, parts)))

    def is_clean(turn: list[Any]) -> bool:
        return not any(is_trace(it.id, it.text, getattr(it, "tool_calls", "")) for it in turn)

    left = dict(values)
    if "messages" in left:
        left["messages"] = [it for turn in turns(left["messages"]) if is_clean(turn) for it in turn]
        left["summary"] = [it for it in left.get("summary", []) if not is_trace(*it.values())]
    if traces.reaches(left.get("task")):
        left["task"] = None
    if "parked" in left:
        left["parked"] = [task for task in left["parked"] if not traces.reaches(task)]
    if is_trace(None, words_in(left.get("session"))):
        left["session"] = {}
    return left


def lessons_reached(reader: Reader, traces: Traces, *, everything: bool) -> list[str]:
    def is_reached(lesson: Lesson) -> bool:
        said = lesson.sources.get(reader.customer)
        if said is None:
            return False
        words = json.dumps([lesson.title, lesson.description, lesson.content], ensure_ascii=False)
        return (
            everything or not traces.message_ids.isdisjoint(said) or traces.values.found_in(words)
        )

    rows = reader.connection.execute(tables.lessons.select())
    return [row.id for row in rows if is_reached(Lesson(**row.data))]
