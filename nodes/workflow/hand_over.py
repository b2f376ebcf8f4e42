"""Passing a task to a person, with a brief that code draws from memory."""

from najimi.nodes import Services
from najimi.nodes.recall.cases import case_notes
from najimi.nodes.recall.notes import Notes, other_notes, profile_lines
from najimi.nodes.recall.preferences import reply_language
from najimi.nodes.state import State, sent_at, was_purged_meanwhile
from najimi.nodes.workflow.team_away import with_when_to_expect
from najimi.stores.desk import hand_overs
from najimi.stores.layers import short_term
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action, Priority
from najimi.stores.records import Episode, Hit
from najimi.stores.tasks import Finished
from najimi.text.length import clip
from najimi.text.quoting import quote

LATEST_EPISODES = 3
ROOM = 800  # tokens, for the cases and again for the other notes


def hand_over(
    state: State, services: Services, reason: str, priority: Priority, *, by_the_pack: bool
) -> Action:
    """Asked again for the same reason, and no more urgently, it gives the thread's open ticket."""
    thread, heading = state["incoming"]["thread"], f"Reason: {clip(reason, 300)}"
    with services.store.ledger.edit(state["customer"], create=False) as edit:
        for ticket in hand_overs.in_thread(edit, thread):
            is_the_same = f"{ticket.description}\n".startswith(f"{heading}\n")
            if is_the_same and hand_overs.RANKS[ticket.priority] >= hand_overs.RANKS[priority]:
                return ticket
        latest = [Hit.of(episode, 0) for episode in edit.find(Episode)[-LATEST_EPISODES:]]
        cases = case_notes(state["cases"], sent_at(state), ROOM)
        action = Action(
            customer=state["customer"],
            thread=thread,
            message_id=state["message_id"],
            status="handed_over",
            priority=priority,
            reason=reason if by_the_pack else None,
            description=_brief(state, heading, latest, cases),
            quoted=[
                *(str(message.id) for message in state["messages"]),
                *(key for hit in state["recalled"] + latest + cases.hits for key in hit.source_ids),
                *(hit.id for hit in state["recalled"] if hit.layer == "profile"),
            ],
        )
        if not was_purged_meanwhile(state, edit):
            actions.add(edit, action)
    return action


def told_of(state: State, services: Services, action: Action | None, said: str) -> str:
    """What the customer hears of an action. If it waits for an operator, also when one is back."""
    if action is None or action.status not in actions.FOR_AN_OPERATOR:
        return said
    language = reply_language(state)
    with services.store.ledger.read(state["customer"]) as reader:
        return with_when_to_expect(
            said, services, reader, sent_at(state), language, action.priority
        )


def _brief(state: State, heading: str, episodes: list[Hit], cases: Notes) -> str:
    hits, task = [*state["recalled"], *episodes], state.get("task")
    lines = [heading, *profile_lines(hits), *cases.lines]
    lines += other_notes(hits, state["incoming"]["text"], ROOM).lines
    private = {message.id for message in state["messages"] if short_term.is_private(message)}
    if task and task.details and (isinstance(task, Finished) or private.isdisjoint(task.sources)):
        details = (f"{name} {quote(str(value))}" for name, value in task.details.items())
        lines.append(f"In hand: {', '.join(details)}")
    said = [turn[0] for turn in short_term.turns(state["messages"])]
    public = [message for message in said if message.text and not short_term.is_private(message)]
    return "\n".join(lines + [f"They just said: {quote(clip(it.text, 400))}" for it in public[-4:]])
