"""Second question: which facts does a kept sentence state, and in which slots?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from najimi.nodes.small_model.asking import FewShot, SmallModel, as_shown, likeliest
from najimi.nodes.small_model.kinds import Kind
from najimi.stores.layers.slots import REPLY_STYLES, Slot, find_slot

QUESTION = FewShot.load("facts")
SLOTS_QUESTION = FewShot.load("slots")

# The model's label for each slot. No two start alike, so one step of the model scores them all.
SLOT_OF = {
    "name": "name",
    "home": "address",
    "phone": "phone",
    "email": "email",
    "contact": "contact_method",
    "language": "language",
    "length": "reply_style",
    "avoid": "avoid_topics",
    "health": "needs",
    "job": "occupation",
    "plan": "plan",
    "device": "devices",
    "likes": "hobbies",
    "other": None,
    "ended": None,
}
# The answer's last line, which also says whether the customer hedged.
CLOSINGS = ("sure", "maybe")
MOST_FACTS = 4
SINGLE_SLOT_FROM = 0.6
ENDED_FROM = 0.3
PACKS_SLOT_FROM = 0.8


@dataclass(frozen=True)
class Claim:
    label: str
    slot: str | None
    value: str

    @property
    def ended(self) -> bool:
        return self.label == "ended"


@dataclass(frozen=True)
class Claims:
    facts: list[Claim]
    certainty: float
    """The probability that the customer did not hedge."""


def read_facts(model: SmallModel, sentence: str, asked: str | None, kind: Kind) -> Claims:
    """At least one fact, since the sentence is already known to be worth keeping."""
    shown, answer = as_shown(sentence, asked), ""
    facts: list[Claim] = []
    odds = _agreement(QUESTION.odds(model, shown, [*SLOT_OF]), kind.odds)
    while True:
        label = likeliest({label: odds[label] for label in SLOT_OF})
        answer += f"{label}:"
        value = _read_value(model, sentence, shown, answer, label)
        if any(fact.value == value for fact in facts):
            break
        facts.append(Claim(label, _safe_slot(label, odds[label]), value))
        answer += f" {value}\n"
        odds = QUESTION.odds(model, shown, [*SLOT_OF, *CLOSINGS], answer)
        if len(facts) == MOST_FACTS or odds["sure"] + odds["maybe"] >= 0.5:
            break
    return Claims(facts, certainty=1 - odds.get("maybe", 0))


def in_a_packs_slot(model: SmallModel, sentence: str, fact: Claim, slots: Sequence[Slot]) -> Claim:
    if not slots or fact.ended or find_slot(fact.slot or "").lasting:
        return fact
    fields = "; ".join(f"{slot.name} ({slot.description})" for slot in slots)
    names = [*(slot.name for slot in slots), "none"]
    odds = SLOTS_QUESTION.odds(model, f"Fields: {fields}\nSentence: {sentence}", names)
    name = likeliest(odds)
    return replace(fact, slot=name) if name != "none" and odds[name] >= PACKS_SLOT_FROM else fact


def _agreement(said: Mapping[str, float], read: Mapping[str, float]) -> dict[str, float]:
    """The model's answer and the head's reading err on different sentences, so both count."""
    both = {label: said[label] ** 0.5 * read[label] + 1e-12 for label in SLOT_OF}
    if read["ended"] < ENDED_FROM:
        both["ended"] = 0
    return {label: weight / sum(both.values()) for label, weight in both.items()}


def _read_value(model: SmallModel, sentence: str, shown: str, answer: str, label: str) -> str:
    if SLOT_OF[label] == "reply_style":
        styles = [f" {style}" for style in REPLY_STYLES]
        return likeliest(QUESTION.odds(model, shown, styles, answer)).strip()
    return model.copy_span(QUESTION.about(shown, answer), sentence).strip()


def _safe_slot(label: str, probability: float) -> str | None:
    """A wrong single-valued slot would close a true value, whereas a free fact harms nothing."""
    slot = SLOT_OF[label]
    if slot and not find_slot(slot).many and probability < SINGLE_SLOT_FROM:
        return None
    return slot
