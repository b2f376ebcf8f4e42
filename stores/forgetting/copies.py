"""What a purge reaches beyond the records: threads, actions, verdicts and lessons."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, Reader
from najimi.stores.forgetting.purged_words import REMOVED
from najimi.stores.forgetting.traces import Traces, values_in
from najimi.stores.layers import short_term
from najimi.stores.layers.lessons import Lesson
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action
from najimi.stores.records import Episode


def without(values: Mapping[str, Any], traces: Traces) -> dict[str, Any]:
    """A thread's values without the turns, summary lines and task that a purge reaches."""

    def is_trace(message_id: str | None, text: str) -> bool:
        return message_id in traces.message_ids or traces.words.unmistakable_in(text)

    def is_clean(turn: Sequence[Any]) -> bool:
        # The ledger has no links for a private turn, nor for a tool's call and result.
        is_private = short_term.is_private(turn[0])
        unlinked = [it.text for it in turn if is_private or it.type == "tool"]
        calls = [call["args"] for it in turn for call in getattr(it, "tool_calls", ())]
        if traces.has_a_value_in(calls) or any(map(traces.words.whole_in, unlinked)):
            return False
        return not any(is_trace(it.id, it.text) for it in turn)

    left = dict(values)
    if "messages" in left:
        window = short_term.turns(left["messages"])
        left["messages"] = [it for turn in window if is_clean(turn) for it in turn]
    if "summary" in left:
        left["summary"] = [it for it in left["summary"] if not is_trace(*it.values())]
    if traces.reaches_task(left.get("task")):
        left["task"] = None
    if "parked" in left:
        left["parked"] = [task for task in left["parked"] if not traces.reaches_task(task)]
    if traces.has_a_value_in(left.get("session")):
        left["session"] = {}
    return left


def actions_reached(reader: Reader, traces: Traces) -> list[tuple[Action, Action | None]]:
    """Each with what is left of it. A customer who waits for a person keeps their place."""
    changes = ((it, _left_of(it, traces)) for it in actions.find(reader))
    return [(action, left) for action, left in changes if left != action]


def _left_of(action: Action, traces: Traces) -> Action | None:
    worded = [action.description, action.done, action.note]
    if action.tool is None:
        quotes_it = any(it in traces.message_ids or it in traces.fact_ids for it in action.quoted)
        # A brief from version 0.1 does not name the facts that were added directly.
        if not (quotes_it or traces.words.whole_in(action.description)):
            return action
        waits = action.status == "handed_over"
        return action.replace(description=REMOVED, quoted=[]) if waits else None
    is_reached = (
        action.message_id in traces.message_ids
        or traces.has_a_value_in([action.arguments, action.plan, worded])
        or traces.reaches_task(action.case)
    )
    if is_reached and action.status == "running":
        # It may have gone through, so a person must still check before its like can run.
        blank: dict[str, Any] = dict.fromkeys(("plan", "case", "done", "note"))
        return action.replace(description=REMOVED, arguments={}, **blank)
    return None if is_reached else action


def clean_verdicts(edit: Edit, traces: Traces) -> None:
    for row in edit.rows(tables.verdicts):
        key = {"message_id": row["message_id"]}
        if row["message_id"] in traces.message_ids:
            edit.delete(tables.verdicts, **key)
            continue
        # Both were written with the purged fact in view.
        blank: dict[str, object] = {
            column: empty
            for column, empty in (("reason", ""), ("asked", None))
            if traces.words.used_in(row[column] or "", shared_words=2)
        }
        changes = [
            it
            for it in row["changes"]
            if it["fact_id"] not in traces.fact_ids
            and not traces.words.has_a_contact("\n".join(values_in(it)))
        ]
        if changes != row["changes"]:
            blank["changes"] = changes
        if row["episode"] and traces.reaches_episode(Episode(**row["episode"])):
            blank["episode"] = None
        if blank:
            edit.set(tables.verdicts, dict(key), **blank)


def lessons_reached(reader: Reader, traces: Traces, *, everything: bool) -> list[str]:
    def is_reached(lesson: Lesson) -> bool:
        said = lesson.sources.get(reader.customer)
        if said is None:
            return False
        text = json.dumps([lesson.title, lesson.description, lesson.content], ensure_ascii=False)
        is_linked = not traces.message_ids.isdisjoint(said)
        return everything or is_linked or traces.words.unmistakable_in(text)

    rows = reader.connection.execute(tables.lessons.select())
    return [row.id for row in rows if is_reached(Lesson(**row.data))]
