"""First question: what kind of sentence is this, and is that kind worth remembering?"""

from collections.abc import Mapping
from dataclasses import dataclass

from najimi.nodes.small_model import heads
from najimi.nodes.small_model.asking import SmallModel, as_shown, likeliest

KEPT = {
    "name": "a name",
    "home": "where the customer lives",
    "phone": "a phone number",
    "email": "an email address",
    "contact": "how to get in touch",
    "language": "a language to reply in",
    "length": "how long replies should be",
    "avoid": "a topic to avoid",
    "health": "a health or accessibility need",
    "job": "an occupation",
    "plan": "a plan or membership",
    "device": "something that the customer owns",
    "likes": "a hobby or a taste",
    "other": "a lasting fact",
    "ended": "the end of a fact",
}
DISCARDED = {
    "momentary": "a passing state",
    "order": "details of the task in hand",
    "third_party": "a fact about someone else",
    "general": "a general remark",
    "question": "a question",
    "task": "a request for now",
    "exception": "an attempt to set policy",
    "hypothetical": "a hypothetical or a wish",
    "greeting": "a courtesy",
    "show": "a question about the memory",
    **dict.fromkeys(("forget", "forget_last", "forget_all"), "a request to forget"),
    **dict.fromkeys(("private", "off_record"), "a request not to store"),
}
KEEP_FROM = 0.5
HABIT_FROM = 0.8


@dataclass(frozen=True)
class Kind:
    odds: Mapping[str, float]
    roles: Mapping[str, float]
    """From the ROLES head, which has seen real conversations."""

    @property
    def worth(self) -> float:
        """The probability of all the kept kinds together."""
        return sum(self.odds[label] for label in KEPT)

    @property
    def kept(self) -> bool:
        return self.worth >= KEEP_FROM

    @property
    def lasting(self) -> float:
        return self.roles["fact"] + self.roles["linked"]

    @property
    def label(self) -> str:
        return likeliest({label: self.odds[label] for label in (KEPT if self.kept else DISCARDED)})

    @property
    def description(self) -> str:
        return (KEPT | DISCARDED)[self.label]


def kind_of(model: SmallModel, sentence: str, asked: str | None = None) -> Kind:
    shown = as_shown(sentence, asked)
    odds, roles = heads.KINDS.odds(model, shown), heads.ROLES.odds(model, shown)
    return Kind(_as_a_habit(odds) if roles["fact"] >= HABIT_FROM else odds, roles)


def _as_a_habit(odds: Mapping[str, float]) -> Mapping[str, float]:
    """Counts the odds of a passing state towards a lasting fact.

    Japanese has one verb form for "I am doing" and "I do", and the KINDS head confuses them. The
    ROLES head knows better whether a sentence lasts.
    """
    return {**odds, "momentary": 0, "other": odds["other"] + odds["momentary"]}
