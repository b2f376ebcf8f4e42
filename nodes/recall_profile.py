"""Recall the profile's core, and the other facts that bear on the message."""

from najimi.nodes.desk import Desk
from najimi.nodes.recalling import relevant
from najimi.nodes.state import Json, State, recall, sent_at
from najimi.stores import profile
from najimi.stores.records import Fact, Hit
from najimi.stores.search import current_facts

MOST_SEARCHED = 5


def recall_profile(state: State, desk: Desk) -> Json:
    with desk.store.corpora.open(state["customer"]) as corpus:
        core = {fact.id: fact for fact in profile.core(current_facts(corpus, sent_at(state)))}
    found = relevant(
        state, desk, MOST_SEARCHED, lambda it: isinstance(it, Fact) and it.id not in core
    )
    return recall([*(Hit.of(fact, 1) for fact in core.values()), *found])
