"""Has a small model fill in a workflow's details, each with words copied from the message."""

import json
import re
from collections.abc import Sequence

from najimi.nodes.small_model.asking import FewShot, SmallModel, likeliest
from najimi.nodes.small_model.making_up import value_in
from najimi.nodes.small_model.option_words import closest_to, is_all_but, pick
from najimi.nodes.understanding.commands import Command
from najimi.nodes.understanding.situation import Situation
from najimi.packs.details import Detail
from najimi.packs.workflow import Workflow
from najimi.text.folding import fold
from najimi.text.length import clip, within_tokens
from najimi.text.sentences import sentences

FORM = FewShot.load("form")
NOT_MEANT = FewShot.load("not_meant")
WHICH = FewShot.load("which")

LONGEST_MESSAGE = 200  # tokens
STATED_FROM = 0.5
SEEN_AND_STATED_FROM = 0.05
RULED_OUT_FROM = 0.6
PICKED_FROM = 0.5
MOST_CONTRASTS = 2
MOST_TO_PICK_FROM = 20
_LETTERS = "ABCDEFGHIJKLMNOPQRST"

# With none of these, nothing in the message is set against anything else.
_CONTRAST = re.compile(
    r"\b(not|instead|rather|from|was|than|keep\w*|leave|stays?)\b|n['’]t\b"
    r"|な[いく]|から|ません|そのまま|残[しす]",
    re.IGNORECASE,
)


def may_change(situation: Situation, workflow: Workflow) -> bool:
    """Whether code sees a value in the message that differs from the one in hand."""
    held = situation.task.details
    return any(
        value != held.get(name)
        for name in workflow.collects
        for value in situation.pack.details[name].found_in(situation.message, situation.today)
    )


def ruled_out(model: SmallModel, situation: Situation, workflow: Workflow) -> list[Command]:
    """It is asked only for details that code finds, since code cannot see a "not"."""
    details = [(situation.pack.details[name], step) for name, step in workflow.collects.items()]
    is_found = any(
        it.through or step.among or it.values_in(situation.message) for it, step in details
    )
    contrasting = [it for it in sentences(situation.message) if is_found and _CONTRAST.search(it)]
    spans = (
        _span(model, NOT_MEANT, _one_line(it), '{"not":', it, RULED_OUT_FROM)[0]
        for it in contrasting[-MOST_CONTRASTS:]
    )
    # In "The lamp order, I don't think it has come", the "not" is about something else.
    against = [it for it in re.split("[,;、]", situation.message) if _CONTRAST.search(it)]
    return [
        Command(do="rule_out", quote=span)
        for span in spans
        if span and any(span.split(",")[0] in it for it in against)
        if not is_all_but(situation.message, span)  # "All but the lamp" needs its lamp.
    ]


def fill(
    model: SmallModel, situation: Situation, workflow: Workflow, words: str, *, answers: bool
) -> list[Command]:
    """`answers` says that the message answers the open question."""
    asked = situation.waiting_for if workflow is situation.in_hand else None
    if asked and answers and situation.options:
        return _pick_an_option(model, situation, asked, words)
    details = {
        name: detail
        for name, step in workflow.collects.items()
        if not ((detail := situation.pack.details[name]).through or step.among)
    }
    found = _form(model, situation, details, asked if answers else None)
    if asked and answers and asked in details and asked not in found:
        detail = details[asked]
        if not (detail.pattern or (found and detail.is_free)):
            found[asked] = situation.message
    commands = []
    for name, quote in found.items():
        # A span is too little to tell a choice by, when the whole message is about it.
        is_all_about_it = answers and name == asked and len(found) == 1
        value = _value(model, situation, details[name], quote, whole=is_all_about_it)
        if value or details[name].is_free or details[name].found_in(quote, situation.today):
            read = value or value_in(details[name], quote, situation)
            if read is None and details[name].type == "date":
                quote = situation.message  # Code must not read the date without its surroundings.
            commands.append(
                Command(do="set", quote=quote, workflow=workflow.name, detail=name, value=read)
            )
    return commands


