"""Whether a fact that a small model has read is lastingly true, and its value stands alone."""

from dataclasses import replace

from najimi.models.interpreter import SmallModel
from najimi.nodes.judge.facts import Claim
from najimi.nodes.judge.heads import STANDS_ALONE
from najimi.nodes.judge.kinds import Kind
from najimi.text.length import clip

FIELDS = {
    "name": "Name",
    "home": "Lives in",
    "contact": "Reach them by",
    "avoid": "Topic to avoid",
    "health": "Health or access need",
    "job": "Job",
    "plan": "Subscription tier",
    "device": "Hardware they own",
    "likes": "Hobby or taste",
}
IN_PASSING = ("name", "phone", "email", "health", "plan", "device")
"""What a complaint or a request can also tell."""
LASTING_FROM = 0.5
FREE_FROM = 0.7
SUITS_FROM = 0.5
SUITS_IN_PASSING_FROM = 0.9


def may_hold_a_fact(kind: Kind) -> bool:
    if kind.lasting >= LASTING_FROM:
        return kind.kept or kind.lasting >= FREE_FROM
    return kind.kept and kind.label in IN_PASSING and kind.roles["none"] < LASTING_FROM


def without_junk(model: SmallModel, fact: Claim, kind: Kind) -> Claim | None:
    """A lasting sentence whose value does not suit its slot is kept whole, outside any slot."""
    is_lasting = kind.lasting >= LASTING_FROM
    if not (is_lasting or fact.label in IN_PASSING):
        return None
    if field := FIELDS.get(fact.label):
        suits = STANDS_ALONE.odds(model, f"{field}: {clip(fact.value, 80)}")["yes"]
        if suits >= (SUITS_FROM if is_lasting else SUITS_IN_PASSING_FROM):
            return fact if fact.slot or is_lasting else None
    elif fact.label != "other":
        return fact
    return replace(fact, label="other", slot=None) if kind.lasting >= FREE_FROM else None
