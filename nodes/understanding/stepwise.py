"""Reading a message as a chain of small questions, for a model that cannot do it in one."""

import re
from collections.abc import Mapping, Sequence

from najimi.models.interpreter import SmallModel
from najimi.models.prompts import FewShot, as_shown
from najimi.nodes.judge import head
from najimi.nodes.understanding import filling
from najimi.nodes.understanding.checks import wanted_words
from najimi.nodes.understanding.commands import Command, Verb
from najimi.nodes.understanding.privacy import request_in
from najimi.nodes.understanding.situation import Situation
from najimi.packs.router import Candidate
from najimi.packs.workflow import Workflow
from najimi.text.length import clip, count_tokens, within_tokens
from najimi.text.sentences import asks_for_something, question_in, sentences

AT_A_GATE = FewShot.load("at_a_gate", __package__)
AT_A_QUESTION = FewShot.load("at_a_question", __package__)
IS_WANTED = FewShot.load("is_wanted", __package__)

TO_A_GATE: dict[str, Verb | None] = {
    "yes": "confirm", "no": "decline", "change": "correct", "maybe": "unsure",
    "question": "ask", "private": "private", "other": None,
}  # fmt: skip
TO_A_QUESTION: dict[str, Verb | None] = {
    "answer": "set", "stop": "call_off", "change": "correct", "unknown": "unsure",
    "question": "ask", "private": "private", "other": None,
}  # fmt: skip

LONGEST_MESSAGE = 200  # tokens
YES_FROM = 0.7
PLAIN_YES_FROM = 0.9
CHANGE_OF_SUBJECT = 0.6
CLOSE_FROM = 0.7
LONG_SHOT_FROM = 0.15
WANTED_FROM = {"first": 0.5, "second": 0.8, "long shot": 0.99}
UNSERVED_FROM = 0.5
MAY_BE_PRIVATE_FROM = 0.01


def read(model: SmallModel, situation: Situation) -> list[Command]:
    message, odds = situation.message, _answer_odds(model, situation)
    move = _move(model, situation, odds)
    commands: list[Command] = []
    is_an_answer = move in ("confirm", "decline", "correct", "set", "call_off")
    if not is_an_answer or odds["private"] >= MAY_BE_PRIVATE_FROM:
        is_a_request = any(it.fits for it in situation.shortlist)
        request = request_in(model, message, like_a_workflow=is_a_request)
        # "Forget it", after a question, drops the task and not the message before.
        if request and not (request == "forget_last" and move == "call_off"):
            commands.append(Command(do=request, quote=message))
            if request != "private":
                return commands

    starts = _starts(model, situation, answers=move in ("set", "confirm", "correct"))
    if starts and move in ("set", "correct", "ask", "unsure"):
        move = None
    commands += starts
    if move in ("confirm", "decline", "correct", "unsure", "call_off"):
        commands.append(Command(do=move, quote=message))
    started = [it for command in starts if (it := situation.workflow(command.workflow))]
    is_plain_yes = move == "confirm" and odds["confirm"] >= PLAIN_YES_FROM and not started
    if move not in ("call_off", "ask", "unsure"):
        for workflow in started or [*situation.open_workflows.values()][:1]:
            if not is_plain_yes or filling.may_change(situation, workflow):
                commands += filling.ruled_out(model, situation, workflow)
                words = wanted_words(message, commands)
                commands += filling.fill(model, situation, workflow, words, answers=move == "set")
    return commands + _left_over(model, situation, commands, move)


def _answer_odds(model: SmallModel, situation: Situation) -> dict[Verb | None, float]:
    """How the message stands to the open question."""
    if not situation.question or situation.given:
        return {}
    message = within_tokens(situation.message, LONGEST_MESSAGE)
    if situation.wants_yes_or_no:
        prompt, verbs, shown = AT_A_GATE, TO_A_GATE, as_shown(message, None)
    else:
        question = clip(question_in(situation.question) or situation.question, 100)
        prompt, verbs, shown = AT_A_QUESTION, TO_A_QUESTION, as_shown(message, question)
    return {verbs[label]: share for label, share in prompt.odds(model, shown, [*verbs]).items()}


