"""Have the model word the reply, stream what passes the checks, and record it."""

import logging
from contextlib import closing

from langchain_core.messages import AIMessage, AIMessageChunk, AnyMessage, HumanMessage, ToolMessage
from langgraph.graph.message import push_message

from najimi.errors import ModelError
from najimi.nodes import Services, learning
from najimi.nodes.judge import doubts
from najimi.nodes.privacy.words import WORDS
from najimi.nodes.recall.preferences import reply_language, wants_short_replies
from najimi.nodes.reply import prompt
from najimi.nodes.reply.citing import citation
from najimi.nodes.reply.reply_guard import ReplyGuard
from najimi.nodes.reply.tool_use import MOST_ROUNDS, ToolUse
from najimi.nodes.state import DoubtToRaise, State, extend_window, is_private, sent_at
from najimi.nodes.understanding import describing
from najimi.nodes.workflow.words import UNSERVED
from najimi.stores.forgetting import retention
from najimi.stores.layers import episodes, short_term, transcript
from najimi.stores.queues import actions, repeats, verdicts
from najimi.stores.records import Message
from najimi.text.figures import figures
from najimi.text.secrets import mask
from najimi.text.sentences import asks_for_something, question_in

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
WRITE_AGAIN = (
    "(From the desk, not the customer: your last sentence has a figure, or claims an action, that"
    " nothing supports. Write your answer again without it, in the same language.)"
)
ACKNOWLEDGED = {"en": "Understood.", "ja": "承知しました。"}


def respond(state: State, services: Services) -> State:
    reply_id = transcript.reply_id(state["message_id"])
    built = services.interpreter.answer(prompt.HowToReply(state, services.pack.persona))

    def emit(text: str) -> None:
        push_message(AIMessageChunk(content=text, id=reply_id), state_key=None)

    guard = ReplyGuard(built.sources, built.records, emit, short=wants_short_replies(state))
    tools, language = ToolUse(state, services), reply_language(state)
    if None in state["attached"]:
        guard.say(describing.UNREAD[language])
    if state["incoming"]["text"] or state["handling"] or any(state["attached"]):
        _compose(state, services, built, guard, tools)
    elif not state["attached"]:
        guard.say(BLANK_MESSAGE[language])
    if state["request"] == "private":
        guard.say(WORDS["private"][language])
    if closing_words := state["handling"] and state["handling"].get("closing"):
        guard.say(closing_words)
    state = state | tools.update | {"shown": built.shown}
    if doubt := _doubt_to_raise(state):
        guard.say(doubt["question"])
    reply = guard.sent.strip()
    if not is_private(state):
        _record(state, services, reply)
    known_by, is_in_transcript = state["incoming"].get("known_by"), not is_private(state)
    if known_by == "id" or (known_by and not is_in_transcript and state["request"] != "show"):
        repeats.note(services.store.ledger, repeats.turn(state["customer"], state["message_id"]))
    said = [*tools.messages, AIMessage(reply, id=reply_id)]
    window = extend_window(state, said, services.settings.window)
    return tools.update | window | {"reply": reply, "shown": built.shown}


def _compose(
    state: State, services: Services, built: prompt.Prompt, guard: ReplyGuard, tools: ToolUse
) -> None:
    language = reply_language(state)
    statement = state["handling"] and state["handling"]["statement"]
    guard.say(built.lead)
    guard.say(built.opening)
    fixed_words = guard.sent
    failed = bool(built.messages) and not _stream(services, built, guard, tools)
    if built.opening:
        if guard.sent == fixed_words and state["handling"] and "question" in state["handling"]:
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


def _stream(services: Services, built: prompt.Prompt, guard: ReplyGuard, tools: ToolUse) -> bool:
    second_try: list[AnyMessage] = []
    for _ in range(MOST_ROUNDS):
        asking: list[AIMessage] = []
        messages = [*built.messages, *tools.messages, *second_try]
        try:
            with closing(services.chat.stream(messages, tools.schemas, asking.append)) as pieces:
                for piece in pieces:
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
            tools.answer(asking[-1])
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
    task = state.get("task")
    busy = (
        is_private(state)
        or state["action"]
        or (task and (task["waiting_for"] or "choices" in task))
    )
    return None if busy else state["doubt"]


def _record(state: State, services: Services, reply: str) -> None:
    message_id = state["message_id"]
    message = transcript.new_message(
        mask(reply),
        sent_at(state),
        customer=state["customer"],
        source_id=transcript.reply_id(message_id),
        role="assistant",
        thread=state["incoming"]["thread"],
        reply_to=message_id,
        workflow=state["workflow"],
        drawn_from=[
            *(key for it in state["cases"] if it.score for key in it.case.source_ids),
            *(str(it.id) for it in state["messages"] if short_term.is_private(it)),
        ],
    )
    with services.store.ledger.edit(state["customer"], create=False) as edit:
        # The message may have been erased meanwhile, or answered already by another process.
        decided = (key := state["decided_action"]) and actions.find(edit, id=key)
        if not (decided or verdicts.find(edit, message_id)):
            return
        if edit.first(Message, source_id=message.source_id) is None:
            edit.add([message])
        used = [hit for hit in state["shown"] if hit.score > 0]
        retention.reinforce(edit, used, sent_at(state), services.settings.fade_days)
        learning.note_use(edit, state["incoming"]["thread"], used)
        if doubt := _doubt_to_raise(state):
            doubts.mark_asked(edit, doubt["id"], reply)
        # A job carries one episode to `log_episode`, and an operator's decision has no job.
        queued = [] if decided else state["episodes"][:1]
        for episode in queued:
            verdicts.attach_episode(edit, message_id, episode)
        for episode in state["episodes"][len(queued) :]:
            episodes.log(edit, episode)
    if state["episodes"] != queued:
        services.store.index.catch_up()
