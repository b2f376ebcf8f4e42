"""Making a task, finishing it, and letting it lapse."""

from datetime import datetime, timedelta
from typing import Any

from najimi.nodes import Services
from najimi.nodes.state import State, sent_at
from najimi.packs.pack import Pack
from najimi.packs.values import to_stored
from najimi.packs.workflow import GATED
from najimi.stores.records import Message
from najimi.stores.tasks import Choosing, Finished, Ready, Task, UnderWay

LAPSES_AFTER = timedelta(days=7)


def one_call(tool: str, arguments: dict[str, Any]) -> Ready:
    """A task of one step, for an action that the model asked for outside any workflow."""
    step = {"call": tool, "with": {name: f"arguments.{name}" for name in arguments}}
    definition = {"name": tool, "version": "-", "description": tool, "examples": [tool]}
    return Ready(
        workflow=None,
        scope={"arguments": to_stored(arguments)},
        definition=definition | {"steps": [step], GATED: [tool]},
    )


def finished(task: Task, pack: Pack) -> Finished:
    """Ids carry over to the next request. Other details belong to their own task."""
    workflow = pack.workflow(task.workflow)
    picked = {name for name, step in workflow.collects.items() if step.among} if workflow else ()
    ids = {name for name, detail in pack.details.items() if detail.pattern and name not in picked}
    details = {name: value for name, value in task.details.items() if name in ids}
    return Finished(workflow=task.workflow, details=details)


def without_the_stale(state: State, services: Services) -> State:
    """The update that drops the tasks which nobody has touched for a week."""

    def is_stale(task: UnderWay | Choosing) -> bool:
        return sent_at(state) - (task.at or _last_said(state, services)) > LAPSES_AFTER

    update = State(parked=[task for task in state.get("parked", []) if not is_stale(task)])
    if isinstance(task := state.get("task"), UnderWay | Choosing) and is_stale(task):
        update["task"] = None
    return update


def _last_said(state: State, services: Services) -> datetime:
    """For a task from a release that did not date its tasks."""
    with services.store.ledger.read(state["customer"]) as reader:
        said = reader.find(Message, thread=state["incoming"]["thread"])
    return said[-1].at if said else sent_at(state)
