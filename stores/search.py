"""Search over one customer's facts, episodes and transcript, by meaning and by keyword."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np

from najimi.settings import Settings
from najimi.stores import decay, validity
from najimi.stores.chroma import Vectors
from najimi.stores.corpus import Corpus
from najimi.stores.index import Index
from najimi.stores.records import Fact, Hit, Message, Record, now

KEYWORD_WEIGHT = 0.5
FADING_WEIGHT = 0.2
"""The share of its score that a memory loses when it has faded altogether."""
RELEVANT = 0.1
"""The least score at which a hit is worth a place in a prompt."""


@dataclass(frozen=True)
class Query:
    text: str
    vector: Vectors | None
    """None searches by keyword alone."""
    at: datetime = field(default_factory=now)
    as_of: datetime | None = None
    k: int = 10
    with_history: bool = False
    """Also find facts that were true once."""
    least_score: float = -np.inf
    accept: Callable[[Record], bool] = lambda record: True


def search(corpus: Corpus, index: Index, query: Query, settings: Settings) -> list[Hit]:
    keyword = corpus.keywords.scores(query.text)
    scores, matched = KEYWORD_WEIGHT * keyword, keyword > 0
    if query.vector is not None:
        cosine, floor = corpus.similarities(query.vector, index), index.floor
        has_vector = cosine > -1
        meaning = np.where(has_vector, (cosine - floor) / (1 - floor), 0)
        scores, matched = scores + (1 - KEYWORD_WEIGHT) * meaning, matched | has_vector

    visible = _visibility(corpus, query, timedelta(days=settings.transcript_days))
    candidates = np.flatnonzero(matched & (scores >= query.least_score))
    ranked: list[tuple[float, Record]] = []
    # Reversed, so that the newer of two equal records comes first.
    for position in candidates[np.argsort(scores[candidates], kind="stable")][::-1]:
        record, score = corpus.records[position], float(scores[position])
        if record is not None and visible(record) and query.accept(record):
            faded = 1 - decay.strength(record, query.at, settings.fade_days)
            ranked.append((score - abs(score) * FADING_WEIGHT * faded, record))
        if len(ranked) >= 2 * query.k + 20:
            break

    hits: list[Hit] = []
    quoted: set[str] = set()
    for score, record in sorted(ranked, key=lambda pair: -pair[0]):
        if not (isinstance(record, Message) and record.source_id in quoted):
            quoted.update(record.source_ids)
            hits.append(Hit.of(record, score))
    return hits[: query.k]


def current_facts(corpus: Corpus, at: datetime, as_of: datetime | None = None) -> list[Fact]:
    facts = list(corpus.facts.values())
    return validity.current(facts, as_of or validity.present(facts, at, now()), as_of or at)


def _visibility(corpus: Corpus, query: Query, retention: timedelta) -> Callable[[Record], bool]:
    true = {fact.id for fact in current_facts(corpus, query.at, query.as_of)}
    # A fact that has ended must not come back through the message that stated it.
    outdated = {
        source
        for fact in corpus.facts.values()
        if fact.id not in true
        for source in fact.source_ids
    }

    kept_from = max(query.at, now()) - retention

    def visible(record: Record) -> bool:
        if isinstance(record, Fact):
            was_true = record.valid_to is not None and not (record.void or record.fused)
            return record.id in true or (query.with_history and was_true)
        if isinstance(record, Message) and (
            record.source_id in outdated or record.learned_at < kept_from
        ):
            return False
        if query.as_of is not None and record.at > query.as_of:
            return False
        return not record.expired(query.as_of or query.at)

    return visible
