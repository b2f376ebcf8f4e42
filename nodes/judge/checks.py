"""The model proposes and code disposes: the checks between a proposal and the ledger."""

from collections.abc import Sequence

from pydantic import BaseModel

from najimi.nodes.judge.proposal import Operation, Proposal
from najimi.stores.layers.slots import REPLY_STYLES, find_slot
from najimi.stores.records import Hit
from najimi.text.folding import find_span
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


def check(proposal: Proposal, message: str, nearby: Sequence[Hit]) -> CheckedProposal:
    steps = [step for op in proposal.operations if (step := _check(op, message, nearby))]
    if proposal.operations and not steps:
        return CheckedProposal(reason="The message does not say what the judge proposed.", steps=[])
    return CheckedProposal(reason=clip(proposal.reason, 300), steps=steps)


def _check(operation: Operation, message: str, nearby: Sequence[Hit]) -> CheckedOperation | None:
    quote = find_span(message, operation.quote)
    if quote is None or not any(map(str.isalnum, quote)):
        return None
    slot = find_slot(clip(operation.slot or "", 40))
    if slot.name == "reply_style" and operation.value in REPLY_STYLES:
        value = operation.value
    else:
        value = find_span(message, operation.value) or quote
    if holds_secret(value):
        return None
    step = CheckedOperation(
        **{**dict(operation), "quote": quote, "value": value, "slot": slot.name or None}
    )
    if step.action == "insert":
        return step

    # The judge names a memory by its place in the list it was shown, so it can reach no other.
    if step.target is None or not 0 <= step.target < len(nearby):
        return _as_insert(step)
    target = nearby[step.target]
    if step.action == "update" and slot.description and target.slot not in (None, slot.name):
        return _as_insert(step) if find_slot(str(target.slot)).description else _on(step, target)
    # A new name for the target's slot is still that slot.
    keeps_own_slot = bool(slot.description) or target.slot is None
    return _on(step, target, slot=step.slot if keeps_own_slot else target.slot)


def _on(step: CheckedOperation, target: Hit, **changes: object) -> CheckedOperation:
    return step.model_copy(update={"target_id": target.id, **changes})


def _as_insert(step: CheckedOperation) -> CheckedOperation:
    """What the customer said is kept, though the memory that it was meant to change is not."""
    ending = {"slot": None, "value": step.quote} if step.action == "delete" else {}
    return step.model_copy(update={"action": "insert", **ending})
