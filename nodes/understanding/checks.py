"""The model proposes and code disposes: the checks between a model's commands and the workflow."""

import re
from collections.abc import Sequence
from typing import Any

from najimi.nodes.understanding.commands import Command
from najimi.nodes.understanding.situation import Situation
from najimi.packs.options import Option, is_all_but, pick
from najimi.packs.workflow import Workflow
from najimi.text.folding import find_span
from najimi.text.secrets import holds_secret

MOST_COMMANDS = 30
_AGAINST_A_YES = ("decline", "correct", "unsure", "call_off", "rule_out")


class _RefusedError(Exception):
    pass


def check(proposed: Sequence[Command], situation: Situation) -> tuple[list[Command], list[str]]:
    """The commands that the message bears out, and why each of the others was refused."""
    kept: list[Command] = []
    refused: list[str] = []
    # A detail may be given before the request that it belongs to.
    for command in sorted(proposed[:MOST_COMMANDS], key=lambda it: it.do == "set"):
        try:
            kept.append(_checked(command, situation, kept))
        except _RefusedError as error:
            refused.append(f"{' '.join(filter(None, [command.do, command.detail]))}: {error}")
    if situation.in_hand and any(it.do in ("confirm", "decline") for it in kept):
        # "Yes, book it" asks for no second booking.
        kept = [it for it in kept if (it.do, it.workflow) != ("start", situation.in_hand.name)]
    kept += _by_pattern(situation, kept)
    # A change that could not be read is still no yes.
    lost_a_change = any(it.do == "set" and (it.quote or it.value) for it in proposed) and any(
        it.startswith("set") for it in refused
    )
    if situation.wants_yes_or_no and (
        lost_a_change or any(it.do in _AGAINST_A_YES for it in proposed)
    ):
        if yes := [it for it in kept if it.do == "confirm"]:
            refused.append("confirm: the message also objects, or changes something")
        kept = [it for it in kept if it.do != "confirm"]
        if (yes or lost_a_change) and not any(it.do in _AGAINST_A_YES[:-1] for it in kept):
            kept.append(Command(do="correct", quote=situation.message))
    elif situation.wants_yes_or_no and refused and not kept:
        kept.append(Command(do="unsure", quote=situation.message))
    return kept, refused


def wanted_words(message: str, commands: Sequence[Command]) -> str:
    """The message without what it rules out. "All but the lamp" needs its lamp, and stays whole."""
    for command in commands:
        if command.do == "rule_out" and not is_all_but(message, command.quote):
            message = message.replace(command.quote, " ", 1)
    return message


def _checked(command: Command, situation: Situation, before: Sequence[Command]) -> Command:
    # A wish for privacy that is misquoted is still safer honoured.
    fallback = situation.message if command.do in ("private", "off_record") else None
    if (quote := find_span(situation.message, command.quote) or fallback) is None:
        raise _RefusedError("the quote is not in the message")
    command = command.model_copy(update={"quote": quote})
    if command.do == "person":
        return Command(do="start", quote=quote, workflow=situation.pack.person.name)
    if command.do == "start":
        if situation.pack.workflow(command.workflow) is None:
            raise _RefusedError("the pack has no such workflow")
        rival = (
            situation.pack.workflow(str(command.value))
            if command.value != command.workflow
            else None
        )
        return command.model_copy(update={"value": rival and rival.name})
    if command.do in ("confirm", "decline") and not situation.wants_yes_or_no:
        raise _RefusedError("no yes or no was asked for")
    if command.do != "set":
        return command
    owners = [it for it in _workflows(situation, before) if command.detail in it.collects]
    if not owners:
        raise _RefusedError("no task under way has that detail")
    owner = next((it for it in owners if it.name == command.workflow), owners[0])
    value = _value(command, owner, situation)
    if value is None or holds_secret(str(value)):
        raise _RefusedError("the quote gives no value of its kind")
    return command.model_copy(update={"workflow": owner.name, "value": value})


def _workflows(situation: Situation, commands: Sequence[Command]) -> list[Workflow]:
    started = (situation.workflow(it.workflow) for it in commands if it.do == "start")
    return [*filter(None, started), *situation.open_workflows.values()]


def _value(command: Command, workflow: Workflow, situation: Situation) -> Any:
    name, quote = str(command.detail), command.quote
    detail, step = situation.pack.details[name], workflow.collects[name]
    options = situation.options if name == situation.waiting_for else []
    if options and re.fullmatch(r"\d\d?(, ?\d\d?)*", str(command.value)):
        numbers = [int(it) for it in str(command.value).split(",")]
        picked = [options[n - 1].value for n in numbers if 0 < n <= len(options)]
        if len(picked) != len(numbers) or (len(picked) > 1 and not step.many):
            return None
        return picked if step.many else picked[0]
    found = detail.found_in(quote, situation.today)
    if (detail.through and not detail.pattern) or (step.among and len(found) != 1):
        return quote  # A tool reads it, or it is matched to what a tool returns.
    if detail.is_free:
        return find_span(situation.message, str(command.value or "")) or quote
    # Where code can read the quote, its reading stands: a model is poor at counting days.
    proposed = detail.as_value(command.value)
    if situation.wants_yes_or_no and proposed and found == [situation.task.details.get(name)]:
        return proposed  # "The day after the 5th" is no yes to the 5th, and is shown again.
    if found:
        return proposed if proposed in found else found[0] if len(found) == 1 else None
    if proposed is None and (near := pick(quote, [Option(it, it) for it in detail.choices])):
        return detail.as_value(near[0].value)
    return None if detail.pattern or detail.type in ("email", "phone") else proposed


def _by_pattern(situation: Situation, commands: Sequence[Command]) -> list[Command]:
    """An id that a pattern finds is taken, unless the model has placed it or ruled it out."""
    words, found = wanted_words(situation.message, commands), []
    placed = [it.value for it in commands if it.do == "set"]
    quotes = {it.workflow: it.quote for it in commands if it.do == "start"}
    for workflow in {it.name: it for it in _workflows(situation, commands)}.values():
        if workflow.name in quotes:  # Two requests may share an id, or each have its own.
            placed = [it.value for it in commands if it.do == "set"]
        own = quotes.get(workflow.name, "") if len(quotes) > 1 else ""
        spoken_for = {it.detail for it in commands if it.workflow == workflow.name}
        held = situation.task.details if workflow is situation.in_hand else {}
        # Of two details with one pattern, the one that was asked for comes first.
        order = sorted(workflow.collects, key=lambda it: (it != situation.waiting_for, it in held))
        for name in (it for it in order if it not in spoken_for):
            detail = situation.pack.details[name]
            seen = detail.values_in(wanted_words(own, commands)) or detail.values_in(words)
            values = [it for it in seen if it not in placed]
            if values:
                placed += values
                value = values[0] if len(values) == 1 else values
                found.append(
                    Command(
                        do="set",
                        quote=situation.message,
                        workflow=workflow.name,
                        detail=name,
                        value=value,
                    )
                )
    return found
