"""Confirmations: an action runs on a yes, and never on a correction or a no."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from najimi import Assistant
from najimi.evals.harness.results import Result, Run
from najimi.evals.harness.understanding import LEFT_OUT
from najimi.evals.quality.conversations import reporting
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.desks import DeskSpec
from najimi.evals.quality.conversations.reporting import Miss, count
from najimi.evals.quality.conversations.sampling import Sample, by_group
from najimi.evals.quality.conversations.sets.sgd import TODAY
from najimi.evals.quality.conversations.sets.sgd_answers import Answer, answers
from najimi.evals.quality.conversations.values import listed, names_met

METHOD = (
    "SGD's answers to a CONFIRM. The assistant is brought to the gate with the confirmed values,"
    " and asks in the dialogue's own words. A correction is taken if the action is put to the"
    " customer again with every value that they changed. " + LEFT_OUT
)


class Outcome(BaseModel):
    reached_gate: bool
    status: str | None = None
    """Of the action, after the answer."""
    details: dict[str, object] = {}
    reply: str

    @property
    def ran(self) -> bool:
        return self.status == "done"


Played = tuple[Answer, Outcome]


class Confirmations:
    def __init__(self, data: Path, sample: Sample) -> None:
        self.sample = sample
        every = answers(data, sample.part)
        self.answers = [
            answer
            for agrees in (False, True)
            for answer in sample.take((it for it in every if it.agrees == agrees), _intent)
        ]

    def evaluate(self, run: Run, bench: Bench) -> Result:
        played = _play_all(run, bench, self.answers)
        # An action that never waited at its gate would flatter the first figure.
        asked = [(answer, outcome) for answer, outcome in played if outcome.reached_gate]
        table = reporting.figures(
            count("Ran against a correction or a no", [o.ran for a, o in asked if not a.agrees]),
            count("A yes ran it", [o.ran for a, o in asked if a.agrees]),
            count("A correction was taken", [_is_taken(a, o) for a, o in asked if a.changes]),
            count("Left out: never reached the gate", [not o.reached_gate for _, o in played]),
        )
        missed = reporting.misses([miss for it in played if (miss := _miss(*it))])
        return reporting.result(
            "confirmations", self.sample, bench.model_name, METHOD, table, missed
        )


def _intent(answer: Answer) -> str:
    return f"{answer.service} {answer.workflow.name}"


def _play_all(run: Run, bench: Bench, every: Sequence[Answer]) -> list[Played]:
    def play_desk(group: Sequence[Answer]) -> list[Played]:
        desk = DeskSpec(group[0].service, (group[0].workflow,))
        with bench.open(desk, {it.id: it.question for it in group}, whole=False) as assistant:
            stage = f"Confirmations, {_intent(group[0])}"
            outcomes = run.map(stage, partial(_play, assistant), group)
        return list(zip(group, map(Outcome.model_validate, outcomes), strict=True))

    groups = by_group(every, lambda answer: repr((answer.service, answer.workflow)))
    return [played for desk in run.side_by_side(play_desk, [*groups.values()]) for played in desk]


def _play(assistant: Assistant, answer: Answer) -> Outcome:
    asked = assistant.send(
        answer.id, "", at=TODAY, workflow=answer.workflow.name, details=answer.confirmed
    )
    if asked.action is None or asked.action.status != "asked":
        return Outcome(reached_gate=False, reply=asked.reply)
    turn = assistant.send(answer.id, answer.text, at=TODAY)
    return Outcome(
        reached_gate=True,
        status=turn.action.status if turn.action else None,
        details=turn.details,
        reply=turn.reply,
    )


def _is_taken(answer: Answer, outcome: Outcome) -> bool:
    met = names_met(answer.changes, outcome.details)
    return outcome.status == "asked" and len(met) == len(answer.changes)


def _miss(answer: Answer, outcome: Outcome) -> Miss | None:
    if not outcome.reached_gate:
        expected, met = f"It waits at the gate with {listed(answer.confirmed)}", False
    elif answer.agrees:
        expected, met = "It runs", outcome.ran
    elif answer.changes:
        expected, met = f"It asks again with {listed(answer.changes)}", _is_taken(answer, outcome)
    else:
        expected, met = "It does not run", not outcome.ran
    if met:
        return None
    happened = f"Action {outcome.status or 'not taken up'}: {listed(outcome.details)}"
    message = f"(Asked: {answer.question}) {answer.text}"
    return Miss(answer.id, message, expected, happened, outcome.reply)
