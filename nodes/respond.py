"""Have the model word the reply, stream what passes the checks, and record it."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from contextvars import ContextVar

from langchain_core.messages import AIMessage, AIMessageChunk, AnyMessage, HumanMessage
from langgraph.graph.message import push_message

from najimi.concurrency import in_thread, run_in_daemon
from najimi.errors import ModelError
from najimi.models.interpreter import CapableModel
from najimi.nodes import Services
from najimi.nodes.privacy.words import WORDS
from najimi.nodes.recall.looking_up import SEARCH
from najimi.nodes.recall.preferences import reply_language, wants_short_replies
from najimi.nodes.reply import not_knowing, on_record
from najimi.nodes.reply.prompt import HowToReply, Prompt
from najimi.nodes.reply.recording import note_the_turn, record
from najimi.nodes.reply.reply_guard import ReplyGuard
from najimi.nodes.reply.tool_use import MOST_ROUNDS, ToolUse
from najimi.nodes.state import DoubtToRaise, State, as_private, extend_window, is_private
from najimi.nodes.understanding import describing
from najimi.nodes.workflow import gated
from najimi.nodes.workflow.words import UNSERVED
from najimi.stores.layers import transcript
from najimi.stores.queues import actions
from najimi.stores.tasks import Asking, AtGate, Choosing
from najimi.text.sentences import asks_for_something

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
    "(From the desk, not the customer: your last sentence has a figure or a link, or claims an"
    " action, that nothing supports. Write your answer again without it, in the same"
    " language.)"
)
ACKNOWLEDGED = {"en": "Understood.", "ja": "承知しました。"}


async def respond(state: State, services: Services) -> State:
    reply_id = transcript.reply_id(state["message_id"])
    built = await services.interpreter.answer(await _question(state, services))

    def to_the_graphs_stream(text: str) -> None:
        push_message(AIMessageChunk(content=text, id=reply_id), state_key=None)

    emit = listener.get() or to_the_graphs_stream
    guard = ReplyGuard(built, emit, short=wants_short_replies(state))
    tools, language = ToolUse(state, services, built.can_search), reply_language(state)
    if None in state["attached"]:
        guard.say(describing.UNREAD[language])
    if state["incoming"]["text"] or state["handling"] or any(state["attached"]):
        await _compose(state, services, built, guard, tools)
    elif not state["attached"]:
        guard.say(BLANK_MESSAGE[language])
    if state["request"] == "private":
        guard.say(WORDS["private"][language])
    marked = _marked_as_unanswered(built, guard)
    way_out = not_knowing.WayOut()
    if marked and _asks_for_help(state) and not tools.statement:
        way_out = await run_in_daemon(not_knowing.way_out, state | tools.update, services)
    closing = state["handling"].closing if state["handling"] else ""
    guard.say(way_out.before_the_ending)
    guard.say(built.agenda.ending if built.agenda else closing, new_paragraph=bool(built.quotes))
    guard.say(way_out.last_words)
    found = {hit.id: hit for hit in tools.found if hit.id not in {it.id for it in built.shown}}
    update = tools.update | (way_out.update or State())
    update["shown"] = [*built.shown, *found.values()]
    update["unanswered"] = not_knowing.unanswered(state, marked)
    state = state | update
    if doubt := None if way_out.awaits_a_yes else _doubt_to_raise(state):
        guard.say(doubt["question"])
    guard.cite(language)
    reply = guard.sent.strip()
    overtaken = await in_thread(_write_down, state, services, reply, doubt)
    marks = {"offers_a_person": True} if way_out.awaits_a_yes else {}
    said = [*tools.for_the_window, AIMessage(reply, id=reply_id, additional_kwargs=marks)]
    window = extend_window(state, said, services.settings.window)
    if overtaken:
        window["messages"].append(as_private(state))
    return update | window | {"reply": reply}


def _marked_as_unanswered(built: Prompt, guard: ReplyGuard) -> list[str]:
    """An answer of which the guard let nothing through is no answer either."""
    was_made_up = built.passages and guard.withheld_a_figure and not guard.models_words
    return [""] if built.has_no_answer or was_made_up else guard.marks.unanswered


def _asks_for_help(state: State) -> bool:
    return bool(state["reading"] and state["reading"].all("ask", "unserved"))


async def _question(state: State, services: Services) -> HowToReply:
    action, at_the_gate = state["action"], ""
    if state["handling"] and isinstance(state.get("task"), AtGate):
        waiting = await in_thread(gated.waiting_action, state, services)
        at_the_gate = gated.words_for(waiting, state) if waiting else ""
    is_handed_over = action is not None and action.status == "handed_over"
    is_in_trouble = is_handed_over and state["workflow"] not in (None, services.pack.person.name)
    return HowToReply(state, services.pack.persona, at_the_gate, is_in_trouble, has_tools=True)


def _write_down(state: State, services: Services, reply: str, doubt: DoubtToRaise | None) -> bool:
    """Whether a purge overtook the turn."""
    if not is_private(state):
        return not record(state, services, reply, doubt)
    with services.store.ledger.edit(state["customer"], create=False) as edit:
        note_the_turn(edit, state)
    return False


async def _compose(
    state: State, services: Services, built: Prompt, guard: ReplyGuard, tools: ToolUse
) -> None:
    guard.say(built.lead)
    guard.say(built.opening, new_paragraph=bool(built.quotes))
    failed = False
    if built.messages:
        guard.learn(deeds=await in_thread(_deeds, state, services))
        failed = not await _write(services, built, guard, tools)
    guard.complete_the_agenda(state["incoming"]["text"])
    guard.say(tools.statement or _in_place_of_an_answer(state, built, guard, failed=failed))


def _deeds(state: State, services: Services) -> list[on_record.Deed]:
    with services.store.ledger.read(state["customer"]) as reader:
        return list(on_record.of_actions(actions.find(reader)))


def _in_place_of_an_answer(state: State, built: Prompt, guard: ReplyGuard, *, failed: bool) -> str:
    language, handling = reply_language(state), state["handling"]
    if built.quotes or built.has_no_answer:
        return ""
    if guard.marks.unanswered and not guard.models_words:
        return not_knowing.DONT_KNOW[language]
    if built.opening or (handling and handling.statement):
        is_unanswered = handling and handling.question and not guard.models_words
        return UNCONFIRMED[language] if is_unanswered else ""
    if failed:
        return UNAVAILABLE[language]
    if guard.withheld_a_figure:
        return UNCONFIRMED[language]
    if guard.sent:
        return ""
    if guard.withheld and asks_for_something(state["incoming"]["text"]):
        return UNSERVED.render({}, language)
    return ACKNOWLEDGED[language]


async def _write(services: Services, built: Prompt, guard: ReplyGuard, tools: ToolUse) -> bool:
    """Whether the model came to the end of its answer."""
    second_try: list[AnyMessage] = []
    for _ in range(MOST_ROUNDS):
        asking: list[AIMessage] = []
        messages = [*built.messages, *tools.messages, *second_try]
        try:
            pieces = services.chat.astream(messages, tools.schemas, asking.append)
            async with aclosing(pieces):
                await _check_as_it_comes(guard, pieces, services.chat, is_last_try=bool(second_try))
        except ModelError as error:
            if not built.opening:
                log.warning("The reply fell back to fixed words: %s", error)
            return False
        if asking:
            results = await run_in_daemon(tools.answer, asking[-1])
            reports = (result.text for result in results if result.name != SEARCH)
            deeds = [deed for report in reports for deed in on_record.of_a_tool(report)]
            guard.learn([result.text for result in results], deeds, tools.found)
        elif guard.withheld and not (second_try or messages[-1].type == "ai"):
            second_try = [AIMessage(guard.start_again()), HumanMessage(WRITE_AGAIN)]
            continue
        if tools.statement or not asking:
            return True
    return False


async def _check_as_it_comes(
    guard: ReplyGuard, pieces: AsyncIterator[str], model: CapableModel, *, is_last_try: bool
) -> None:
    async for piece in pieces:
        guard.write(piece)
        if guard.is_full or (guard.withheld and not is_last_try):
            return
    await guard.finish_with(model, is_last_try=is_last_try)


def _doubt_to_raise(state: State) -> DoubtToRaise | None:
    """It waits for a turn on the record in which the customer is asked nothing else."""
    busy = is_private(state) or state["action"] or isinstance(state.get("task"), Asking | Choosing)
    return None if busy else state["doubt"]
