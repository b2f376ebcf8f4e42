"""Recall the profile's core, and the other facts that bear on the message."""

from najimi.nodes import Services
from najimi.nodes.judge import doubts
from najimi.nodes.recall.search import corpus_of, relevant
from najimi.nodes.state import DoubtToRaise, State, recall, sent_at
from najimi.stores.layers import profile, subjects
from najimi.stores.records import Hit

BY_SCORE, MOST_SEARCHED, CANDIDATES = 2, 12, 30
MOST_LINKED = 6
FAINT = 0.05
"""Once some facts bear on the message, this much relevance earns others a place."""
FAR_BEHIND = 0.14
"""Unless they are this much further from the message than the closest fact is."""


def recall_profile(state: State, services: Services) -> State:
    """A fact that is there only for being in the core, or linked to a hit, has a score of 0."""
    with corpus_of(state, services) as corpus:
        current = corpus.current(sent_at(state))
        doubt = doubts.next_question(corpus.singled_out.values(), current, state["language"])
        about_others = corpus.true_of_others(sent_at(state))
    core = {fact.id: Hit.of(fact, 0) for fact in profile.core(current)}
    most = CANDIDATES + len(core)
    found = relevant(state, services, "profile", most)
    others = [hit for hit in found if hit.id not in core][:BY_SCORE]
    if len(others) == BY_SCORE:
        # A preference seldom shares a word with the question that it bears on.
        near = found
        if len(found) < most:
            near = relevant(state, services, "profile", most, least=FAINT)
        taken = {*core, *(hit.id for hit in others)}
        rest = [hit for hit in _worth_a_place(near, found) if hit.id not in taken]
        others += rest[: MOST_SEARCHED - BY_SCORE]
    core |= {hit.id: hit for hit in found if hit.id in core}
    texts = [state["incoming"]["text"], *(hit.text for hit in found[:MOST_LINKED])]
    reached = [Hit.of(fact, 0) for fact in subjects.linked(texts, about_others)]
    known = {hit.id for hit in (*core.values(), *others)}
    others += [hit for hit in reached if hit.id not in known][:MOST_LINKED]
    return recall([*core.values(), *others]) | {
        "doubt": DoubtToRaise(id=doubt[0], question=doubt[1]) if doubt else None
    }


def _worth_a_place(near: list[Hit], relevant_hits: list[Hit]) -> list[Hit]:
    """The closest first. Where one fact stands out, few others are needed."""
    least = max(map(_closeness, near), default=0) - FAR_BEHIND
    sure = {hit.id for hit in relevant_hits}
    kept = (hit for hit in near if hit.id in sure or _closeness(hit) >= least)
    return sorted(kept, key=_closeness, reverse=True)


def _closeness(hit: Hit) -> float:
    return hit.signals.get("meaning", 0) + hit.signals.get("resemblance", 0)
