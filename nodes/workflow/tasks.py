"""Making a task, finishing it, and letting it lapse."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from najimi.nodes import Services
from najimi.nodes.state import State, sent_at
from najimi.packs.engine import Position
from najimi.packs.pack import Pack
from najimi.packs.values import to_stored
from najimi.packs.workflow import GATED, Workflow
from najimi.stores.layers.short_term import Task, is_unfinished
from najimi.stores.records import Message

LAPSES_AFTER = timedelta(days=7)


def new_task(workflow: Workflow, request: str, details: Mapping[str, Any]) -> Task:
    """It keeps the workflow as it is now, whatever becomes of its file."""
    return Task(
        workflow=workflow.name,
        details=dict(details),
        waiting_for=None,
        request=request,
        definition=workflow.definition,
    )


def one_call(tool: str, arguments: dict[str, Any]) -> Task:
    """A task of one step, for an action that the model asked for outside any workflow."""
    step = {"call": tool, "with": {name: f"arguments.{name}" for name in arguments}}
    definition = {"name": tool, "version": "-", "description": tool, "examples": [tool]}
    return Task(
        workflow=None,
        details={},
        waiting_for=None,
        scope={"arguments": to_stored(arguments)},
        definition=definition | {"steps": [step], GATED: [tool]},
    )


def position_of(task: Task) -> Position:
    return Position(**{name: it for name, it in task.items() if name in Position.__annotations__})  # type: ignore[arg-type]


def finished(task: Task, pack: Pack) -> Task:
    """Ids carry over to the next request. Other details belong to their own task."""
    workflow = pack.workflow(task["workflow"])
    picked = {name for name, step in workflow.collects.items() if step.among} if workflow else ()
    ids = {name for name, detail in pack.details.items() if detail.pattern and name not in picked}
    details = {name: value for name, value in task["details"].items() if name in ids}
    return Task(workflow=task["workflow"], details=details, waiting_for=None)


def without_the_stale(state: State, services: Services) -> State:
    """The update that drops the tasks which nobody has touched for a week."""

    def is_stale(task: Task) -> bool:
        moved = datetime.fromisoformat(task["at"]) if "at" in task else _last_said(state, services)
        return sent_at(state) - moved > LAPSES_AFTER

    update = State(parked=[task for task in state.get("parked", []) if not is_stale(task)])
    if (
        (task := state.get("task"))
        and (is_unfinished(task) or "choices" in task)
        and is_stale(task)
    ):
        update["task"] = None
    return update


def _last_said(state: State, services: Services) -> datetime:
    """For a task from a release that did not date its tasks."""
    with services.store.ledger.read(state["customer"]) as reader:
        said = reader.find(Message, thread=state["incoming"]["thread"])
    return said[-1].at if said else sent_at(state)