def _form(
    model: SmallModel, situation: Situation, details: dict[str, Detail], asked: str | None
) -> dict[str, str]:
    """The words that give each detail."""
    message = situation.message
    seen = {name: it.found_in(message, situation.today) for name, it in details.items()}
    lines = [f"{name}: {clip(it.meaning, 80)}" for name, it in details.items()]
    lead = f"(Asked for {asked}) " if asked else ""
    shown = "\n".join([*lines, f"Message: {lead}{_one_line(message)}"])
    answer, found = "{", dict[str, tuple[str, float]]()
    for name, detail in details.items():
        is_held = situation.in_hand is not None and name in situation.task.details
        if not (_may_be_stated(detail, seen[name], details) or (detail.is_free and is_held)):
            continue
        answer += f'{", " * (answer != "{")}"{name}":'
        least = SEEN_AND_STATED_FROM if seen[name] else STATED_FROM
        span, odds = _span(model, FORM, shown, answer, message, least)
        answer += f" {json.dumps(span, ensure_ascii=False)}"
        if span:
            found[name] = (span, odds)
    # Words that are exactly one of a detail's choices belong to it, and not to a free detail.
    for name, detail in details.items():
        for other in [it for it in found if details[it].is_free and it != asked]:
            is_unspoken = name not in found or found[name][0] == found[other][0]
            if is_unspoken and fold(found[other][0]) in map(fold, detail.choices):
                found[name] = found.pop(other)
    # The same words give one detail: the one that the model was surest of.
    owner = {span: name for name, (span, _) in sorted(found.items(), key=lambda it: it[1][1])}
    return {name: span for name, (span, _) in found.items() if owner[span] == name}


def _may_be_stated(detail: Detail, seen: Sequence[object], details: dict[str, Detail]) -> bool:
    if detail.pattern:
        # Code takes a lone id by itself.
        return len(seen) > 1 and sum(it.pattern == detail.pattern for it in details.values()) > 1
    if detail.type in ("text", "boolean") and len(detail.choices) <= MOST_TO_PICK_FROM:
        return bool(detail.description or detail.choices or detail.type == "boolean")
    return bool(seen)


def _span(
    model: SmallModel, prompt: FewShot, shown: str, answer: str, source: str, least: float = 0.5
) -> tuple[str | None, float]:
    odds = prompt.odds(model, shown, (' "', " null"), answer)[' "']
    if odds < least:
        return None, odds
    return model.copy_span(prompt.about(shown, f'{answer} "'), source).strip(), odds


def _value(
    model: SmallModel, situation: Situation, detail: Detail, quote: str, *, whole: bool
) -> str | None:
    """For words that name a choice without spelling it, as "the fastest" may name a plan."""
    labels = ("true", "false") if detail.type == "boolean" else detail.choices
    if not labels or detail.found_in(quote, situation.today) or len(labels) > MOST_TO_PICK_FROM:
        return None
    number = _which(model, detail.meaning, labels, situation.message if whole else quote)
    return None if number is None else labels[number]


def _pick_an_option(
    model: SmallModel, situation: Situation, name: str, words: str
) -> list[Command]:
    options, detail = situation.options, situation.pack.details[name]
    many = situation.in_hand is not None and situation.in_hand.collects[name].many
    closest = closest_to(words, options)
    if detail.through or pick(words, options, many=many) or len(closest) > MOST_TO_PICK_FROM:
        return []  # The workflow reads these words itself.
    number = _which(model, detail.meaning, [it.label for it in closest], words)
    if number is None:
        return []
    place = str(options.index(closest[number]) + 1)
    return [Command(do="set", quote=situation.message, detail=name, value=place)]


def _which(model: SmallModel, meaning: str, labels: Sequence[str], words: str) -> int | None:
    listed = [f"{letter}. {clip(it, 120)}" for letter, it in zip(_LETTERS, labels, strict=False)]
    shown = "\n".join([clip(meaning, 80), *listed, f"Message: {_one_line(words)}"])
    odds = WHICH.odds(model, shown, [*_LETTERS[: len(labels)], "none"])
    best = likeliest(odds)
    return _LETTERS.index(best) if best != "none" and odds[best] >= PICKED_FROM else None


def _one_line(message: str) -> str:
    return " ".join(within_tokens(message, LONGEST_MESSAGE).split())
