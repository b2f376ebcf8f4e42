"""Gets a message read: by code where it is sure, and otherwise by the model."""

import logging
from collections.abc import Sequence

from najimi.errors import ModelError
from najimi.models.interpreter import Interpreter
from najimi.nodes.understanding.checks import check
from najimi.nodes.understanding.commands import Command, Reading
from najimi.nodes.understanding.privacy import apparent_wish
from najimi.nodes.understanding.question import WhatIsSaid
from najimi.nodes.understanding.situation import Situation
from najimi.packs.options import Option, by_place
from najimi.stores.tasks import Choosing
from najimi.text.folding import fold

log = logging.getLogger(__name__)

LONGEST_PICK = 16  # characters, as in "the second one."


async def read(interpreter: Interpreter, situation: Situation, is_example: bool) -> Reading:
    """`is_example` says that the message is, word for word, an example of the closest workflow."""
    reading = Reading(shortlist={it.workflow: it.score for it in situation.shortlist})
    if (proposed := _sure(situation, is_example)) is None:
        try:
            proposed, reading.by = await interpreter.answer(WhatIsSaid(situation)), "model"
        except ModelError as error:
            log.warning("Going by the router alone, and confirming nothing: %s", error)
            proposed, reading.by = _without_a_model(situation), "fallback"
    commands = [it for it in proposed if it.do != "nothing_to_keep"]
    reading.has_nothing_to_keep = len(commands) < len(proposed)
    reading.commands, reading.refused = check(commands, situation)
    return reading


def _sure(situation: Situation, is_example: bool) -> list[Command] | None:
    """A message that is nothing but an answer, or an example. A yes is never among them."""
    message, task, name = situation.message, situation.task, situation.waiting_for
    if not message:
        return []
    choices = [Option(it, it) for it in task.choices] if isinstance(task, Choosing) else []
    if len(message) <= LONGEST_PICK and (picked := by_place(message, choices)):
        return [Command(do="start", quote=message, workflow=picked[0].value)]
    if situation.continues and not situation.shortlist:  # It is only an id.
        return [] if situation.in_hand else _start(situation, situation.closest)
    if name and not situation.options:
        detail = situation.pack.details[name]
        if fold(message).rstrip(".。") in map(fold, detail.choices):
            return [Command(do="set", quote=message, detail=name)]
    if is_example and not (situation.question or situation.given):
        workflow = situation.pack.workflow(situation.closest[0])
        details = (situation.pack.details[it] for it in workflow.collects) if workflow else ()
        if not any(it.description and not it.pattern for it in details):
            return _start(situation, situation.closest[:1])
    return None


def _without_a_model(situation: Situation) -> list[Command]:
    """It may start a workflow, which only reads and asks. What would change something waits."""
    wish = apparent_wish(situation.message)
    private = [Command(do=wish, quote=situation.message)] if wish else []
    if situation.wants_yes_or_no:
        return [*private, Command(do="unsure", quote=situation.message)]
    return private + ([] if situation.given else _start(situation, situation.closest))


def _start(situation: Situation, names: Sequence[str]) -> list[Command]:
    rival = names[1] if names[1:] else None
    return [
        Command(do="start", quote=situation.message, workflow=it, value=rival) for it in names[:1]
    ]
