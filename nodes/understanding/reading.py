"""Gets a message read: by code where it is sure, and otherwise by the model."""

import logging
import re
from collections.abc import Sequence

from najimi.errors import ModelError
from najimi.models.interpreter import Interpreter
from najimi.nodes.understanding.checks import check
from najimi.nodes.understanding.commands import Command, Reading, Verb
from najimi.nodes.understanding.ids import ids_by_pattern
from najimi.nodes.understanding.privacy import apparent_wish
from najimi.nodes.understanding.question import WhatIsSaid
from najimi.nodes.understanding.situation import Situation
from najimi.stores.tasks import Choosing
from najimi.text.folding import fold

log = logging.getLogger(__name__)

_BARE_YES = re.compile(r"\A(yes([, ]{1,2}please)?|はい([、, ]?お願い(いた)?します)?)[.!。]?")
_BARE_NO = re.compile(r"\A(no([, ]{1,2}(thanks|thank you))?|いいえ)[.!。]?")
_WANTS_A_PERSON = re.compile(
    r"\b(want|need|get me|(talk|speak) (to|with)) (an? |some )?(real |live )?"
    r"(person|human|agent|operator|representative|someone|somebody)\b(?! to\b)"
    r"|(担当者|オペレーター|人間|スタッフ|人)(に(つな|繋|代わ|替わ)|と話し?たい|をお願い)"
)
_NEGATED = re.compile(r"(n['’]t|\bnot|\bno|\bnever)( (want|need|wish|have|to))* $")


async def read(interpreter: Interpreter, situation: Situation, is_example: bool) -> Reading:
    """`is_example` says that the message is, word for word, an example of the closest workflow."""
    proposed = await _proposed(interpreter, situation, is_example)
    if proposed.by != "model":
        proposed.commands += ids_by_pattern(situation, proposed.commands)
    commands, refused = check(proposed.commands, situation)
    return Reading(
        commands=commands,
        by=proposed.by,
        refused=refused,
        shortlist={it.workflow: it.score for it in situation.shortlist},
        # A reader that got the message wrong is not believed about what it holds.
        has_nothing_to_keep=proposed.has_nothing_to_keep and not refused,
    )


async def _proposed(interpreter: Interpreter, situation: Situation, is_example: bool) -> Reading:
    if situation.wants_yes_or_no and (verb := bare_answer(situation.message)):
        answer = Command(do=verb, quote=situation.message)
        return Reading(commands=[answer], has_nothing_to_keep=True)
    if (sure := _sure(situation, is_example)) is not None:
        return Reading(commands=sure)
    try:
        return (await interpreter.answer(WhatIsSaid(situation))).model_copy(update={"by": "model"})
    except ModelError as error:
        log.warning("Reading only buttons, ids and a wish for a person: %s", error)
        return Reading(commands=_without_a_model(situation), by="fallback")


def bare_answer(message: str) -> Verb | None:
    """What a message that is only a yes or a no does, as the buttons' words are."""
    text = fold(message)
    if _BARE_YES.fullmatch(text):
        return "confirm"
    return "decline" if _BARE_NO.fullmatch(text) else None


def _sure(situation: Situation, is_example: bool) -> list[Command] | None:
    """A message that is nothing but an answer, or an example."""
    message, task, name = situation.message, situation.task, situation.waiting_for
    if not message:
        return []
    number = fold(message).rstrip(".。")
    if isinstance(task, Choosing) and number in ("1", "2"):
        return [Command(do="start", quote=message, workflow=task.choices[int(number) - 1])]
    if number in (str(place) for place in range(1, len(situation.options) + 1)):
        return [Command(do="set", quote=message, detail=name, value=number)]
    if situation.continues and not situation.shortlist:  # It is only an id.
        return [] if situation.in_hand else _start(situation, situation.closest)
    if name and not situation.options:
        detail = situation.pack.details[name]
        if fold(message).rstrip(".。") in map(fold, detail.choices):
            return [Command(do="set", quote=message, detail=name)]
    held = (detail for key, detail in situation.pack.details.items() if key in task.details)
    may_mean_another = any(detail.is_set_aside_by(message) for detail in held)
    if is_example and not (situation.question or situation.given or may_mean_another):
        workflow = situation.pack.workflow(situation.closest[0])
        details = (situation.pack.details[it] for it in workflow.collects) if workflow else ()
        if not any(it.description and not it.pattern for it in details):
            return _start(situation, situation.closest[:1])
    return None


def _without_a_model(situation: Situation) -> list[Command]:
    """No workflow is guessed at. Whoever asks for a person still gets one."""
    wish = apparent_wish(situation.message)
    private = [Command(do=wish, quote=situation.message)] if wish else []
    text = fold(situation.message)
    if any(not _NEGATED.search(text[: it.start()][-40:]) for it in _WANTS_A_PERSON.finditer(text)):
        return [*private, Command(do="person", quote=situation.message)]
    if situation.wants_yes_or_no:
        return [*private, Command(do="unsure", quote=situation.message)]
    return private


def _start(situation: Situation, names: Sequence[str]) -> list[Command]:
    rival = names[1] if names[1:] else None
    return [
        Command(do="start", quote=situation.message, workflow=it, value=rival) for it in names[:1]
    ]
