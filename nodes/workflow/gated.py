"""An action's way through its gate: asked, confirmed, approved if need be, and run at most once.

    asked -> needs_approval, if its gate says so -> approved -> running -> done or failed

Before `approved`, the customer can make it `declined`, an operator `rejected`, and a change of
details `dropped`.
"""

import logging
from dataclasses import replace
from datetime import timedelta

from najimi.errors import cause
from najimi.nodes import Services
from najimi.nodes.recall.preferences import reply_language
from najimi.nodes.state import State, sent_at, was_purged_meanwhile
from najimi.nodes.workflow.memory import memory_of
from najimi.nodes.workflow.team_away import without_when_to_expect
from najimi.packs.engine import UnknownResultError
from najimi.packs.gates import Proposed
from najimi.packs.tools import Refusal, ToolCall, ToolContext, ToolTimeoutError
from najimi.packs.values import as_json
from najimi.stores.db.ledger import Edit
from najimi.stores.forgetting.purged_words import REMOVED
from najimi.stores.layers import short_term
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action, Status
from najimi.stores.tasks import AtGate, Ready
from najimi.text.secrets import mask
from najimi.text.sources import without_sources

log = logging.getLogger(__name__)

ANSWER_WITHIN = timedelta(days=1)
WAITING: tuple[Status, ...] = ("asked", "needs_approval")

# Notes for the operator.
HAD_CHANGED = "It was not run, because it had changed since it was approved as:"
NOT_IN_THE_PACK = "It was not run, because the pack no longer has a tool or a gate that it needs."
CHECK_FAILED = "It was not run, because a step before it failed. The log has the cause."
NO_LONGER_APPLIES = "It was not run, because its workflow no longer leads to it."
TOOL_REFUSED = "Its tool refused, so nothing has changed."
NO_ANSWER = "Its tool gave no answer, and may still be at work."
TOOL_RAISED = "Its tool failed. The log has the cause."

_UNSURE = {
    "en": "I can't tell whether that went through. Our staff will check; please don't repeat it.",
    "ja": "手続きが完了したか確認できませんでした。担当者の確認をお待ちください。",
}
WORDS: dict[Status, dict[str, str]] = {
    "needs_approval": {
        "en": "I have asked our staff, who must approve this. Nothing has changed yet.",
        "ja": "担当者の承認が必要なため、承認を依頼しました。まだ変更は行われていません。",
    },
    "declined": {
        "en": "All right, I have changed nothing.",
        "ja": "承知しました。変更は行いません。",
    },
    "rejected": {
        "en": "Sorry, our staff did not approve that, so nothing has changed.",
        "ja": "申し訳ございません。担当者の承認が得られなかったため、変更は行われていません。",
    },
    "failed": {
        "en": "Sorry, that could not be done, so nothing has changed.",
        "ja": "申し訳ございません。お手続きできなかったため、変更は行われていません。",
    },
    "done": {"en": "That has already been done.", "ja": "そのお手続きは完了しています。"},
    "running": _UNSURE,
}
OFF_THE_RECORD = {
    "en": "A change has to be on record, so I can't make it here. Please start a new chat.",
    "ja": "変更には記録が必要なため、ここでは承れません。新しい会話でお申し付けください。",
}


def tool_context(state: State, services: Services) -> ToolContext:
    options, session = services.settings.pack_options, dict(state.get("session") or {})
    at = state["incoming"].get("policy_at") or sent_at(state)
    folder, timeout = services.pack_folder, services.settings.tool_timeout
    memory = memory_of(state, services)
    return ToolContext(
        state["customer"], at, folder, options, session, timeout=timeout, memory=memory
    )


def find_action(state: State, services: Services, action_id: str) -> Action | None:
    with services.store.ledger.read(state["customer"]) as reader:
        return next(iter(actions.find(reader, id=action_id)), None)


def waiting_action(state: State, services: Services) -> Action | None:
    """The action of the task in hand."""
    task = state.get("task")
    return find_action(state, services, task.action) if isinstance(task, AtGate) else None


def open_question(state: State, services: Services) -> Action | None:
    """The action that a yes or a no would be about. One with an operator can be called off."""
    action = waiting_action(state, services)
    return (
        action if action and (action.status in WAITING or was_just_asked(state, action)) else None
    )


