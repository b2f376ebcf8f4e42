"""An action's way through its gate: asked, confirmed, approved if need be, and run at most once."""

import logging
from dataclasses import replace
from datetime import timedelta

from langchain_core.messages import AIMessage

from najimi.errors import ModelError, cause
from najimi.nodes import Services
from najimi.nodes.recall.preferences import reply_language
from najimi.nodes.state import NO_TASK, State, is_private, sent_at
from najimi.nodes.understanding.consent import consent
from najimi.packs.gates import Proposed
from najimi.packs.tools import Refusal, ToolCall, ToolContext
from najimi.stores.db.ledger import Reader
from najimi.stores.layers import short_term
from najimi.stores.layers.short_term import Task
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action, Status
from najimi.text.secrets import mask
from najimi.text.sentences import question_in

log = logging.getLogger(__name__)

ANSWER_WITHIN = timedelta(days=1)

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
    "done": {"en": "That has already been done.", "ja": "そのお手続きは完了しています。"},
    "running": _UNSURE,
}
OFF_THE_RECORD = {
    "en": "A change has to be on record, so I can't make it here. Please start a new chat.",
    "ja": "変更には記録が必要なため、ここでは承れません。新しい会話でお申し付けください。",
}


def tool_context(state: State, services: Services) -> ToolContext:
    options, session = services.settings.pack_options, dict(state.get("session") or {})
    return ToolContext(state["customer"], sent_at(state), services.pack_folder, options, session)


def waiting_action(state: State, services: Services, action_id: str | None = None) -> Action | None:
    if not (action_id := action_id or (state.get("task") or NO_TASK).get("action")):
        return None
    with services.store.ledger.read(state["customer"]) as reader:
        return next(iter(actions.find(reader, id=action_id)), None)


def answered(state: State, services: Services) -> Action | None:
    """The action that this turn is about, moved on by the customer's yes or no if it gives one."""
    action = waiting_action(state, services, state["decided_action"])
    if action is None or state["decided_action"] or action.status == "approved":
        return action
    if is_private(state) or not _was_just_asked(state, action):
        return None
    try:
        question = question_in(action.description) or action.description
        agreed = consent(services.interpreter, question, state["incoming"]["text"])
    except ModelError as error:
        log.warning("Cannot tell whether the customer agreed, so they are asked again: %s", error)
        return action
    if agreed is None:
        return None
    if not agreed and action.status in ("asked", "needs_approval"):
        return actions.move(services.store.ledger, action, "declined") or waiting_action(
            state, services
        )
    if action.status != "asked":
        return action  # The same yes again, after a crash or from another process.
    with services.store.ledger.read(action.customer) as reader:
        twin = _with_an_operator(reader, action.tool, action.arguments)
    passed: Status = "needs_approval" if action.needs_operator else "approved"
    moved = actions.move(services.store.ledger, action, "dropped" if twin else passed)
    return twin or moved or waiting_action(state, services)


def ask(state: State, services: Services, proposed: Proposed, task: Task) -> Action:
    """Put an action before its gate. The same one is never with an operator twice."""
    with services.store.ledger.edit(state["customer"]) as edit:
        if known := _with_an_operator(edit, proposed.tool, proposed.arguments):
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
            arguments=proposed.arguments,
            plan=proposed.plan,
            needs_operator=proposed.needs_operator,
            case=dict(task),
        )
        actions.add(edit, action)
    return action


def perform(
    services: Services, context: ToolContext, passed: Action | None, it: Proposed
) -> ToolCall | None:
    """Run the proposed action only if it is the very one that has passed its gate."""
    if passed is None or passed.status != "approved":
        return None
    agreed = (passed.tool, passed.arguments, passed.plan, passed.needs_operator)
    if agreed != (it.tool, it.arguments, it.plan, it.needs_operator):
        return None
    # Committed before the tool is called, so that a crash can leave it undone but never doubled.
    if (running := actions.move(services.store.ledger, passed, "running")) is None:
        raise Refusal(**WORDS["done"])
    try:
        tool, keyed = services.pack.tools[it.tool], replace(context, action_id=passed.id)
        result = it.plan if services.sandboxed else tool(it.arguments, keyed)
    except Refusal:
        actions.move(services.store.ledger, running, "failed")
        raise
    except Exception as error:
        # It stays `running`, for an operator: a timeout may come after the change was made.
        log.error("Action %s (%s) failed: %s", passed.id, it.tool, cause(error))
        raise Refusal(**_UNSURE) from error
    actions.move(services.store.ledger, running, "done")
    return ToolCall(it.tool, it.arguments, result)


def words_for(action: Action, state: State) -> str:
    if action.status == "asked":
        return action.description
    return WORDS.get(action.status, WORDS["declined"])[reply_language(state)]


def _with_an_operator(reader: Reader, tool: str | None, arguments: object) -> Action | None:
    waiting = actions.find(reader, status="needs_approval")
    return next((it for it in waiting if (it.tool, it.arguments) == (tool, arguments)), None)


def _was_just_asked(state: State, action: Action) -> bool:
    """A yes counts only as the direct answer to the question, and only for a day."""
    if sent_at(state) - action.at > ANSWER_WITHIN:
        return False
    # An operator's decision is a turn with no message, and does not come between the two.
    turns = [turn for turn in list(short_term.turns(state["messages"]))[:-1] if turn[0].text]
    if not turns:
        # A small window may have dropped the turn, whose task is still the one in hand.
        return bool(state["summary"]) and state["summary"][-1]["message_id"] == action.message_id
    endings = [action.description]
    if action.status == "needs_approval":  # It can still be called off.
        endings += WORDS["needs_approval"].values()
    return isinstance(last := turns[-1][-1], AIMessage) and last.text.endswith(tuple(endings))


def at_the_gate(
    state: State, services: Services, proposed: Proposed, task: Task
) -> tuple[str, State]:
    """What to say of a proposed action, and the update that makes the run wait for it."""
    if is_private(state):
        return OFF_THE_RECORD[reply_language(state)], {"task": None}
    action = ask(state, services, proposed, task)
    waiting = State(task=task | {"action": action.id}, action=action)
    return words_for(action, state), waiting
