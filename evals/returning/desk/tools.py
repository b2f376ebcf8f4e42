"""A property manager's back end: a JSON file for each tenant, in the pack's data folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from najimi import Refusal
from najimi.packs.tools import ToolContext

_SUNDAY = 6


def list_flats(context: ToolContext) -> list[str]:
    """The flats that the tenant rents."""
    with _record(context) as record:
        return list(record["flats"])


def list_visits(context: ToolContext) -> list[dict[str, str]]:
    """The repair visits still to come, in the order in which they were booked."""
    with _record(context) as record:
        return [
            {"value": key, "label": _label(visit)}
            for key, visit in record["visits"].items()
            if visit["day"] >= context.now.date().isoformat()
        ]


def is_free(day: date, context: ToolContext) -> bool:
    """Whether an engineer can come on that day."""
    return day > context.now.date() and day.weekday() != _SUNDAY


def book_repair(
    flat: str, problem: str, day: date, phone: str, care: str | None, context: ToolContext
) -> dict[str, Any]:
    """Book an engineer's visit."""
    _check_free(day, context)
    with _record(context) as record:
        key = f"R{context.now:%m%d-%H%M}"
        visit = {"flat": flat, "problem": problem, "day": str(day), "phone": phone, "care": care}
        record["visits"][key] = visit
    note = {"en": f"Note for the engineer: {care}. ", "ja": f"担当者への申し送り：{care}。"}
    return {"note": note if care else ""}


def move_visit(visit: str, day: date, context: ToolContext) -> dict[str, str]:
    """Move a booked visit to another day."""
    _check_free(day, context)
    with _record(context) as record:
        label = _label(record["visits"][visit])
        record["visits"][visit]["day"] = str(day)
    return {"label": label}


def cancel_visit(visit: str, context: ToolContext) -> dict[str, str]:
    """Cancel a booked visit."""
    with _record(context) as record:
        return {"label": _label(record["visits"].pop(visit))}


def issue_permit(plate: str, context: ToolContext) -> None:
    """Issue a parking permit for a month from today."""
    with _record(context) as record:
        record["permits"].append({"plate": plate, "from": str(context.now.date())})


def post_statement(address: str, context: ToolContext) -> None:
    """Post the rent statement."""
    with _record(context) as record:
        record["statements"].append({"address": address, "on": str(context.now.date())})


def _check_free(day: date, context: ToolContext) -> None:
    if not is_free(day, context):
        raise Refusal("No engineer is free on that day.", "その日は担当者の空きがありません。")


def _label(visit: dict[str, str]) -> str:
    return f"{visit['day']}, {visit['flat']}, {visit['problem']}"


@contextmanager
def _record(context: ToolContext) -> Iterator[dict[str, Any]]:
    """Changes are saved only while an action runs, so that an action can be its own plan."""
    path = context.folder / f"{context.customer}.json"
    record = {"visits": {}, "permits": [], "statements": []} | json.loads(path.read_bytes())
    yield record
    if context.action_id:
        path.write_text(json.dumps(record), encoding="utf-8")
