"""Recall what left the window, and what has been said that the judge has yet to see."""

from najimi.nodes import Services
from najimi.nodes.recall.search import corpus_of
from najimi.nodes.state import State, in_window, recall
from najimi.stores.db.ledger import Reader
from najimi.stores.records import Fact, Hit, Message
from najimi.text.folding import fold

MOST_UNJUDGED = 8


def recall_short_term(state: State, services: Services) -> State:
    with corpus_of(state, services) as corpus:
        corrected = [*corpus.corrected.values()]
    unjudged, mistaken = state["incoming"].get("unjudged", []), set[str]()
    if corrected:
        with services.store.ledger.read(state["customer"]) as reader:
            mistaken = _holding(corrected, state, reader)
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
    sound = (hit for key, hit in hits.items() if key not in mistaken)
    return recall(sound) | {"mistaken": sorted(mistaken)}


def _holding(corrected: list[Fact], state: State, reader: Reader) -> set[str]:
    """The messages that these facts came from, and those whose reply repeated one."""
    stated = {key for fact in corrected for key in fact.source_ids}
    repeated = {
        str(reply.reply_to)
        for reply in reader.find_all(Message, "source_id", [*in_window(state)])
        for fact in corrected
        if not {fact.id, *fact.source_ids}.isdisjoint(reply.was_shown or ())
        and fold(fact.value) in fold(reply.text)
    }
    return stated | repeated
