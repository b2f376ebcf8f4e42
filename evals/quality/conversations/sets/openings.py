"""A customer's opening request, and the desk that it is put to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from najimi.evals.quality.conversations.desks import DeskSpec
from najimi.evals.quality.conversations.sampling import Part, part_of, routing_examples
from najimi.evals.quality.conversations.values import Expected


@dataclass(frozen=True)
class Opening:
    id: str
    """The dialogue's."""
    text: str
    desk: DeskSpec
    intent: str
    details: Mapping[str, Expected]


def with_examples(desk: DeskSpec, openings: Iterable[Opening], part: Part) -> list[Opening]:
    """The part's openings, at a desk that has routing examples. No example is itself played."""
    every = list(openings)
    tuned = routing_examples((it for it in every if part_of(it.id) == "tune"), lambda it: it.intent)
    examples = {intent: tuple(it.text for it in shown) for intent, shown in tuned.items()}
    workflows = tuple(replace(it, examples=examples.get(it.name, ())) for it in desk.workflows)
    return [
        replace(it, desk=replace(desk, workflows=workflows))
        for it in every
        if part_of(it.id) == part and it.text not in examples.get(it.intent, ())
    ]
