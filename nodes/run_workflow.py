"""Run the chosen workflow's tools, conditions and gates. No model takes part in a decision."""

import logging
from dataclasses import asdict
from functools import partial
from typing import Any, cast

from najimi.errors import cause
from najimi.nodes import Services
from najimi.nodes.privacy.carrying_out import carry_out
from najimi.nodes.privacy.requests import ANSWERED_BY_CODE
from najimi.nodes.recall.preferences import reply_language, wants_short_replies
from najimi.nodes.state import NO_TASK, Handling, State, extend_window, is_private, saying
from najimi.nodes.workflow import gated, stuck, tasks
from najimi.nodes.workflow.hand_over import hand_over
from najimi.nodes.workflow.tool_messages import as_messages
from najimi.packs import engine
from najimi.packs.engine import Progress
from najimi.packs.tools import ToolContext
from najimi.packs.workflow import Workflow
from najimi.stores.layers.short_term import Task
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action

log = logging.getLogger(__name__)


def run_workflow(state: State, services: Services) -> State:
    if state["request"] in ANSWERED_BY_CODE:
        return carry_out(state, services)
    if action := gated.answered(state, services):
        return _carry_on(state, services, action)
    if state["rival"]:
        return tasks.ask_which(state, services)
    if state["workflow"] is None:
        return {}
    return _run(state, services, *tasks.open_task(state, services), None)


def _carry_on(state: State, services: Services, action: Action) -> State:
    task = cast(Task, action.case or NO_TASK)
    workflow = tasks.workflow_of(action, services)
    if action.status == "approved" and workflow:
        update = _run(state, services, workflow, task, action)
        # Still `approved` means that the task no longer leads to this very action.
        actions.move(services.store.ledger, action, "dropped")
        return update
    if action.status == "approved":
        action = actions.move(services.store.ledger, action, "dropped") or action
    waits = action.status in ("asked", "needs_approval")
    handling = saying(gated.words_for(action, state), None if waits else action.status)
    handling["version"] = workflow.version if workflow else None
    left = task | {"action": action.id} if waits else tasks.finished(task, services)
    return tasks.take_up(state, left) | {
        "workflow": task["workflow"],
        "handling": handling,
        "action": action,
    }


def _run(
    state: State, services: Services, workflow: Workflow, task: Task, passed: Action | None
) -> State:
    context = gated.tool_context(state, services)
    progress = engine.run(
        services.pack,
        workflow,
        message=state["incoming"]["text"],
        position=tasks.position_of(task),
        language=reply_language(state),
        context=context,
        perform=partial(gated.perform, services, context, passed),
    )
    misses = stuck.count_misses(task, progress)
    if stuck.has_moved_on(state, services, misses):
        return {"workflow": None}  # The task stays open, so that a late answer still counts.
    task = cast(Task, {**asdict(progress.position), "workflow": task["workflow"], "misses": misses})
    task["definition"] = workflow.definition
    update = tasks.take_up(state, tasks.finished(task, services) if progress.outcome else task)
    statement = (wants_short_replies(state) and progress.brief) or progress.statement
    if offer := stuck.offer_of_a_person(state, services.pack, misses):
        statement = f"{statement}\n\n{offer}"
    elif progress.proposed:
        statement, waiting = gated.at_the_gate(state, services, progress.proposed, task)
        update |= waiting
    elif progress.hand_over:
        statement, handed = _hand_over(state, services, progress, context)
        # A task that the customer was stuck in is now the colleague's.
        parked = [
            it for it in update.get("parked", state.get("parked", [])) if not it.get("misses")
        ]
        update |= handed | {"parked": parked}
    elif passed and (after := gated.waiting_action(state, services, passed.id)):
        update["action"] = after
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
    return update | extend_window(state, as_messages(progress.calls), services.settings.window)


def _hand_over(
    state: State, services: Services, progress: Progress, context: ToolContext
) -> tuple[Any, State]:
    assert progress.hand_over
    if is_private(state):
        return gated.OFF_THE_RECORD[reply_language(state)], {}
    action = hand_over(state, services, progress.hand_over.hand_over)
    is_new = action.message_id == state["message_id"]
    if (via := progress.hand_over.via) and is_new and not services.sandboxed:
        try:
            services.pack.tools[via]({"brief": action.description}, context)
        except Exception as error:
            log.error("The hand-over is queued, but %s failed: %s", via, cause(error))
    return progress.statement, {"action": action}
