"""The task in hand: opening it, parking it when the subject changes, and coming back to it."""

import re
from typing import Any

from najimi.nodes import Services
from najimi.nodes.recall.preferences import reply_language
from najimi.nodes.state import NO_TASK, State, saying
from najimi.packs.engine import Position, find_details
from najimi.packs.wording import Wording
from najimi.packs.workflow import Workflow
from najimi.stores.layers.short_term import Task
from najimi.stores.queues.actions import Action
from najimi.text.folding import fold

MOST_PARKED = 3

_WHICH = Wording(
    en="Which of these do you need?\n1. {first}\n2. {second}",
    ja="どちらのご用件でしょうか？\n1. {first}\n2. {second}",
)
_ORDINALS = (
    re.compile(r"^\W*1\W*$|\b(first|former)\b|[1一](つ目|番)|前者|最初"),
    re.compile(r"^\W*2\W*$|\b(second|latter)\b|[2二](つ目|番)|後者"),
)


def is_unfinished(task: Task) -> bool:
    return "definition" in task


def open_task(state: State, services: Services) -> tuple[Workflow, Task]:
    """The chosen workflow's task in progress, with the version it began on, or else a new one."""
    name, in_hand = str(state["workflow"]), state.get("task") or NO_TASK
    for task in (in_hand, *state.get("parked", [])):
        began_with = task["workflow"] == name and services.pack.as_it_was(task.get("definition"))
        # Past an action, the task is about the things that it acted on, and no others.
        named = find_details(services.pack, state["incoming"]["text"])
        is_another = any(task["details"].get(key, it) != it for key, it in named.items())
        if began_with and not (task.get("next_step") and is_another):
            return began_with, task
    request = in_hand.get("request") if "choices" in in_hand else None
    details = finished(in_hand, services)["details"] | find_details(services.pack, request or "")
    task = Task(workflow=name, details=details, waiting_for=None)
    return services.pack.workflows[name], task | {"request": request or state["incoming"]["text"]}


def workflow_of(action: Action, services: Services) -> Workflow | None:
    task = action.case or {}
    return services.pack.as_it_was(task.get("definition"), task.get("scope", ()))


def one_call(tool: str, arguments: dict[str, Any]) -> Task:
    """A task of one step, for an action that the model asked for outside any workflow."""
    step = {"call": tool, "with": {name: f"arguments.{name}" for name in arguments}}
    definition = {"name": tool, "version": "-", "description": tool, "examples": [tool]}
    return Task(
        workflow=None,
        details={},
        waiting_for=None,
        scope={"arguments": arguments},
        definition=definition | {"steps": [step]},
    )


def position_of(task: Task) -> Position:
    return Position(
        details=task["details"],
        request=task.get("request", ""),
        waiting_for=task["waiting_for"],
        next_step=task.get("next_step", 0),
        scope=task.get("scope", {}),
    )


def finished(task: Task, services: Services) -> Task:
    """Ids carry over to the next request. Free answers belong to their own task."""
    patterned = {name for name, detail in services.pack.details.items() if detail.pattern}
    details = {name: value for name, value in task["details"].items() if name in patterned}
    return Task(workflow=task["workflow"], details=details, waiting_for=None)


def take_up(state: State, task: Task) -> State:
    """The update that puts a task in hand, and parks an unfinished one of another workflow."""
    in_hand = state.get("task") or NO_TASK
    elsewhere = state["decided_action"] not in (None, in_hand.get("action"))
    if elsewhere and is_unfinished(in_hand) and not is_unfinished(task):
        return {"task": in_hand}  # An operator's decision on another task leaves this one be.
    others = [
        it for it in (state.get("task"), *state.get("parked", [])) if it and is_unfinished(it)
    ]
    parked = [it for it in others if it["workflow"] not in (None, task["workflow"])]
    return {"task": task, "parked": parked[:MOST_PARKED]}


def ask_which(state: State, services: Services) -> State:
    language, choices = reply_language(state), [str(state["workflow"]), str(state["rival"])]
    first, second = (
        it.title.render({}, language) if it.title else it.description
        for it in map(services.pack.workflows.__getitem__, choices)
    )
    task = finished(state.get("task") or NO_TASK, services) | {"workflow": None}
    task |= {"choices": choices, "request": state["incoming"]["text"]}
    question = _WHICH.render({"first": first, "second": second}, language)
    return take_up(state, task) | {"workflow": None, "handling": saying(question)}


def chosen(task: Task, message: str) -> str | None:
    """The workflow that an answer such as "the second" picks."""
    picked = zip(task.get("choices", ()), _ORDINALS, strict=False)
    return next((name for name, words in picked if words.search(fold(message))), None)
