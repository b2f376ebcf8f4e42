"""The model proposes and code disposes: the checks between a proposal and the ledger."""

from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel

from najimi.nodes.judge.case_checks import CheckedNote
from najimi.nodes.judge.endings import is_about_another
from najimi.nodes.judge.proposal import Operation, Proposal
from najimi.nodes.judge.statements import checked_statement
from najimi.stores.layers import subjects
from najimi.stores.layers.slots import REPLY_STYLES, find_slot
from najimi.stores.records import Hit, Message
from najimi.text.folding import find_span, fold
from najimi.text.length import clip
from najimi.text.secrets import holds_secret

PLAUSIBLE_YEARS = range(1900, 2200)


class CheckedOperation(Operation):
    """An operation whose quote is the customer's own words."""

    target_id: str | None = None
    drawn_from: tuple[str, ...] = ()


class CheckedProposal(BaseModel):
    reason: str
    steps: list[CheckedOperation]
    answers: dict[str, bool] = {}
    """Doubtful changes, by fact id, that the message confirms or denies."""
    case_notes: list[CheckedNote] = []

    @property
    def keeps_anything(self) -> bool:
        return bool(self.steps or self.answers or self.case_notes)


def check(
    proposal: Proposal,
    message: Message | None,
    nearby: Sequence[Hit],
    notes: Sequence[CheckedNote] = (),
    before: Sequence[Message] = (),
) -> CheckedProposal:
    """`message` is the customer's, and `before` has those that the judge was shown with it."""
    operations = proposal.operations
    steps = [step for op in operations if message and (step := _check(op, message, nearby, before))]
    if (proposal.operations or proposal.case_notes) and not (steps or notes):
        return CheckedProposal(reason="The message does not say what the judge proposed.", steps=[])
    return CheckedProposal(reason=clip(proposal.reason, 300), steps=steps, case_notes=[*notes])


def _check(
    operation: Operation, message: Message, nearby: Sequence[Hit], before: Sequence[Message]
) -> CheckedOperation | None:
    quote = find_span(message.text, operation.quote)
    if quote is None or not any(map(str.isalnum, quote)):
        return None
    worded = checked_statement(operation, quote, message, before, nearby)
    statement, drawn_from = worded or ("", ())
    # A statement may take its subject from the question that the customer answers.
    lent = "\n".join(it.text for it in before if it.source_id in drawn_from)
    slot = find_slot(clip(operation.slot or "", 40))
    if slot.name == "reply_style" and operation.value in REPLY_STYLES:
        value = operation.value
    else:
        borrowed = find_span(lent, operation.value) and find_span(statement, operation.value)
        value = find_span(message.text, operation.value) or borrowed or statement or quote
    if about := _subject(operation.about, message.text, nearby):
        # Slots are the customer's own, so that a daughter's address never replaces theirs.
        slot, value = find_slot(""), quote
    elif subjects.bare(operation.about or ""):
        if not find_span(statement, subjects.bare(operation.about or "")) or not lent:
            return None
        slot = find_slot("")  # Only the statement names the subject, so a purge can take it out.
    if statement and not slot.name and not _changes_a_slot(operation, nearby):
        value = statement
    if holds_secret(value):
        return None
    checked = {"quote": quote, "value": value, "slot": slot.name or None, "about": about}
    wording = {"statement": statement, "drawn_from": drawn_from}
    step = CheckedOperation(**dict(operation) | checked | wording | _period(operation))
    if step.action == "insert":
        return step

    # The judge names a memory by its place in the list it was shown, so it can reach no other.
    if step.target is None or not 0 <= step.target < len(nearby):
        return _as_insert(step)
    target = nearby[step.target]
    if step.action != "delete" and (target.slot if about else target.about and slot.name):
        return _as_insert(step)
    if step.action != "repeat" and is_about_another(operation, target, nearby):
        return _as_insert(step)
    step.about = about or target.about
    theirs = find_slot(target.slot or "")
    if step.action == "update" and slot.description and theirs.name not in ("", slot.name):
        return _as_insert(step) if theirs.description else _on(step, target)
    # A new name for the target's slot is still that slot.
    keeps_own_slot = bool(slot.description) or target.slot is None
    return _on(step, target, slot=step.slot if keeps_own_slot else target.slot)


def _changes_a_slot(operation: Operation, nearby: Sequence[Hit]) -> bool:
    """Then it inherits the slot, and its value must stay bare."""
    targets = (hit for number, hit in enumerate(nearby) if number == operation.target)
    return operation.action != "insert" and any(hit.slot for hit in targets)


def _period(operation: Operation) -> dict[str, date | None]:
    since, until = (
        day if day and day.year in PLAUSIBLE_YEARS else None
        for day in (operation.since, operation.until)
    )
    if since and until and until < since:
        since = until = None
    return {"since": since, "until": until}


def _subject(about: str | None, message: str, nearby: Sequence[Hit]) -> str | None:
    """Named in the message, or else known already."""
    if not (words := subjects.bare(about or "")):
        return None
    known = (it.about for it in nearby if it.about and fold(it.about) == fold(words))
    return find_span(message, words) or next(known, None)


def _on(step: CheckedOperation, target: Hit, **changes: object) -> CheckedOperation:
    return step.model_copy(update={"target_id": target.id, **changes})


def _as_insert(step: CheckedOperation) -> CheckedOperation:
    """What the customer said is kept, though the memory that it was meant to change is not."""
    ending = (
        {"slot": None, "value": step.statement or step.quote} if step.action == "delete" else {}
    )
    return step.model_copy(update={"action": "insert", **ending})
