"""When facts were true, worked out from their sources. Pure functions."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from najimi.stores.db.ledger import value_key
from najimi.stores.records import Fact, Source, new_id


@dataclass
class _Period:
    fact: Fact
    sources: list[Source] = field(default_factory=list)
    end: datetime | None = None
    pinned: bool = False


def timeline_of(fact: Fact) -> tuple[object, ...]:
    """Facts with the same timeline exclude each other: only one is true at a time.

    A temporary value ("at a hotel until Friday") has a timeline of its own, so that the lasting
    value is still there when it expires.
    """
    if fact.doubt:
        return (fact.slot, fact.id)
    if fact.slot and not fact.many and fact.expires_at is None:
        return (fact.slot,)
    return (fact.slot, fact.about, value_key(fact.value), fact.expires_at)


def settle(facts: Sequence[Fact]) -> list[Fact]:
    """Lay one timeline's facts end to end, whatever order their sources arrived in.

    Neighbouring statements of one value become one fact, and a value that came back after
    another becomes two.
    """
    events = sorted(
        ((source, fact) for fact in facts if not fact.void for source in fact.sources),
        key=lambda event: (event[0].effective_at, event[0].at, event[0].learned_at),
    )
    periods: list[_Period] = []
    latest: dict[str, _Period] = {}
    early_endings: dict[str, list[Source]] = {}
    for source, fact in events:
        key = value_key(fact.value)
        period = latest.get(key)
        if source.kind == "ends":
            if period is None:
                early_endings.setdefault(key, []).append(source)
                continue
            period.end = period.end or source.effective_at
        elif period is None or period.end is not None:
            if periods:
                periods[-1].end = periods[-1].end or source.effective_at
            period = latest[key] = _Period(fact, early_endings.pop(key, []))
            periods.append(period)
        elif fact.learned_at < period.fact.learned_at:
            # The record that we knew first keeps its id and wording.
            period.fact = fact
        period.pinned |= fact.pinned
        period.sources.append(source)

    settled: dict[str, Fact] = {}
    for period in reversed(periods):
        fact = _from_period(period)
        if fact.id in settled:
            fact = fact.replace(id=new_id())
        settled[fact.id] = fact
    never_true = [fact.replace(valid_to=fact.valid_from) for fact in facts if fact.void]
    return [*never_true, *reversed(settled.values())]


def as_known(facts: Iterable[Fact], known_at: datetime) -> list[Fact]:
    """The facts as we would have given them at `known_at`, before we learned anything later."""
    timelines: dict[object, list[Fact]] = {}
    for fact in facts:
        sources = tuple(source for source in fact.sources if source.learned_at <= known_at)
        if sources:
            timelines.setdefault(timeline_of(fact), []).append(fact.replace(sources=sources))
    return [fact for timeline in timelines.values() for fact in settle(timeline)]


def _from_period(period: _Period) -> Fact:
    statements = [source for source in period.sources if source.kind == "states"]
    return period.fact.replace(
        sources=tuple(period.sources),
        valid_from=statements[0].effective_at,
        valid_to=period.end,
        pinned=period.pinned,
        at=max(source.at for source in statements),
        learned_at=min(source.learned_at for source in statements),
        confidence=round(1 - math.prod(1 - source.confidence for source in statements), 4),
    )


def present(heard: datetime, clock: datetime, now: datetime) -> datetime:
    """The moment at which to judge what is current for a question asked at `clock`.

    A message delivered late is still answered from the newest that we have `heard`.
    """
    return max(clock, min(now, heard))


def last_heard(fact: Fact) -> datetime:
    return max(source.at for source in fact.sources)


def current(facts: Sequence[Fact], time: datetime, clock: datetime) -> list[Fact]:
    """The facts true at `time` and not expired by `clock`, with one value to a single slot."""
    live = [fact for fact in facts if fact.true_at(time) and not fact.expired(clock)]
    newest = {
        fact.slot: fact
        for fact in sorted(live, key=lambda fact: fact.valid_from)
        if fact.slot and not fact.many
    }
    return [fact for fact in live if newest.get(fact.slot or "", fact) is fact]
