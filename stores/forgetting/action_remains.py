"""What a purge leaves of an action or a hand-over. The record that an action ran always stays."""

from najimi.stores.forgetting.purged_words import REMOVED
from najimi.stores.forgetting.traces import Traces
from najimi.stores.queues.actions import Action

NOT_RUN_YET = ("asked", "needs_approval", "approved")


def left_of(action: Action, traces: Traces) -> Action | None:
    if action.tool is None:
        return _left_of_hand_over(action, traces)
    worded = [action.description, action.done, action.note]
    if not (
        action.message_id in traces.message_ids
        or traces.has_a_value_in([action.arguments, action.plan, worded])
        or traces.reaches_task(action.task)
    ):
        return action
    task = action.task
    is_lent = task and not traces.message_ids.isdisjoint(task.lenders)
    borrowed = [task.details.get(name) for name in task.borrowed] if task and is_lent else None
    strike = traces.striker([action.arguments, task and task.details], borrowed)
    left = action.replace(
        description=strike(action.description),
        arguments=strike(action.arguments),
        plan=strike(action.plan),
        done=strike(action.done),
        note=strike(action.note),
        task=None,
    )
    if action.status not in NOT_RUN_YET:
        return left
    # It still waits for its operator, unless it needs what is purged or its request is purged.
    is_intact = (left.arguments, left.plan) == (action.arguments, action.plan)
    sources = task.sources if task else []
    is_withdrawn = not traces.chosen_ids.isdisjoint([action.message_id, *sources])
    if action.status == "asked" or is_withdrawn or not is_intact:
        return None
    struck = task and task.replace(
        details=strike(task.details), scope=strike(task.scope), request=REMOVED
    )
    return left.replace(task=struck)


def _left_of_hand_over(ticket: Action, traces: Traces) -> Action | None:
    """A customer who waits for a person keeps their place."""
    is_linked = any(key in traces.message_ids or key in traces.fact_ids for key in ticket.quoted)
    # A brief from version 0.1 does not name the facts that were added directly.
    if not (is_linked or traces.words.whole_in(ticket.description)):
        return ticket
    waits = ticket.status == "handed_over"
    return ticket.replace(description=REMOVED, quoted=[]) if waits else None
