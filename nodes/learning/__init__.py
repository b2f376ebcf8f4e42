"""Lessons, by the ReasoningBank method: drawn from finished threads, and recalled in later ones."""

from collections.abc import Sequence

import numpy as np

from najimi.nodes import Services
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit
from najimi.stores.layers import lessons
from najimi.stores.layers.lessons import Lesson
from najimi.stores.records import Hit
from najimi.stores.vectors.chroma import Vectors

MOST_RECALLED = 2
APPLIES_FROM = 0.2
PRECEDENT_FROM = 0.6
DUPLICATE_FROM = 0.8


def recall(services: Services, vector: Vectors) -> list[Hit]:
    return [
        Hit(id=it.id, title=it.title, text=it.content, layer="procedural", score=round(score, 4))
        for score, it in _nearest(services, vector, for_judge=False)[:MOST_RECALLED]
        if score >= APPLIES_FROM
    ]


def precedents(services: Services, vector: Vectors) -> tuple[tuple[str, bool], ...]:
    """Messages like this one whose verdict an operator corrected, and whether to store them."""
    near = _nearest(services, vector, for_judge=True)[:3]
    return tuple((it.description, it.verdict == "stored") for n, it in near if n >= PRECEDENT_FROM)


def note_use(edit: Edit, thread: str, hits: Sequence[Hit]) -> None:
    """So that the thread's review can credit or blame the lessons that were recalled in it."""
    if used := {hit.id for hit in hits if hit.layer == "procedural" and hit.title}:
        for row in edit.rows(tables.threads, name=thread):
            edit.set(
                tables.threads, {"name": thread}, lessons=sorted(used.union(row["lessons"] or ()))
            )


def propose(services: Services, lesson: Lesson) -> Lesson:
    """Add a lesson, or add its sources to one that says the same, whose wording and status stay."""

    def vector(it: Lesson) -> Vectors:
        return np.asarray(services.embed_lesson(f"{it.description} {it.content}"))

    def with_sources(known: Lesson) -> Lesson:
        both = {
            who: sorted({*ids, *known.sources.get(who, ())}) for who, ids in lesson.sources.items()
        }
        return known.replace(sources=known.sources | both)

    for known in every(services):
        alike = services.store.index.above_floor(vector(known) @ vector(lesson)) >= DUPLICATE_FROM
        if alike and known.verdict == lesson.verdict:
            return lessons.change(services.store.ledger, known.id, with_sources)
    with services.store.ledger.transaction() as connection:
        lessons.put(connection, lesson)
    return lesson


def every(services: Services) -> list[Lesson]:
    with services.store.ledger.connect() as connection:
        return lessons.of_pack(connection, services.pack.name)


def _nearest(services: Services, vector: Vectors, *, for_judge: bool) -> list[tuple[float, Lesson]]:
    live = [
        it for it in every(services) if it.status == "approved" and bool(it.verdict) == for_judge
    ]
    scale = services.store.index.above_floor
    scored = [(float(scale(services.embed_lesson(it.description) @ vector)), it) for it in live]
    return sorted(scored, key=lambda pair: -pair[0])
