"""Recall what left the window, and what the customer said that the judge has yet to see."""

from najimi.nodes import Services
from najimi.nodes.state import State, in_window, recall
from najimi.stores.queues import verdicts
from najimi.stores.records import Hit

MOST_UNJUDGED = 8


def recall_short_term(state: State, services: Services) -> State:
    with services.store.ledger.read(state["customer"]) as reader:
        unjudged = verdicts.unjudged(reader, role="user")
    shown = in_window(state)
    hits = {
        line["message_id"]: Hit(
            id=line["message_id"],
            text=line["text"],
            layer="short_term",
            score=1,
            source_ids=[line["message_id"]],
        )
        for line in state["summary"]
    }
    elsewhere = [message for message in unjudged if message.source_id not in shown and message.text]
    for message in elsewhere[-MOST_UNJUDGED:]:
        hits[message.source_id] = Hit.of(message, 1).replace(layer="short_term")
    return recall(hits.values())