def _move(
    model: SmallModel, situation: Situation, odds: Mapping[Verb | None, float]
) -> Verb | None:
    move = max(odds, key=odds.__getitem__, default=None)
    # Only the start and end of a long message were shown, and the rest may object.
    is_whole = count_tokens(situation.message) <= LONGEST_MESSAGE
    lead = re.split("[,.!、。！]", situation.message, maxsplit=1)[0]
    also_asks = situation.wants_yes_or_no and odds.get("ask", 0) >= 1 - PLAIN_YES_FROM
    if also_asks and is_whole and lead != situation.message and not question_in(lead):
        # In "Fine, and where is it?" the question drowns the answer, so that is read alone.
        alone = AT_A_GATE.odds(model, as_shown(lead, None), [*TO_A_GATE])
        if alone["yes"] >= YES_FROM and odds["confirm"] + odds["ask"] >= PLAIN_YES_FROM:
            return "confirm"
        if alone["no"] + alone["change"] >= YES_FROM:
            return "correct"
    if move == "confirm" and (odds[move] < YES_FROM or not is_whole):
        return "unsure"
    return None if move == "private" else move


def _starts(model: SmallModel, situation: Situation, *, answers: bool) -> list[Command]:
    """The router knows which workflow the message is like, and the model whether it is wanted."""
    if situation.given:
        return []
    if situation.continues and not situation.in_hand:
        return [Command(do="start", quote=situation.message, workflow=situation.closest[0])]
    wanted: list[Candidate] = []
    for it in situation.shortlist:
        workflow = situation.workflow(it.workflow)
        # A second request has words of its own.
        overlaps = any(other.words in it.words or it.words in other.words for other in wanted)
        is_under_way = situation.in_hand and it.workflow == situation.in_hand.name
        if not workflow or overlaps or is_under_way or (answers and it.score < CHANGE_OF_SUBJECT):
            continue
        if it.fits or (not (wanted or situation.question) and _names_a_choice(situation, workflow)):
            needed = WANTED_FROM["second" if wanted else "first"]
        elif it is situation.shortlist[0] and it.score >= LONG_SHOT_FROM:
            needed = WANTED_FROM["long shot"]
        else:
            continue
        wanted += [it] * (_is_wanted(model, situation, workflow, it) >= needed)
    wanted.sort(key=lambda it: situation.message.find(it.words) + len(it.words))
    return [Command(do="start", quote=it.words, workflow=it.workflow) for it in wanted]


def _names_a_choice(situation: Situation, workflow: Workflow) -> bool:
    details = (situation.pack.details[name] for name in workflow.collects)
    listed = (it for it in details if it.choices and it.type == "text")
    return any(it.found_in(situation.message, situation.today) for it in listed)


def _is_wanted(model: SmallModel, situation: Situation, workflow: Workflow, it: Candidate) -> float:
    if it.fits and it.example in workflow.follow_ups:
        return 1  # "Is it done yet?" says nothing to a model that is shown it alone.
    service = "Talk to a human" if workflow.hands_over else clip(workflow.description, 120)
    words = as_shown(within_tokens(situation.message, LONGEST_MESSAGE), None)
    shown = f"Customer: {words}\nService: {service.rstrip('.。')}"
    odds = IS_WANTED.odds(model, shown, ("yes", "against", "unrelated"))
    # On what a message is about, a close fit with the examples is the better witness.
    return odds["yes"] + odds["unrelated"] * (it.score >= CLOSE_FROM)


def _left_over(
    model: SmallModel, situation: Situation, commands: Sequence[Command], move: Verb | None
) -> list[Command]:
    """A question that no command has dealt with, or a request that no workflow serves."""
    message = situation.message
    if move == "ask":
        return [Command(do="ask", quote=message)]
    if move == "confirm":
        asking = [it.strip() for it in sentences(message) if asks_for_something(it)]
        return [Command(do="ask", quote=it) for it in asking[-1:]]
    if commands or move or situation.given:
        return []
    kinds: Mapping[str, float] = head.odds(model, clip(message, 300))
    return [Command(do="unserved", quote=message)] if kinds["task"] >= UNSERVED_FROM else []
