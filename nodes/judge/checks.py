"""The model proposes and code disposes: the checks between a proposal and the ledger."""

from collections.abc import Sequence

from pydantic import BaseModel

from najimi.nodes.judge.case_checks import CheckedNote
from najimi.nodes.judge.proposal import Operation, Proposal
from najimi.stores.layers import subjects
from najimi.stores.layers.slots import REPLY_STYLES, find_slot
from najimi.stores.records import Hit
from najimi.text.folding import find_span, fold
from najimi.text.length import clip
from najimi.text.secrets import holds_secret


class CheckedOperation(Operation):
    """An operation whose quote and value are the customer's own words."""

    target_id: str | None = None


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
    proposal: Proposal, message: str, nearby: Sequence[Hit], notes: Sequence[CheckedNote] = ()
) -> CheckedProposal:
    steps = [step for op in proposal.operations if (step := _check(op, message, nearby))]
    if (proposal.operations or proposal.case_notes) and not (steps or notes):
        return CheckedProposal(reason="The message does not say what the judge proposed.", steps=[])
    return CheckedProposal(reason=clip(proposal.reason, 300), steps=steps, case_notes=[*notes])


def _check(operation: Operation, message: str, nearby: Sequence[Hit]) -> CheckedOperation | None:
    quote = find_span(message, operation.quote)
    if quote is None or not any(map(str.isalnum, quote)):
        return None
    slot = find_slot(clip(operation.slot or "", 40))
    if slot.name == "reply_style" and operation.value in REPLY_STYLES:
        value = operation.value
    else:
        value = find_span(message, operation.value) or quote
    if about := _subject(operation.about, message, nearby):
        # Slots are the customer's own, so that a daughter's address never replaces theirs.
        slot, value = find_slot(""), quote
    if holds_secret(value) or (about is None and subjects.bare(operation.about or "")):
        return None
    checked = {"quote": quote, "value": value, "slot": slot.name or None, "about": about}
    step = CheckedOperation(**dict(operation) | checked)
    if step.action == "insert":
        return step

    # The judge names a memory by its place in the list it was shown, so it can reach no other.
    if step.target is None or not 0 <= step.target < len(nearby):
        return _as_insert(step)
    target = nearby[step.target]
    if step.action != "delete" and (target.slot if about else target.about and slot.name):
        return _as_insert(step)
    step.about = about or target.about
    theirs = find_slot(target.slot or "")
    if step.action == "update" and slot.description and theirs.name not in ("", slot.name):
        return _as_insert(step) if theirs.description else _on(step, target)
    # A new name for the target's slot is still that slot.
    keeps_own_slot = bool(slot.description) or target.slot is None
    return _on(step, target, slot=step.slot if keeps_own_slot else target.slot)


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
    ending = {"slot": None, "value": step.quote} if step.action == "delete" else {}
    return step.model_copy(update={"action": "insert", **ending})
