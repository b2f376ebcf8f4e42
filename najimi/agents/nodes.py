"""Recall and the judge, as nodes for somebody else's graph.

Its state needs `messages`, and its context a `customer_id`.
"""

from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.messages import HumanMessage, convert_to_messages
from langgraph.runtime import get_runtime

from najimi import inputs
from najimi.errors import InputError
from najimi.memory import Memory
from najimi.nodes.recall.cases import case_notes, with_those_in_hand
from najimi.nodes.recall.notes import other_notes, profile_lines
from najimi.nodes.reply.prompt import LARGE
from najimi.stores.layers import profile, subjects
from najimi.stores.records import OF_RELEVANCE, Hit, now
from najimi.stores.search.ranking import Query
from najimi.text.secrets import mask
from najimi.text.sentences import question_in

Node = Callable[[Any], dict[str, Any]]


def recall_node(memory: Memory, key: str = "memories") -> Node:
    """Puts under `key` the customer's core and what bears on their message, ready for a prompt."""

    def recall(state: Any) -> dict[str, Any]:
        user, store = _customer(), memory.services.store
        with store.corpora.open(user) as corpus:
            hits = {it.id: Hit.of(it, 0) for it in profile.core(corpus.current(now()))}
            cases, about_others = dict(corpus.cases), corpus.true_of_others(now())
        before, said = _last_said(state)
        asked = next((question_in(it.text) for it in before[-1:]), None)
        if text := mask(inputs.text(said.text, "message"), asked):
            query = Query(text, store.index.embed_query(text), relevant_by=OF_RELEVANCE)
            hits |= {hit.id: hit for hit in store.search(user, query)}
        texts = [text, *(it.text for it in hits.values() if it.score)]
        hits = {it.id: Hit.of(it, 0) for it in subjects.linked(texts, about_others)} | hits
        recalled = with_those_in_hand(list(hits.values()), cases.values(), now())
        found = [it for it in hits.values() if it.id not in cases]
        lines = profile_lines(found) + other_notes(found, text, LARGE.notes).lines
        return {key: "\n".join(lines + case_notes(recalled, now(), LARGE.cases).lines)}

    return recall


def judge_node(memory: Memory, key: str = "verdict") -> Node:
    """Judges the customer's last message, and puts the outcome under `key`."""

    def judge(state: Any) -> dict[str, Any]:
        before, said = _last_said(state)
        roles = {"ai": "assistant", "human": "user"}
        messages = [
            {"role": roles[it.type], "id": it.id, "content": str(it.text)} for it in (*before, said)
        ]
        return {key: memory.ingest(_customer(), messages)[-1].outcome}

    return judge


def _customer() -> str:
    return inputs.identifier(_field(get_runtime().context, "customer_id"), "context's customer_id")


def _last_said(state: Any) -> tuple[list[Any], HumanMessage]:
    """The customer's last message, after the assistant's question if it answers one."""
    messages = convert_to_messages(_field(state, "messages") or [])
    for at, message in reversed(list(enumerate(messages))):
        if isinstance(message, HumanMessage):
            asked = [it for it in messages[:at][-1:] if it.type == "ai" and question_in(it.text)]
            # A question is as private as the message that led to it, so that goes along.
            led_to_it = [it for it in messages[:at] if it.type == "human" and it.id][-1:]
            return [*led_to_it, *asked] if asked else [], message
    raise InputError("The state's `messages` has no message from the customer.")


def _field(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)
