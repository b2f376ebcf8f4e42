"""Have the model word the reply, stream what passes the checks, and record it."""

import logging
from contextlib import closing
from typing import cast

from langchain_core.messages import AIMessage, AIMessageChunk, ToolMessage
from langgraph.graph.message import push_message

from najimi.errors import ModelError
from najimi.nodes import learning
from najimi.nodes.desk import Desk
from najimi.nodes.judge import doubts
from najimi.nodes.privacy.words import WORDS
from najimi.nodes.reply import prompt
from najimi.nodes.reply.citing import citation
from najimi.nodes.reply.known_figures import Evidence, figures
from najimi.nodes.reply.reply_guard import Outbox
from najimi.nodes.reply.tool_use import MOST_ROUNDS, ToolUse
from najimi.nodes.state import Json, State, extend_window, is_private, recalled, sent_at
from najimi.nodes.understanding import describing
from najimi.stores.forgetting import retention
from najimi.stores.layers import transcript
from najimi.stores.queues import verdicts
from najimi.stores.records import Episode, Message
from najimi.text.length import clip
from najimi.text.sentences import question_in

log = logging.getLogger(__name__)


BLANK_MESSAGE = {
    "en": "Your message was empty. What can I help you with?",
    "ja": "メッセージが空のようです。ご用件をお聞かせください。",
}
UNAVAILABLE = {
    "en": "Sorry, I can't give you a full answer just now. Please try again in a moment.",
    "ja": "申し訳ございません。ただいま十分にお答えできません。少し時間をおいてお試しください。",
}
UNCONFIRMED = {
    "en": "I don't know the exact details, so I would rather not guess.",
    "ja": "正確な内容は分かりかねますので、推測でのご案内は控えます。",
}
ACKNOWLEDGED = {"en": "Understood.", "ja": "承知しました。"}


def respond(state: State, desk: Desk) -> Json:
    reply_id = transcript.reply_id(state["message_id"])
    built = prompt.build(state, desk.pack.persona, small_model=desk.chat.is_local)

    def emit(text: str) -> None:
        push_message(AIMessageChunk(content=text, id=reply_id), state_key=None)

    outbox = Outbox(Evidence(built.evidence), emit)
    tools, language = ToolUse(state, desk), prompt.reply_language(state)
    if None in state["attached"]:
        outbox.say(describing.UNREAD[language])
    if state["incoming"]["text"] or state["handling"] or any(state["attached"]):
        _compose(state, desk, built, outbox, tools)
    elif not state["attached"]:
        outbox.say(BLANK_MESSAGE[language])
    if state["request"] == "private":
        outbox.say(WORDS["private"][language])
    state = cast(State, state | tools.update)
    if doubt := _doubt_to_raise(state):
        outbox.say(doubt["question"])
    reply = outbox.sent.strip()
    _record(state, desk, reply)
    said = [*tools.messages, AIMessage(reply, id=reply_id)]
    return tools.update | extend_window(state, said, desk.settings.window) | {"reply": reply}


def _compose(
    state: State, desk: Desk, built: prompt.Prompt, outbox: Outbox, tools: ToolUse
) -> None:
    language = prompt.reply_language(state)
    statement = state["handling"] and state["handling"]["statement"]
    outbox.say(built.opening)
    failed = bool(built.messages) and not _stream(desk, built, outbox, tools)
    if built.opening:
        return
    if tools.statement:
        outbox.say(tools.statement)
    elif statement:
        if failed or not _conveys(outbox.sent, statement):
            outbox.say(statement)
    elif failed:
        outbox.say(UNAVAILABLE[language])
    elif outbox.withheld_figure:
        outbox.say(UNCONFIRMED[language])
    elif not outbox.sent:
        outbox.say(ACKNOWLEDGED[language])
    elif sources := citation(outbox.sent, recalled(state), language):
        outbox.say(sources, new_paragraph=True)


def _stream(desk: Desk, built: prompt.Prompt, outbox: Outbox, tools: ToolUse) -> bool:
    for _ in range(MOST_ROUNDS):
        asking: list[AIMessage] = []
        stream = desk.chat.stream([*built.messages, *tools.messages], tools.schemas, asking.append)
        try:
            with closing(stream) as pieces:
                for piece in pieces:
                    outbox.write(piece)
        except ModelError as error:
            if not built.opening:
                log.warning("The reply fell back to fixed words: %s", error)
            return False
        outbox.finish()
        if asking:
            tools.answer(asking[-1])
            results = [it.text for it in tools.messages if isinstance(it, ToolMessage)]
            outbox.evidence = Evidence([*built.evidence, *results])
        if tools.statement or not asking:
            return True
    return False


def _conveys(reply: str, statement: str) -> bool:
    """A short reply may leave some figures out, but one with none of them has missed the point."""
    if question_in(statement) and not question_in(reply):
        return False
    stated = figures(statement)
    return bool(stated & figures(reply) if stated else reply)


def _doubt_to_raise(state: State) -> Json | None:
    """It waits for a turn on the record in which the customer is asked nothing else."""
    task = state.get("task")
    busy = (
        is_private(state)
        or state["action"]
        or (task and (task["waiting_for"] or "choices" in task))
    )
    return None if busy else state["doubt"]


def _record(state: State, desk: Desk, reply: str) -> None:
    message_id = state["message_id"]
    message = transcript.new_message(
        reply,
        sent_at(state),
        customer=state["customer"],
        source_id=transcript.reply_id(message_id),
        role="assistant",
        thread=state["incoming"]["thread"],
        reply_to=message_id,
        workflow=state["workflow"],
    )
    with desk.store.ledger.edit(state["customer"], create=False) as edit:
        # The message may be private, erased meanwhile, or answered already by another process.
        if verdicts.find(edit, message_id) is None:
            return
        if edit.first(Message, source_id=message.source_id) is None:
            edit.add([message])
        used = [hit for hit in recalled(state) if hit.score > 0]
        retention.reinforce(edit, used, sent_at(state), desk.settings.fade_days)
        learning.note_use(edit, state["incoming"]["thread"], used)
        if doubt := _doubt_to_raise(state):
            doubts.mark_asked(edit, doubt["id"], reply)
        if episode := _episode(state):
            verdicts.attach_episode(edit, message_id, episode)


def _episode(state: State) -> Episode | None:
    handling, task = state["handling"], state.get("task")
    if state["decided_action"] and state["action"]:
        task = state["action"]["case"]
    if handling is None or task is None or handling["outcome"] is None:
        return None
    return Episode(
        customer=state["customer"],
        text=handling["statement"] or clip(state["incoming"]["text"], 300),
        at=sent_at(state),
        topic=task["workflow"] or (state["action"] or {}).get("tool") or "other",
        outcome=handling["outcome"],
        workflow_version=handling.get("version") if task["workflow"] else None,
        details=task["details"],
        grounds=tuple(handling["grounds"]),
        thread=state["incoming"]["thread"],
        message_ids=(state["message_id"],),
    )
