"""Check the new message, mask its secrets, and make it safe before any model sees it."""

import logging
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, RemoveMessage
from langgraph.config import get_config
from langgraph.runtime import get_runtime

from najimi import inputs
from najimi.errors import InputError, ModelError
from najimi.nodes.desk import Desk
from najimi.nodes.privacy import requests
from najimi.nodes.state import Context, Incoming, Json, State, extend_window
from najimi.nodes.understanding import describing
from najimi.stores.layers import attachments, short_term, transcript
from najimi.stores.queues import verdicts
from najimi.stores.records import Message, now
from najimi.text.language import language_of
from najimi.text.sentences import question_in

log = logging.getLogger(__name__)


def intake(state: State, desk: Desk) -> Json:
    customer = _customer(state)
    if not state["messages"] or not isinstance(state["messages"][-1], HumanMessage):
        raise InputError("Send the customer's message as the last of `messages`.")
    *earlier, new = state["messages"]
    # A refused run leaves its message behind, unmasked and perhaps somebody else's.
    unanswered = [turn[0] for turn in short_term.turns(earlier) if len(turn) == 1]
    window = [message for message in earlier if message not in unanswered]
    asked = last_question(window)

    message = _read(new, customer, asked, desk)
    request = requests.read(desk.chat, message.text, asked)
    off_the_record = request == "off_record" or bool(
        state.get("off_the_record") or new.additional_kwargs.get("off_the_record")
    )
    private = off_the_record or request is not None
    embedded = _embed(message.text, desk)
    files = describing.attached_to(new)
    shown = [describing.describe(desk, message, n, file) for n, file in enumerate(files, 1)]
    with desk.store.ledger.edit(customer) as edit:
        if not private and transcript.unseen(edit, [message]):
            edit.add([message])
            verdicts.enqueue(edit, message, asked)
            for file, description in zip(files, shown, strict=True):
                if description:
                    attachments.keep(edit, file)
                    edit.add([description])
        in_studio = "thread" not in new.additional_kwargs
        transcript.touch_thread(edit, str(message.thread), in_studio=in_studio)

    marks = {"private": True} if private else {}
    masked = HumanMessage(message.text, id=new.id, additional_kwargs=marks)
    update = extend_window({**state, "messages": window}, [masked], desk.settings.window)
    update["messages"] += [RemoveMessage(str(left.id)) for left in unanswered]
    return update | {
        "customer": customer,
        "language": language_of(message.text) or state.get("language", "en"),
        "incoming": Incoming(
            id=message.source_id,
            text=message.text,
            at=message.local_time.isoformat(),
            thread=str(message.thread),
            embedded=embedded,
        ),
        "message_id": message.source_id,
        "request": request,
        "off_the_record": off_the_record,
        "decided_action": new.additional_kwargs.get("action"),
        "attached": [description and description.text for description in shown],
        **dict.fromkeys(("recalled", "doubt", "workflow", "rival", "handling", "action")),
        **dict.fromkeys(("proposal", "verdict")),
    }


def last_question(window: Sequence[AnyMessage]) -> str | None:
    return question_in(window[-1].text) if window and isinstance(window[-1], AIMessage) else None


def _customer(state: State) -> str:
    context = get_runtime(Context).context
    if context is None or not context.customer_id.strip():
        raise InputError(
            "Fill in `customer_id` in the run's context (in Studio, under Manage Assistants)."
            " The sample orders belong to u_001."
        )
    if state.get("customer", context.customer_id) != context.customer_id:
        raise InputError("This thread belongs to another customer. Start a new thread.")
    return inputs.identifier(context.customer_id)


def _read(new: AnyMessage, customer: str, asked: str | None, desk: Desk) -> Message:
    """`Assistant` sends a message with its time and thread; Studio sends it bare."""
    given = new.additional_kwargs
    at = inputs.optional_moment(given.get("at"), "at") or now()
    with desk.store.ledger.read(customer) as reader:
        at = transcript.localiser(reader, desk.settings.timezone)(at)
    return transcript.new_message(
        inputs.text(new.text, "message", inputs.LONGEST_TURN),
        at,
        asked,
        customer=customer,
        source_id=new.id,
        role="user",
        thread=str(given.get("thread") or get_config()["configurable"].get("thread_id", "default")),
    )


def _embed(text: str, desk: Desk) -> bool:
    if not text:
        return False
    try:
        desk.store.index.embed_query(text)
    except ModelError as error:
        log.warning("Recalling by keyword alone: %s", error)
        return False
    return True
