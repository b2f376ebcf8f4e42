"""Recall and the judge, as nodes for somebody else's graph.

Its state needs `messages`, and its context a `customer_id`.
"""

from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langgraph.runtime import get_runtime

from najimi import inputs
from najimi.agents.one_call import OneCall
from najimi.errors import InputError
from najimi.graph.admission import Admission
from najimi.graph.judging import Judging
from najimi.ingest import ingest
from najimi.memory import Memory
from najimi.nodes.recall.cases import case_notes, with_those_in_hand
from najimi.nodes.recall.notes import other_notes, profile_lines
from najimi.nodes.reply.prompt import LARGE
from najimi.stores.layers import profile, subjects, transcript
from najimi.stores.records import OF_RELEVANCE, Hit, now
from najimi.stores.search.ranking import Query
from najimi.text.secrets import mask
from najimi.text.sentences import question_in

Node = Callable[[Any], dict[str, Any]]

_OUTCOMES = ("failed", "pending", "stored", "discarded")
"""A turn has the first of these that any of its messages has."""


def recall_node(memory: Memory, key: str = "memories") -> Node:
    """Puts under `key` the customer's core and what bears on their message, ready for a prompt."""

    def recall(state: Any) -> dict[str, Any]:
        user, store = _customer(), memory.services.store
        with store.corpora.open(user) as corpus:
            hits = {it.id: Hit.of(it, 0) for it in profile.core(corpus.current(now()))}
            cases, about_others = dict(corpus.cases), corpus.true_of_others(now())
        before, said, _ = _last_turn(state)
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
    """Judges the customer's last message and the agent's reply. The outcome goes under `key`."""
    services = memory.services
    judging = Judging(services)

    def judge(state: Any) -> dict[str, Any]:
        user, (before, said, replies) = _customer(), _last_turn(state)
        roles = {"ai": "assistant", "human": "user"}
        messages = [
            {"role": roles[it.type], "id": it.id, "content": str(it.text)}
            for it in (*before, said, *replies)
        ]
        if before and not before[-1].id:  # It may have been taken in as the last turn's reply.
            with services.store.ledger.read(user) as reader:
                latest = transcript.latest(reader, None, 1)
            same = (it for it in latest if it.text == mask(before[-1].text.strip()))
            messages[len(before) - 1]["id"] = next((it.source_id for it in same), None)
        call = OneCall(services, judging)
        verdicts = ingest(Admission(services, user, hear=call.hear), messages, call.judge)
        of_the_turn = {it.outcome for it in verdicts[len(before) :]}
        return {key: next(it for it in _OUTCOMES if it in of_the_turn)}

    return judge


def _customer() -> str:
    return inputs.identifier(_field(get_runtime().context, "customer_id"), "context's customer_id")


def _last_turn(state: Any) -> tuple[list[BaseMessage], HumanMessage, list[BaseMessage]]:
    """What the customer's last message answers, that message, and the agent's replies to it."""
    messages = convert_to_messages(_field(state, "messages") or [])
    for at, message in reversed(list(enumerate(messages))):
        if isinstance(message, HumanMessage):
            # The agent's words are as private as the message that led to them, so that goes along.
            led_to_it = [it for it in messages[:at] if it.type == "human" and it.id][-1:]
            answered = [
                it for it in _agents(messages[:at][-1:]) if led_to_it or question_in(it.text)
            ]
            return [*led_to_it, *answered] if answered else [], message, _agents(messages[at:])
    raise InputError("The state's `messages` has no message from the customer.")


def _agents(messages: list[BaseMessage]) -> list[BaseMessage]:
    return [it for it in messages if it.type == "ai" and it.text.strip()]


def _field(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)
