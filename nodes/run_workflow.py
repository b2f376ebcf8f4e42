"""Run the chosen workflow's tools, conditions and gates. No model takes part in a decision."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, cast

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

from najimi.nodes.desk import Desk
from najimi.nodes.privacy.carrying_out import carry_out
from najimi.nodes.privacy.requests import ANSWERED_BY_CODE
from najimi.nodes.reply.prompt import reply_language, wants_short_replies
from najimi.nodes.state import NO_TASK, Handling, Json, State, extend_window, is_private, saying
from najimi.nodes.workflow import gated, stuck, tasks
from najimi.nodes.workflow.hand_over import hand_over
from najimi.packs import engine
from najimi.packs.engine import Progress
from najimi.packs.tools import ToolCall, ToolContext
from najimi.packs.workflow import Workflow
from najimi.stores.layers.short_term import Task
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action
from najimi.stores.records import new_id
from najimi.text.secrets import mask

log = logging.getLogger(__name__)


def run_workflow(state: State, desk: Desk) -> Json:
    if state["request"] in ANSWERED_BY_CODE:
        return carry_out(state, desk)
    if action := gated.answered(state, desk):
        return _carry_on(state, desk, action)
    if state["rival"]:
        return tasks.ask_which(state, desk)
    if state["workflow"] is None:
        return {}
    return _run(state, desk, *tasks.open_case(state, desk), None)


def at_the_gate(state: State, desk: Desk, progress: Progress, task: Task) -> tuple[str, Json]:
    """What to say of a proposed action, and the update that makes the run wait for it."""
    assert progress.proposed
    if is_private(state):
        return gated.OFF_THE_RECORD[reply_language(state)], {"task": None}
    action = gated.ask(state, desk, progress.proposed, task)
    waiting = {"task": {**task, "action": action.id}, "action": action.model_dump(mode="json")}
    return gated.words_for(action, state), waiting


def _carry_on(state: State, desk: Desk, action: Action) -> Json:
    task: Any = action.case or NO_TASK
    workflow = tasks.workflow_of(action, desk)
    if action.status == "approved" and workflow:
        update = _run(state, desk, workflow, task, action)
        # Still `approved` means that the case no longer leads to this very action.
        actions.move(desk.store.ledger, action, "dropped")
        return update
    if action.status == "approved":
        action = actions.move(desk.store.ledger, action, "dropped") or action
    waits = action.status in ("asked", "needs_approval")
    handling = saying(gated.words_for(action, state), None if waits else action.status)
    handling["version"] = workflow.version if workflow else None
    left = task | {"action": action.id} if waits else tasks.finished(task, desk)
    return tasks.take_up(state, left) | {
        "workflow": task["workflow"],
        "handling": handling,
        "action": action.model_dump(mode="json"),
    }


def _run(state: State, desk: Desk, workflow: Workflow, task: Task, passed: Action | None) -> Json:
    context = gated.tool_context(state, desk)
    progress = engine.run(
        desk.pack,
        workflow,
        message=state["incoming"]["text"],
        case=tasks.case_of(task),
        language=reply_language(state),
        context=context,
        perform=partial(gated.perform, desk, context, passed),
    )
    misses = stuck.count_misses(task, progress)
    if stuck.has_moved_on(state, desk, misses):
        return {"workflow": None}  # The case stays open, so that a late answer still counts.
    task = cast(Task, {**asdict(progress.case), "workflow": task["workflow"], "misses": misses})
    task["definition"] = workflow.definition
    update = tasks.take_up(state, tasks.finished(task, desk) if progress.outcome else task)
    statement = (wants_short_replies(state) and progress.brief) or progress.statement
    if offer := stuck.offer_of_a_person(state, desk.pack, misses):
        statement = f"{statement}\n\n{offer}"
    elif progress.proposed:
        statement, waiting = at_the_gate(state, desk, progress, task)
        update |= waiting
    elif progress.hand_over:
        statement, handed = _hand_over(state, desk, progress, context)
        # A case that the customer was stuck in is now the colleague's.
        parked = [
            it for it in update.get("parked", state.get("parked", [])) if not it.get("misses")
        ]
        update |= handed | {"parked": parked}
    elif passed and (after := gated.waiting_action(state, desk, passed.id)):
        update["action"] = after.model_dump(mode="json")
    handling = Handling(
        instructions=list(progress.instructions),
        statement=" ".join(filter(None, [*progress.done, statement])) or None,
        outcome=progress.outcome,
        grounds=list(progress.grounds),
        version=workflow.version,
        # What was done, or is about to be, is said by code alone.
        verbatim=bool(passed or progress.proposed or progress.hand_over or offer),
    )
    update |= {"workflow": task["workflow"], "handling": handling, "session": context.session}
    return update | extend_window(state, as_messages(progress.calls), desk.settings.window)


def _hand_over(
    state: State, desk: Desk, progress: Progress, context: ToolContext
) -> tuple[Any, Json]:
    assert progress.hand_over
    if is_private(state):
        return gated.OFF_THE_RECORD[reply_language(state)], {}
    action = hand_over(state, desk, progress.hand_over.hand_over)
    is_new = action.message_id == state["message_id"]
    if (via := progress.hand_over.via) and is_new and not desk.sandboxed:
        try:
            desk.pack.tools[via]({"brief": action.description}, context)
        except Exception as error:
            log.error("The hand-over is queued, but %s failed: %s", via, engine.cause(error))
    return progress.statement, {"action": action.model_dump(mode="json")}


def as_messages(calls: Sequence[ToolCall]) -> list[AnyMessage]:
    if not calls:
        return []
    by_id = {new_id(): call for call in calls}
    requests = [{"id": key, "name": call.name, "args": call.args} for key, call in by_id.items()]
    results = (as_result(key, call.name, call.result) for key, call in by_id.items())
    return [AIMessage("", tool_calls=requests, id=new_id()), *results]


def as_result(call_id: str, name: str, result: object) -> ToolMessage:
    text = mask(json.dumps(result, ensure_ascii=False))
    return ToolMessage(text, tool_call_id=call_id, name=name, id=new_id())
