"""Recall the profile's core, and the other facts that bear on the message."""

from najimi.nodes import Services
from najimi.nodes.judge import doubts
from najimi.nodes.recall.search import relevant
from najimi.nodes.state import DoubtToRaise, State, recall, sent_at
from najimi.stores.layers import profile, subjects
from najimi.stores.records import Hit

MOST_SEARCHED = 5
MOST_LINKED = 6


def recall_profile(state: State, services: Services) -> State:
    """A fact that is there only for being in the core, or linked to a hit, has a score of 0."""
    with services.store.corpora.open(state["customer"]) as corpus:
        current = corpus.current(sent_at(state))
        doubt = doubts.next_question(corpus.singled_out.values(), current, state["language"])
        about_others = corpus.true_of_others(sent_at(state))
    core = {fact.id: Hit.of(fact, 0) for fact in profile.core(current)}
    found = relevant(state, services, "profile", MOST_SEARCHED + len(core))
    others = [hit for hit in found if hit.id not in core][:MOST_SEARCHED]
    core |= {hit.id: hit for hit in found if hit.id in core}
    texts = [state["incoming"]["text"], *(hit.text for hit in found)]
    reached = [Hit.of(fact, 0) for fact in subjects.linked(texts, about_others)]
    known = {hit.id for hit in (*core.values(), *others)}
    others += [hit for hit in reached if hit.id not in known][:MOST_LINKED]
    return recall([*core.values(), *others]) | {
        "doubt": DoubtToRaise(id=doubt[0], question=doubt[1]) if doubt else None
    }
