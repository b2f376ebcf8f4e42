"""Patterns that make up for what the small model cannot read in a detail's words."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from najimi.nodes.small_model.option_words import pick
from najimi.nodes.understanding.commands import Command
from najimi.nodes.understanding.situation import Situation
from najimi.packs.details import Detail
from najimi.packs.options import Option
from najimi.text.spelling import narrow, pattern
from najimi.text.values import scan

# Beside a date, these count from it or within it: "a week from Friday", 来月の第2火曜日.
_COUNTS_BEFORE = pattern(
    r"\b(first|second|third|fourth|last|final|\d(st|nd|rd|th)"
    r"|(days?|weeks?|fortnight|months?) (from|after|before)) (the |this |next )?$"
    r"|(第.|最[終後初]の?|[来今翌]月の?)$"
)
_COUNTS_AFTER = pattern(
    r" (of|in) (this |next |the )?month| (after|before) (next|that|the)| week\b"
    r"|の(翌|前|次の)[日週]|(の|から).{1,2}(日|週間)[後前]"
)
_SHIFTS = pattern(r"後ろ|前倒|ずら|遅らせ|早め[てた]|延[ば期]")
_AS_BEFORE = pattern(
    r"\bsame (\w+ )?as (the )?(last time|before)\b|\bsame (problem|issue|error|thing) again\b"
    r"|(この前|前回|この間|先日|前)と同じ"
)


def value_in(detail: Detail, quote: str, situation: Situation) -> Any:
    """The one value that code sees in the quote, unless the words around it may change it."""
    found = detail.found_in(quote, situation.today)
    if detail.type == "date" and _counts_from_a_date(situation.message, situation.today):
        return None
    if not found and (near := pick(quote, [Option(it, it) for it in detail.choices])):
        return near[0].value
    return found[0] if len(found) == 1 else None


def _counts_from_a_date(message: str, today: date) -> bool:
    text = narrow(message)
    return bool(_SHIFTS.search(text)) or any(
        _COUNTS_BEFORE.search(text[: span.start]) or _COUNTS_AFTER.match(text, span.end)
        for span in scan(message, today)
        if span.kind == "date"
    )


def set_aside(situation: Situation) -> list[Command]:
    """The details for which a pack's `another` hears "my other order"."""
    return [
        Command(do="rule_out", detail=name)
        for name, detail in situation.pack.details.items()
        if name in situation.task.details and detail.is_set_aside_by(situation.message)
    ]


def with_the_last_case(situation: Situation, commands: Sequence[Command]) -> list[Command]:
    """ "Same as last time" is never a value. The last case's problem is offered in its place."""
    if not (phrase := _AS_BEFORE.search(situation.message)):
        return list(commands)
    details = situation.pack.details
    vague = [
        it
        for it in commands
        if it.do == "set"
        and details[str(it.detail)].is_free
        and (_AS_BEFORE.search(it.quote) or _is_part_of(phrase, it.quote))
    ]
    kept = [it for it in commands if it not in vague]
    cases = [(key, it) for key, it in situation.known.by_key.items() if it.kind == "case"]
    open_details = [
        name
        for workflow in situation.workflows_for(commands)[:1]
        for name, step in workflow.collects.items()
        if details[name].is_free
        and not (step.among or step.optional or details[name].profile_slot(name))
        and name not in situation.task.details
        and all(it.detail != name for it in kept)
    ]
    if not (cases and open_details):
        return kept
    key, case = cases[-1]
    name = situation.waiting_for if situation.waiting_for in open_details else open_details[0]
    offer = Command(do="set", quote=phrase[0], detail=name, value=case.value, source=key)
    return [*kept, offer.model_copy(update={"is_doubtful": True})]


def _is_part_of(phrase: re.Match[str], words: str) -> bool:
    """The noun may come just after the phrase, as in この前と同じエラー."""
    return words in phrase.string[phrase.start() : phrase.end() + len(words) + 1]
