"""Whether a fact that a small model has read is lastingly true, and its value stands alone."""

import re
from dataclasses import replace

from najimi.nodes.small_model.asking import FewShot, SmallModel
from najimi.nodes.small_model.facts import Claim
from najimi.nodes.small_model.heads import STANDS_ALONE
from najimi.nodes.small_model.kinds import Kind
from najimi.nodes.small_model.periods import last_day
from najimi.stores.records import now
from najimi.text.length import clip
from najimi.text.spelling import narrow

THINGS = FewShot.load("things")
SORTS = ("machine", "software", "game", "part", "other")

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
SHAPES = {"email": re.compile(r"\S@\w"), "phone": re.compile(r"(?:\d\D{0,2}){6}")}
STREET_ADDRESS = re.compile(r"\b\d+[A-Za-z]?,? [^\W\d]\S* [^\W\d]|\d-\d|丁目|番地")
IN_PASSING = ("name", "home", "phone", "email", "health", "job", "plan", "device")
"""Facts that a complaint or a request can mention in passing."""
LOOSE = ("other", "likes")
"""Nearly any remark looks like one of these to the KINDS head."""
LASTING_FROM = 0.5
LOOSE_FROM = 0.6
PLAIN_FROM = 0.9
FREE_FROM = 0.8
SUITS_FROM = 0.5
STREET_SUITS_FROM = 0.1
"""The head doubts a street with no town, but is sure that "10 minutes away" is no address."""
IN_PASSING_FROM = 0.5
SUITS_IN_PASSING_FROM = 0.9


def may_hold_a_fact(kind: Kind) -> bool:
    in_passing = _is_in_passing(kind.label, kind) and kind.roles["none"] < LASTING_FROM
    return kind.kept and (is_lasting(kind) or _is_plainly(kind.label, kind) or in_passing)


def without_junk(model: SmallModel, fact: Claim, kind: Kind) -> Claim | None:
    """A lasting sentence whose value does not suit its slot is kept whole, outside any slot."""
    lasts = is_lasting(kind)
    is_plain = _is_plainly(fact.label, kind)
    if not (lasts or is_plain or _is_in_passing(fact.label, kind)):
        return None
    if fact.label in (*FIELDS, *SHAPES):
        least = SUITS_FROM if lasts or is_plain else SUITS_IN_PASSING_FROM
        if lasts and fact.label == "home" and STREET_ADDRESS.search(narrow(fact.value)):
            least = STREET_SUITS_FROM
        if _suits(model, fact, least):
            return fact if fact.slot or lasts else None
        return replace(fact, label="other", slot=None) if kind.lasting >= FREE_FROM else None
    # A reply style is not copied from the sentence, so nothing else would show it to be wrong.
    is_sure = kind.lasting >= FREE_FROM or is_plain
    return fact if is_sure or fact.label != "length" else None


def is_only_a_remark(fact: Claim, kind: Kind, sentence: str, asked: str | None) -> bool:
    """Small talk is full of sentences that look a little like a taste or a habit."""
    if fact.label not in LOOSE or fact.slot not in (None, "hobbies") or _names_a_time(sentence):
        return False
    # What needed its question to be understood cannot be kept whole.
    is_kept_whole = fact.slot is None or fact.value == sentence
    return _lasting(kind) * kind.worth < LOOSE_FROM or bool(asked and is_kept_whole)


def _names_a_time(sentence: str) -> bool:
    """ "Away until Friday" does not last, and is kept until then."""
    return last_day(sentence, now()) is not None


def _suits(model: SmallModel, fact: Claim, least: float) -> bool:
    value = clip(fact.value, 80)
    if shape := SHAPES.get(fact.label):
        return bool(shape.search(narrow(value)))
    if STANDS_ALONE.odds(model, f"{FIELDS[fact.label]}: {value}")["yes"] < least:
        return False
    # To the head, any product's name looks like hardware. The model knows which are.
    return fact.label != "device" or THINGS.odds(model, value, SORTS)["machine"] >= SUITS_FROM


def _is_in_passing(label: str, kind: Kind) -> bool:
    return label in IN_PASSING and kind.odds[label] >= IN_PASSING_FROM


def is_lasting(kind: Kind) -> bool:
    return _lasting(kind) >= LASTING_FROM


def _lasting(kind: Kind) -> float:
    """A request often gives a lasting fact as its reason, and then the KINDS head knows best."""
    return kind.lasting + (kind.roles["asks"] if kind.worth >= PLAIN_FROM else 0)


def _is_plainly(label: str, kind: Kind) -> bool:
    """The KINDS head is sure of the slot, and the ROLES head finds no complaint."""
    is_sure = label not in LOOSE and kind.odds[label] >= PLAIN_FROM
    return is_sure and kind.roles["problem"] + kind.roles["tried"] < LASTING_FROM
