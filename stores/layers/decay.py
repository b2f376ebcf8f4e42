"""Fading, by the FadeMem method. Pure functions.

The method counts in days, which suits daily chat. Customers come back after months, so each of
its days is stretched to `scale` real ones.
"""

import math
from datetime import datetime, timedelta
from functools import lru_cache

from najimi.stores.case_records import Case
from najimi.stores.layers.slots import find_slot
from najimi.stores.records import Fact, Fading, Record, Use

PROMOTE_AT = 0.7
DEMOTE_BELOW = 0.3
PRUNE_BELOW = 0.05
SECONDS_A_DAY = 86_400
_KEPT_ACCESSES = 20


def fades(record: Record, at: datetime) -> bool:
    if isinstance(record, Case):
        return not record.is_in_hand
    if isinstance(record, Fact):
        is_over = record.expired(at) or (record.valid_to is not None and record.valid_to <= at)
        is_vouched_for = record.given_by_the_team and not is_over
        is_lasting = record.slot is not None and find_slot(record.slot).lasting
        return not (is_vouched_for or record.pinned or is_lasting)
    return isinstance(record, Fading)


def strength(record: Record, at: datetime, scale: float) -> float:
    if not (isinstance(record, Fading) and fades(record, at)):
        return 1.0
    return _faded(record, _importance(record, at, scale), at, scale)


def reinforced(record: Fading, at: datetime, scale: float) -> Use:
    """The record's use after one more access. Accesses in a burst count for less and less."""
    accesses = record.use.accesses if record.use else ()
    a_week = timedelta(days=7 * scale)
    lately = sum([at - access <= a_week for access in accesses])
    importance = _importance(record, at, scale)
    current = _faded(record, importance, at, scale) if fades(record, at) else 1.0
    accesses = tuple(sorted((*accesses, at))[-_KEPT_ACCESSES:])
    return Use(
        strength=current + 0.2 * (1 - current) * math.exp(-lately / 10),
        accesses=accesses,
        long_lived=_long_lived(record, importance, scale)
        or _importance(record, at, scale, accesses) >= PROMOTE_AT,
    )


def has_faded(record: Record, at: datetime, scale: float) -> bool:
    """Time counts from when we learned it, so that an import of old tickets is not pruned."""
    if not fades(record, at):
        return False
    learned = [source.learned_at for source in record.sources] if isinstance(record, Fact) else []
    as_if_new = record.replace(at=max(record.at, record.learned_at, *learned))
    return strength(as_if_new, at, scale) < PRUNE_BELOW


def _faded(record: Fading, importance: float, at: datetime, scale: float) -> float:
    start, since = (record.use.strength, record.use.accesses[-1]) if record.use else (1, record.at)
    if since < record.at:  # Said again since it was last used.
        start, since = 1, record.at
    shape = 0.8 if _long_lived(record, importance, scale) else 1.2
    return start * math.exp(-0.1 * math.exp(-importance) * _days(since, at, scale) ** shape)


def _importance(
    record: Fading, at: datetime, scale: float, accesses: tuple[datetime, ...] = ()
) -> float:
    # Saying a thing counts as an access to it.
    accesses = (record.at, *(accesses or (record.use.accesses if record.use else ())))
    rate = -0.1 / (scale * SECONDS_A_DAY)
    clock = at.timestamp()
    frequency = sum(
        [math.exp(rate * (clock - it)) if it < clock else 1 for it in _seconds(accesses)]
    )
    recency = math.exp(-0.1 * _days(record.at, at, scale))
    return 0.4 * record.importance + 0.3 * frequency / (1 + frequency) + 0.3 * recency


@lru_cache(maxsize=4096)
def _seconds(moments: tuple[datetime, ...]) -> list[float]:
    """Arithmetic on times with zones would be most of a search's work."""
    return [it.timestamp() for it in moments]


def _long_lived(record: Fading, importance: float, scale: float) -> bool:
    if record.use:
        was = record.use.long_lived
    else:
        was = _importance(record, record.at, scale) >= PROMOTE_AT
    return importance >= (DEMOTE_BELOW if was else PROMOTE_AT)


def _days(start: datetime, end: datetime, scale: float) -> float:
    return max((end - start).total_seconds() / (scale * SECONDS_A_DAY), 0)
