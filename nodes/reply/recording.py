"""Writes a turn down. The reply has what its prompt held, so that a purge can follow a fact."""

import base64

from najimi.nodes import Services, learning
from najimi.nodes.judge import doubts, policy
from najimi.nodes.state import DoubtToRaise, State, is_private, sent_at, was_purged_meanwhile
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit
from najimi.stores.desk import channels, tallies
from najimi.stores.desk.channels import Errand
from najimi.stores.forgetting import retention
from najimi.stores.layers import attachments, episodes, short_term, transcript, unanswered
from najimi.stores.layers.attachments import Attachment
from najimi.stores.queues import actions, repeats, verdicts
from najimi.stores.records import Message, now
from najimi.stores.search.ranking import RELEVANT
from najimi.text.secrets import mask
from najimi.text.sentences import question_in
from najimi.text.sources import without_sources


def write_down(state: State, services: Services, *, is_empty: bool = False, unread: bool) -> None:
    """The customer's message, once it is known not to be private."""
    if (new := state["unwritten"]) is None:
        return
    with services.store.ledger.edit(state["customer"], create=False) as edit:
        # A restore, or code that this turn called, may have removed the customer.
        if edit.account() and transcript.unseen(edit, [new["message"]]):
            edit.add([new["message"]])
            reason = policy.READ_AS_EMPTY if is_empty and services.settings.write_policy else ""
            verdicts.enqueue(edit, new["message"], new["asked"], reason, unread=unread)
            for description, media_type, content in new["files"]:
                attachments.keep(edit, Attachment(base64.b64decode(content), media_type))
                edit.add([description])


def record(state: State, services: Services, reply: str, doubt: DoubtToRaise | None) -> bool:
    """False if a purge overtook the turn."""
    message, message_id = _as_message(state, reply, doubt), state["message_id"]
    with services.store.ledger.edit(state["customer"], create=False) as edit:
        note_the_turn(edit, state)
        decided = (key := state["decided_action"]) and actions.find(edit, id=key)
        if was_purged_meanwhile(state, edit) or not (decided or verdicts.find(edit, message_id)):
            return False
        if edit.first(Message, source_id=message.source_id) is None:
            edit.add([message])
            _tell_the_desk(edit, state, message)
        for question in state["unanswered"]:
            unanswered.record(
                edit, state["incoming"]["thread"], message_id, question, sent_at(state)
            )
        used = [hit for hit in state["shown"] if hit.score > 0]
        retention.reinforce(edit, used, sent_at(state), services.settings.fade_days)
        learning.note_use(edit, state["incoming"]["thread"], used)
        if doubt:
            doubts.mark_asked(edit, doubt["id"], reply)
        # A job carries one episode to `log_episode`, and an operator's decision has no job.
        queued = [] if decided else state["episodes"][:1]
        for episode in queued:
            verdicts.attach_episode(edit, message_id, episode)
        for episode in state["episodes"][len(queued) :]:
            episodes.log(edit, episode)
    if state["episodes"] != queued:
        services.store.index.catch_up()
    return True


def note_the_turn(edit: Edit, state: State) -> None:
    """Even a private turn keeps its thread in use, and is recognised if it is sent again."""
    edit.set(tables.threads, {"name": state["incoming"]["thread"]}, used_at=now())
    known_by, key = state["incoming"].get("known_by"), (state["customer"], state["message_id"])
    has_no_reply = state["held"] or (is_private(state) and state["request"] != "show")
    if known_by == "id" or (known_by and has_no_reply):
        with_its_text = repeats.turn(*key, state["incoming"]["text"])
        repeats.note(edit.connection, repeats.turn(*key), with_its_text)


def _tell_the_desk(edit: Edit, state: State, reply: Message) -> None:
    thread, action, reading = state["incoming"]["thread"], state["action"], state["reading"]
    ticket = action if action and action.status == "handed_over" else None
    errands: list[tuple[Errand, str | None]] = [("say", reply.source_id)]
    if ticket:
        errands += [("brief", ticket.id), ("to_people", None)]
        if ticket.priority != "normal":
            errands.append(("prioritise", None))
    channels.pass_on(edit, thread, *errands)
    if not state["decided_action"]:
        tallies.count(
            edit,
            thread,
            handed_over=bool(ticket),
            with_person=bool(action and action.status == "needs_approval"),
            unserved=bool(reading and reading.all("unserved")),
        )


def _as_message(state: State, reply: str, doubt: DoubtToRaise | None) -> Message:
    # Code words a reply from the whole profile, and not only from what fitted the prompt.
    hits = [*state["recalled"], *state["shown"]]
    facts = [it for it in hits if it.layer == "profile"]
    seen = [
        *(it.id for it in facts),
        *(key for it in hits if it.layer != "profile" for key in it.source_ids),
        *(str(it.id) for it in state["messages"] if it.type == "human"),
        *(str(it.id) for it in state["messages"] if it.type == "ai" and it.text),
        *([doubt["id"]] if doubt else []),
    ]
    answers = question_in(state["incoming"]["text"]) and not state["handling"]
    best = max(facts, key=lambda it: it.relevance, default=None)
    body = without_sources(reply)
    return transcript.new_message(
        mask(body) + reply.removeprefix(body),  # An article's number in a link is no secret.
        sent_at(state),
        customer=state["customer"],
        source_id=transcript.reply_id(state["message_id"]),
        role="assistant",
        thread=state["incoming"]["thread"],
        reply_to=state["message_id"],
        workflow=state["workflow"],
        drawn_from=[
            *(state["handling"].lenders if state["handling"] else ()),
            *(key for it in state["cases"] if it.score for key in it.case.source_ids),
            *(str(it.id) for it in state["messages"] if short_term.is_private(it)),
        ],
        was_shown=list(dict.fromkeys(seen)),
        answered_from=[best.id] if answers and best and best.relevance >= RELEVANT else [],
    )
