"""A simulated year, comparing fading with keeping everything and with a fixed time to live.

The customers are invented; the rules that they are run through are the product's own.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from najimi.evals.harness.results import Cell, Plot, Result, Run, Table
from najimi.stores.layers import decay, profile
from najimi.stores.records import Episode, Fading, Source

START = datetime(2026, 1, 1, tzinfo=UTC)
DAYS = [*range(15, 366, 25)]
MEDIAN_GAP_DAYS = 35
SCALES = (1, 3, 5, 7, 14)
TIMES_TO_LIVE = (90, 180)
# The chance that a later visit recalls a memory.
RECALL = {True: 0.25, False: 0.03}


@dataclass
class _Memory:
    record: Fading
    important: bool
    uses: list[datetime]


def evaluate(run: Run, customers: int, default_scale: float) -> Result:
    memories = [memory for number in range(customers) for memory in _year(random.Random(number))]
    policies: dict[str, Callable[[_Memory], datetime | None]] = {"keep all": lambda _: None}
    policies |= {f"TTL {days} days": partial(_outlived, days) for days in TIMES_TO_LIVE}
    for scale in sorted({*SCALES, default_scale}):
        policies[f"fading, fade_days={scale:g}"] = partial(_faded, scale)
    measured = run.map("Policies", lambda name: _curves(memories, policies[name]), [*policies])
    curves = dict(zip(policies, measured, strict=True))
    everything = curves["keep all"]["stored"][-1]
    rows: list[list[Cell]] = [
        [
            name,
            f"{it['kept'][-1]:.1f}%",
            it["stored"][-1],
            f"{1 - it['stored'][-1] / everything:.1%}",
        ]
        for name, it in curves.items()
    ]
    shown = [it for it in curves if "fading" not in it or it.endswith(f"={default_scale:g}")]
    return Result(
        name="fading",
        method=f"{customers} simulated customers for a year, a median of {MEDIAN_GAP_DAYS} days"
        f" between visits. {sum(it.important for it in memories) / len(memories):.0%} of their"
        " memories are important. A TTL starts again with each use.",
        tables=[Table(headings=["Policy", "Important kept", "Stored", "Saved"], rows=rows)],
        plots=[
            Plot(
                title=title,
                kind="lines",
                x=[float(day) for day in DAYS],
                x_label="Day",
                series={name: curves[name][key] for name in shown},
            )
            for key, title in (("kept", "Important facts kept, %"), ("stored", "Memories stored"))
        ],
    )


def _year(chance: random.Random) -> list[_Memory]:
    memories: list[_Memory] = []
    at = START + timedelta(days=chance.uniform(0, 14))
    while at < START + timedelta(days=DAYS[-1]):
        for memory in memories:
            if chance.random() < RECALL[memory.important]:
                memory.uses.append(at)
        memories += _visit(chance, at, first=not memories)
        at += timedelta(days=MEDIAN_GAP_DAYS * chance.lognormvariate(0, 1))
    return memories


def _visit(chance: random.Random, at: datetime, *, first: bool) -> list[_Memory]:
    def fact(slot: str | None, important: bool) -> _Memory:
        # A judge's estimate of a free fact's importance is off by about a tenth.
        importance = min(chance.gauss(0.85 if important else 0.4, 0.1), 1)
        source = Source(quote="", at=at, effective_at=at, learned_at=at, origin="judge")
        return _Memory(
            profile.new_fact("", source, slot=slot, importance=importance), important, []
        )

    episode = Episode(customer="", text="", at=at, learned_at=at, topic="", outcome="")
    slots: list[str | None] = ["name", "address"] if first else []
    if chance.random() < 0.5:
        slots.append(chance.choice(["needs", "devices", "plan", "hobbies", None]))
    return [
        *(fact(slot, True) for slot in slots),
        *(fact(None, False) for _ in range(chance.randint(0, 2))),
        _Memory(episode, False, []),
    ]


def _outlived(days: int, memory: _Memory) -> datetime:
    end = memory.record.at + timedelta(days=days)
    for use in memory.uses:
        if use < end:
            end = use + timedelta(days=days)
    return end


def _faded(scale: float, memory: _Memory) -> datetime | None:
    """The first of its uses and of the days measured at which a sweep would have pruned it."""
    record = memory.record
    for at in sorted({*memory.uses, *(START + timedelta(days=day) for day in DAYS)}):
        if at > record.at and decay.has_faded(record, at, scale):
            return at
        if at in memory.uses:
            record = record.replace(use=decay.reinforced(record, at, scale))
    return None


def _curves(
    memories: list[_Memory], end_of: Callable[[_Memory], datetime | None]
) -> dict[str, list[float]]:
    ends = [(memory, end_of(memory)) for memory in memories]
    curves: dict[str, list[float]] = {"kept": [], "stored": []}
    for at in (START + timedelta(days=day) for day in DAYS):
        alive = [(it.important, end is None or at < end) for it, end in ends if it.record.at <= at]
        important = [held for matters, held in alive if matters]
        curves["kept"].append(100 * sum(important) / len(important))
        curves["stored"].append(sum(held for _, held in alive))
    return curves
