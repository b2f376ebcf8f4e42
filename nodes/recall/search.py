"""The search that the recall nodes share."""

import logging
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np

from najimi.errors import NajimiError
from najimi.nodes import Services
from najimi.nodes.state import State, sent_at
from najimi.stores.layers import short_term
from najimi.stores.records import OF_RELEVANCE, Hit, Layer, Record
from najimi.stores.search.corpus import Corpus
from najimi.stores.search.ranking import RELEVANT, Query
from najimi.text.terms import terms

log = logging.getLogger(__name__)

_ABOUT_THE_PAST = re.compile(
    r"\b(before|previous(ly)?|former(ly)?|used to|earlier|old|last time|in the past|originally)\b"
    r"|以前|前[のはに回]|昔|かつて|過去|旧|この前|先日",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"^(and|what about|how about)\b|\b(it|its|that|those|them|they|he|she|other|ones?|else)\b"
    r"|それ|その|あれ|そっち|もう[一1ひ]|片方|[他ほ]か?[のには]|^(じゃあ|では)",
    re.IGNORECASE,
)
# "What did I ask last week?" has only its date to go by. "Will it rain today?" means no such thing.
_ABOUT_A_TALK = re.compile(
    r"\b(did|was|were) (I|we|you)\b|(話し|言っ|言い|伝え|相談し|聞い|問い合わせ|頼ん)(た|まし|だ)",
    re.IGNORECASE,
)
_TERMS_OF_A_FOLLOW_UP = {"en": 3, "ja": 14}


def about_the_past(state: State) -> bool:
    return bool(_ABOUT_THE_PAST.search(state["incoming"]["text"]))


def corpus_of(state: State, services: Services) -> AbstractContextManager[Corpus]:
    return services.store.corpora.open(state["customer"], state["incoming"].get("stamp"))


def relevant(
    state: State,
    services: Services,
    layer: Layer,
    k: int,
    accept: Callable[[Record], bool] = bool,
    least: float = RELEVANT,
) -> list[Hit]:
    texts = [*_context(state), state["incoming"]["text"]]
    query = Query(
        text=" ".join(texts),
        vector=None,
        at=sent_at(state),
        k=k,
        with_history=about_the_past(state),
        relevant_by=[*OF_RELEVANCE, *(["dates"] if _ABOUT_A_TALK.search(texts[-1]) else [])],
        least=least,
        layers=[layer],
        accept=accept,
        explain=True,
        stamp=state["incoming"].get("stamp"),
    )
    return with_meaning(state, services, query, texts)


def with_meaning(state: State, services: Services, query: Query, texts: list[str]) -> list[Hit]:
    """Search by the texts' meaning too, unless the embedder is down."""
    try:
        if state["incoming"]["embedded"]:
            # A message was embedded in its own turn, and is still cached.
            vector = np.sum([services.store.index.embed_query(text) for text in texts], axis=0)
            vector /= np.linalg.norm(vector) or 1
            return services.store.search(state["customer"], replace(query, vector=vector))
    except NajimiError as error:
        log.warning("Recalling by keyword alone: %s", error)
    return services.store.search(state["customer"], query)


def _context(state: State) -> list[str]:
    """The customer's previous message, if this one makes no sense without it."""
    text = state["incoming"]["text"]
    if not _POINTS_BACK.search(text) or len(terms(text)) > _TERMS_OF_A_FOLLOW_UP[state["language"]]:
        return []
    return [
        str(turn[0].text)
        for turn in list(short_term.turns(state["messages"]))[-2:-1]
        if turn[0].text
    ]
