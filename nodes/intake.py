"""Start a turn: put the admitted message in the thread's window, and describe its attachments."""

import base64
import logging
from functools import partial

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from najimi.concurrency import in_thread
from najimi.errors import InputError, ModelError
from najimi.nodes import Services
from najimi.nodes.reply import silence
from najimi.nodes.state import (
    NewMessage,
    State,
    Unwritten,
    decision_mark,
    extend_window,
    removals,
    task_in_hand,
)
from najimi.nodes.understanding.commands import Reading
from najimi.nodes.understanding.describing import describe
from najimi.nodes.understanding.forms import commands_of
from najimi.stores.db import tables
from najimi.stores.incoming import Admitted, Decided
from najimi.stores.layers import short_term, transcript
from najimi.stores.queues import actions, repeats, verdicts
from najimi.stores.records import Message
from najimi.text.language import language_of
from najimi.text.mail import new_lines
from najimi.text.other_languages import other_language

log = logging.getLogger(__name__)

MOST_UNJUDGED = 50
ALREADY_HANDLED = {
    "en": "I have already handled this message.",
    "ja": "このメッセージには対応済みです。",
}
NEW_TURN = State(
    repeated=False, decided_action=None, request=None, attached=[], recalled=[], doubt=None,
    workflow=None, rival=None, handling=None, action=None, proposal=None, verdict=None,
    unwritten=None, shortlist=[], continues=False, reading=None, details={}, episodes=[],
    cases=[], shown=[], to_forget=None, held=False, mistaken=[], passages=[], unanswered=[],
)  # fmt: skip


async def intake(
    state: State, services: Services, arrival: Admitted | Decided, in_studio: bool
) -> State:
    if isinstance(arrival, Decided):
        mark = decision_mark(arrival.action_id, arrival.turn_id)
        mark.additional_kwargs["private"] = state.get("off_the_record", False)
        new = NewMessage(
            id=arrival.turn_id, text="", at=arrival.at, thread=arrival.thread, embedded=False
        )
        opened = await in_thread(
            _open_turn, state, services, arrival.customer, new, mark, in_studio
        )
        return opened | {"decided_action": arrival.action_id}

    message = arrival.message
    text, marks = new_lines(message.text), {"private": arrival.private}
    said = HumanMessage(text, id=message.source_id, additional_kwargs=marks)
    if (arrival.first or arrival.was_delivered) and (
        answered := await in_thread(_reply_if_repeated, state, services, arrival)
    ):
        reply = AIMessage(answered["reply"], id=transcript.reply_id(message.source_id))
        # Studio has put the unmasked message in its window, and this takes its place.
        again = State(repeated=True, message_id=message.source_id, messages=[said, reply])
        return NEW_TURN | answered | (again if in_studio else again | {"messages": []})
    embedded = await services.store.embedder.wait_for(partial(embed, text, services))
    return await in_thread(_take_in, state, services, arrival, said, embedded, in_studio)


def _take_in(
    state: State,
    services: Services,
    arrival: Admitted,
    said: HumanMessage,
    embedded: bool,
    in_studio: bool,
) -> State:
    message = arrival.message
    given = commands_of(services.pack, arrival.workflow, arrival.details, task_in_hand(state))
    described = [
        (describe(services, message, n, file), file)
        for n, file in enumerate(arrival.attachments, 1)
    ]
    files = [
        (description, file.media_type, base64.b64encode(file.content).decode())
        for description, file in described
        if description
    ]
    new = NewMessage(
        id=message.source_id,
        text=str(said.text),
        at=message.local_time,
        thread=str(message.thread),
        embedded=embedded,
        known_by=arrival.known_by,
    )
    turn = _open_turn(state, services, message.customer, new, said, in_studio) | {
        "attached": [description.text if description else None for description, _ in described],
        "unwritten": Unwritten(message=message, asked=arrival.asked, files=files),
        "reading": Reading(commands=given),
        "off_the_record": arrival.off_the_record,
    }
    if arrival.held and not arrival.off_the_record:
        return turn | silence.stay_silent(
            turn, services, private=arrival.private, unread=arrival.unread
        )
    if arrival.held:
        silence.end_the_hold(turn, services)
    return turn


def _open_turn(
    state: State,
    services: Services,
    customer: str,
    new: NewMessage,
    opening: AnyMessage,
    in_studio: bool,
) -> State:
    ledger = services.store.ledger
    with ledger.read(customer) as reader:
        # A new thread must be on disk before its checkpoint is, or a purge could not find that.
        if not reader.rows(tables.threads, name=new["thread"]):
            with ledger.edit(customer) as edit:
                transcript.touch_thread(edit, new["thread"], in_studio=in_studio)
        new["unjudged"] = verdicts.unjudged(reader)[-MOST_UNJUDGED:]
        new["purge_generation"], new["stamp"] = reader.purge_generation(), reader.stamp()
        new["policy_at"] = transcript.for_policy(reader, new["at"], services.settings.timezone)
    earlier = [message for message in state["messages"] if message.id != opening.id]
    # A run that broke off leaves its message behind, perhaps unmasked or somebody else's.
    unanswered = [turn[0] for turn in short_term.turns(earlier) if len(turn) == 1]
    window = [message for message in earlier if message not in unanswered]
    update = extend_window(state | {"messages": window}, [opening], services.settings.window)
    update["messages"] += removals(unanswered)
    new["other_language"] = other_language(new["text"])
    update["language"] = (
        "en" if new["other_language"] else language_of(new["text"]) or state.get("language", "en")
    )
    update["off_the_record"] = state.get("off_the_record", False)
    return NEW_TURN | update | {"customer": customer, "incoming": new, "message_id": new["id"]}


def _reply_if_repeated(state: State, services: Services, admitted: Admitted) -> State | None:
    """Without this, a repeated "forget that" would forget the message before as well."""
    message, ledger = admitted.message, services.store.ledger
    reply_id = transcript.reply_id(key := message.source_id)
    if admitted.first:
        with ledger.read(message.customer) as reader:
            if reply := reader.first(Message, source_id=reply_id):
                asked = (it for it in actions.find(reader) if it.message_id == key)
                return State(reply=reply.text, workflow=reply.workflow, action=next(asked, None))
    if not admitted.was_delivered:
        return None
    # It was private, or has been purged since.
    if not repeats.seen(ledger, repeats.turn(message.customer, key, new_lines(message.text))):
        raise InputError(transcript.CLASH.format(key))
    in_window = (str(said.text) for said in state["messages"] if said.id == reply_id)
    return State(reply=next(in_window, ALREADY_HANDLED[language_of(message.text) or "en"]))


def embed(text: str, services: Services) -> bool:
    """Whether recall can go by meaning. The vector is then in the index's cache."""
    if not text:
        return False
    try:
        services.store.index.embed_query(text)
    except ModelError as error:
        log.warning("Recalling by keyword alone: %s", error)
        return False
    return True
