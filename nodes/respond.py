"""Have the model word the reply, stream what passes the checks, and record it."""

import logging
from collections.abc import Callable
from contextlib import aclosing
from contextvars import ContextVar

from langchain_core.messages import AIMessage, AIMessageChunk, AnyMessage, HumanMessage, ToolMessage
from langgraph.graph.message import push_message

from najimi.concurrency import in_thread, run_in_daemon
from najimi.errors import ModelError
from najimi.nodes import Services
from najimi.nodes.privacy.words import WORDS
from najimi.nodes.recall.preferences import reply_language, wants_short_replies
from najimi.nodes.reply import prompt
from najimi.nodes.reply.citing import citation
from najimi.nodes.reply.recording import note_delivery, record
from najimi.nodes.reply.reply_guard import ReplyGuard
from najimi.nodes.reply.tool_use import MOST_ROUNDS, ToolUse
from najimi.nodes.state import DoubtToRaise, State, as_private, extend_window, is_private
from najimi.nodes.understanding import describing
from najimi.nodes.workflow.words import UNSERVED
from najimi.stores.layers import transcript
from najimi.stores.tasks import Asking, Choosing
from najimi.text.figures import figures
from najimi.text.sentences import asks_for_something, question_in

log = logging.getLogger(__name__)

listener = ContextVar[Callable[[str], object] | None]("listener", default=None)
"""Is given the reply as it is written. It costs far less than LangGraph's own stream."""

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
WRITE_AGAIN = (
    "(From the desk, not the customer: your last sentence has a figure, or claims an action, that"
    " nothing supports. Write your answer again without it, in the same language.)"
)
ACKNOWLEDGED = {"en": "Understood.", "ja": "承知しました。"}


async def respond(state: State, services: Services) -> State:
    reply_id = transcript.reply_id(state["message_id"])
    built = await services.interpreter.answer(prompt.HowToReply(state, services.pack.persona))

    def to_the_graphs_stream(text: str) -> None:
        push_message(AIMessageChunk(content=text, id=reply_id), state_key=None)

    emit = listener.get() or to_the_graphs_stream
    guard = ReplyGuard(built, emit, short=wants_short_replies(state))
    tools, language = ToolUse(state, services), reply_language(state)
    if None in state["attached"]:
        guard.say(describing.UNREAD[language])
    if state["incoming"]["text"] or state["handling"] or any(state["attached"]):
        await _compose(state, services, built, guard, tools)
    elif not state["attached"]:
        guard.say(BLANK_MESSAGE[language])
    if state["request"] == "private":
        guard.say(WORDS["private"][language])
    if state["handling"] and state["handling"].closing:
        guard.say(state["handling"].closing)
    state = state | tools.update | {"shown": built.shown}
    if doubt := _doubt_to_raise(state):
        guard.say(doubt["question"])
    reply = guard.sent.strip()
    overtaken = await in_thread(_write_down, state, services, reply, doubt)
    said = [*tools.messages, AIMessage(reply, id=reply_id)]
    window = extend_window(state, said, services.settings.window)
    if overtaken:
        window["messages"].append(as_private(state))
    return tools.update | window | {"reply": reply, "shown": built.shown}


def _write_down(state: State, services: Services, reply: str, doubt: DoubtToRaise | None) -> bool:
    """Whether a purge overtook the turn."""
    overtaken = not is_private(state) and not record(state, services, reply, doubt)
    note_delivery(state, services)
    return overtaken


async def _compose(
    state: State, services: Services, built: prompt.Prompt, guard: ReplyGuard, tools: ToolUse
) -> None:
    language = reply_language(state)
    statement = state["handling"].statement if state["handling"] else None
    guard.say(built.lead)
    guard.say(built.opening)
    fixed_words = guard.sent
    failed = bool(built.messages) and not await _stream(services, built, guard, tools)
    if built.opening:
        if guard.sent == fixed_words and state["handling"] and state["handling"].question:
            guard.say(UNCONFIRMED[language])
        return
    if tools.statement:
        guard.say(tools.statement)
    elif statement:
        if failed or not _conveys(guard.sent, statement):
            guard.say(statement)
    elif failed:
        guard.say(UNAVAILABLE[language])
    elif guard.withheld_a_figure:
        guard.say(UNCONFIRMED[language])
    elif guard.withheld and not guard.sent and asks_for_something(state["incoming"]["text"]):
        guard.say(UNSERVED.render({}, language))
    elif not guard.sent:
        guard.say(ACKNOWLEDGED[language])
    elif sources := citation(guard.sent, state["incoming"]["text"], state["recalled"], language):
        guard.say(sources, new_paragraph=True)


async def _stream(
    services: Services, built: prompt.Prompt, guard: ReplyGuard, tools: ToolUse
) -> bool:
    second_try: list[AnyMessage] = []
    for _ in range(MOST_ROUNDS):
        asking: list[AIMessage] = []
        messages = [*built.messages, *tools.messages, *second_try]
        try:
            pieces = services.chat.astream(messages, tools.schemas, asking.append)
            async with aclosing(pieces):
                async for piece in pieces:
                    guard.write(piece)
                    if guard.is_full or (guard.withheld and not second_try):
                        break
                else:
                    guard.finish()
        except ModelError as error:
            if not built.opening:
                log.warning("The reply fell back to fixed words: %s", error)
            return False
        if asking:
            await run_in_daemon(tools.answer, asking[-1])
            guard.learn([it.text for it in tools.messages if isinstance(it, ToolMessage)])
        elif guard.withheld and not (second_try or messages[-1].type == "ai"):
            second_try = [AIMessage(guard.start_again()), HumanMessage(WRITE_AGAIN)]
            continue
        if tools.statement or not asking:
            return True
    return False


def _conveys(reply: str, statement: str) -> bool:
    """A short reply may leave some figures out, but one with none of them has missed the point."""
    if question_in(statement) and not question_in(reply):
        return False
    stated = figures(statement)
    return bool(stated & figures(reply) if stated else reply)


def _doubt_to_raise(state: State) -> DoubtToRaise | None:
    """It waits for a turn on the record in which the customer is asked nothing else."""
    busy = is_private(state) or state["action"] or isinstance(state.get("task"), Asking | Choosing)
    return None if busy else state["doubt"]
