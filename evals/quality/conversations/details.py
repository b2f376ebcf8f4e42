"""Details: how much of a customer's opening request reaches the task."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from najimi import Assistant
from najimi.evals.harness.results import Cell, Result, Run, Table, share
from najimi.evals.harness.understanding import LEFT_OUT
from najimi.evals.quality.conversations import reporting
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.reporting import Miss
from najimi.evals.quality.conversations.sampling import Sample, by_group
from najimi.evals.quality.conversations.sets import jmultiwoz, sgd
from najimi.evals.quality.conversations.sets.openings import Opening
from najimi.evals.quality.conversations.values import listed, names_met

METHOD = (
    "F1 over the (name, value) pairs that the task holds after a dialogue's first message, some of"
    " which give none. A value counts in the customer's spelling or the normal form; JMultiWOZ"
    " labels only the normal form. Each desk is made from the schema, with up to five routing"
    " examples of each intent from the tune part. " + LEFT_OUT
)
HEADINGS = [
    "Set",
    "Requests",
    "Routed right",
    "Pairs",
    "Held",
    "Right",
    "Precision",
    "Recall",
    "F1",
]


class Outcome(BaseModel):
    workflow: str | None
    details: dict[str, object]
    reply: str


Played = tuple[Opening, Outcome]


class Details:
    def __init__(self, data: Path, sample: Sample) -> None:
        self.sample = sample
        self.openings = {
            name: sample.take(read(data, sample.part), lambda it: f"{it.desk.name} {it.intent}")
            for name, read in (("SGD", sgd.openings), ("JMultiWOZ", jmultiwoz.openings))
        }

    def evaluate(self, run: Run, bench: Bench) -> Result:
        by_set = run.side_by_side(partial(_play_all, run, bench), [*self.openings.values()])
        played = dict(zip(self.openings, by_set, strict=True))
        table = Table(headings=HEADINGS, rows=[[name, *_scores(it)] for name, it in played.items()])
        missed = [miss for each in played.values() for it in each if (miss := _miss(*it))]
        return reporting.result(
            "details", self.sample, bench.model_name, METHOD, table, reporting.misses(missed)
        )


def _play_all(run: Run, bench: Bench, openings: Sequence[Opening]) -> list[Played]:
    def play_desk(group: Sequence[Opening]) -> list[Played]:
        desk = group[0].desk
        with bench.open(desk, whole=False) as assistant:
            outcomes = run.map(f"Details, {desk.name}", partial(_play, assistant), group)
        return list(zip(group, map(Outcome.model_validate, outcomes), strict=True))

    groups = by_group(openings, lambda opening: opening.desk.name)
    return [played for desk in run.side_by_side(play_desk, [*groups.values()]) for played in desk]


def _play(assistant: Assistant, opening: Opening) -> Outcome:
    turn = assistant.send(opening.id, opening.text, at=sgd.TODAY)
    return Outcome(workflow=turn.workflow, details=turn.details, reply=turn.reply)


def _scores(played: Sequence[Played]) -> list[Cell]:
    pairs = sum(len(opening.details) for opening, _ in played)
    held = sum(len(outcome.details) for _, outcome in played)
    right = sum(len(names_met(opening.details, outcome.details)) for opening, outcome in played)
    routed = share([opening.intent == outcome.workflow for opening, outcome in played])
    ratios = ((right, held), (right, pairs), (2 * right, pairs + held))
    shares = (round(part / whole, 3) if whole else None for part, whole in ratios)
    return [len(played), routed, pairs, held, right, *shares]


def _miss(opening: Opening, outcome: Outcome) -> Miss | None:
    right = len(names_met(opening.details, outcome.details))
    if outcome.workflow == opening.intent and right == len(opening.details) == len(outcome.details):
        return None
    expected = f"{opening.intent}: {listed(opening.details)}"
    happened = f"{outcome.workflow or 'No workflow'}: {listed(outcome.details)}"
    return Miss(opening.id, opening.text, expected, happened, outcome.reply)
