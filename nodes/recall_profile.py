"""Recall the profile's core, and the other facts that bear on the message."""

from najimi.nodes import Services
from najimi.nodes.judge import doubts
from najimi.nodes.recall.search import relevant
from najimi.nodes.state import DoubtToRaise, State, recall, sent_at
from najimi.stores.layers import profile
from najimi.stores.records import Hit

MOST_SEARCHED = 5


def recall_profile(state: State, services: Services) -> State:
    """A fact that is there only because it is in the core has a score of 0."""
    with services.store.corpora.open(state["customer"]) as corpus:
        current = corpus.current(sent_at(state))
        doubt = doubts.next_question(corpus.singled_out.values(), current, state["language"])
    core = {fact.id: Hit.of(fact, 0) for fact in profile.core(current)}
    found = relevant(state, services, "profile", MOST_SEARCHED + len(core))
    others = [hit for hit in found if hit.id not in core][:MOST_SEARCHED]
    core |= {hit.id: hit for hit in found if hit.id in core}
    return recall([*core.values(), *others]) | {
        "doubt": DoubtToRaise(id=doubt[0], question=doubt[1]) if doubt else None
    }