def was_just_asked(state: State, action: Action) -> bool:
    """A yes counts only as the direct answer to the question, and only for a day."""
    if not action.at <= sent_at(state) <= action.at + ANSWER_WITHIN:
        return False
    endings = (
        action.description,
        *(WORDS["needs_approval"].values() if action.needs_operator else ()),
    )
    earlier = list(short_term.turns(state["messages"]))[:-1]
    for turn in reversed(earlier):
        reply = without_sources(turn[-1].text)
        if action.status != "asked":
            reply = without_when_to_expect(reply)
        if turn[-1].type == "ai" and reply.endswith(endings):
            return action.status != "asked" or reply.endswith(action.description)
        # An operator's decision does not come between the two, but their own words do.
        if turn[0].type == "human" or short_term.operator_of(turn):
            return False
    # A small window may have dropped the turn, whose task is still the one in hand.
    return bool(state["summary"]) and state["summary"][-1]["message_id"] == action.message_id


def agree(state: State, services: Services, action: Action) -> Action:
    """The action after the customer's yes. The same one is never with an operator twice."""
    if action.status != "asked":
        return action  # The same yes again, after a crash or from another process.
    with services.store.ledger.edit(action.customer, create=False) as edit:
        twin = _join_twin(edit, action.tool, action.arguments, action.thread)
    passed: Status = "needs_approval" if action.needs_operator else "approved"
    moved = actions.move(services.store.ledger, action, "dropped" if twin else passed)
    return twin or moved or find_action(state, services, action.id) or action


def ask(
    state: State, services: Services, proposed: Proposed, task: Ready, unrun: Action | None = None
) -> Action:
    """Put an action before its gate. `unrun` is the one that passed, and then turned out stale."""
    arguments = as_json(proposed.arguments)
    with services.store.ledger.edit(state["customer"], create=False) as edit:
        if known := _join_twin(edit, proposed.tool, arguments, state["incoming"]["thread"]):
            return known
        action = Action(
            customer=state["customer"],
            thread=state["incoming"]["thread"],
            message_id=state["message_id"],
            at=sent_at(state),
            status="asked",
            description=mask(proposed.question),
            pack=services.pack.name,
            tool=proposed.tool,
            arguments=arguments,
            plan=as_json(proposed.plan),
            needs_operator=proposed.needs_operator,
            task=task,
            done=mask(proposed.done),
            note=f"{HAD_CHANGED} {unrun.description}"
            if unrun and state["decided_action"]
            else None,
            also_in=unrun.also_in if unrun else [],
        )
        if not was_purged_meanwhile(state, edit):
            actions.add(edit, action)
    return action


def perform(
    services: Services, context: ToolContext, passed: Action | None, proposed: Proposed
) -> ToolCall | None:
    """Run the proposed action only if it is the very one that has passed its gate."""
    if passed is None or passed.status != "approved":
        return None
    agreed = [passed.tool, passed.arguments, passed.plan]
    lacks_approval = proposed.needs_operator and not passed.needs_operator
    if lacks_approval or agreed != as_json([proposed.tool, proposed.arguments, proposed.plan]):
        return None
    # Committed before the tool is called, so that a crash can leave it undone but never doubled.
    if (running := actions.move(services.store.ledger, passed, "running")) is None:
        raise Refusal(**WORDS["done"])
    try:
        tool, keyed = services.pack.tools[proposed.tool], replace(context, action_id=passed.id)
        if services.sandboxed:
            result = tool.rehearse(proposed.arguments, proposed.plan)
        else:
            result = tool(proposed.arguments, keyed)
    except Refusal:
        actions.move(services.store.ledger, running, "failed", TOOL_REFUSED)
        raise
    except Exception as error:
        # It stays `running`, for an operator: a timeout may come after the change was made.
        log.error("Action %s (%s) failed: %s", passed.id, proposed.tool, cause(error))
        note = NO_ANSWER if isinstance(error, ToolTimeoutError) else TOOL_RAISED
        actions.move(services.store.ledger, running, "running", note)
        raise UnknownResultError(**_UNSURE) from error
    actions.move(services.store.ledger, running, "done")
    return ToolCall(proposed.tool, proposed.arguments, result)


def words_for(action: Action, state: State) -> str:
    if action.status == "asked":
        return action.description
    if action.status == "done" and action.done and state["decided_action"]:
        return action.done
    return WORDS.get(action.status, WORDS["declined"])[reply_language(state)]


def _join_twin(edit: Edit, tool: str | None, arguments: object, thread: str) -> Action | None:
    """The same action, if it is with an operator already. This thread then hears the result too.

    One that was cut short while running counts: it may have gone through.
    """
    for twin in actions.find(edit):
        is_open = twin.status in ("needs_approval", "running")
        may_be_the_same = (
            twin.arguments == arguments or REMOVED in f"{twin.description} {twin.arguments}"
        )
        if is_open and twin.tool == tool and may_be_the_same:
            if thread not in (twin.thread, *twin.also_in):
                actions.rewrite(edit, twin := twin.replace(also_in=[*twin.also_in, thread]))
            return twin
    return None
