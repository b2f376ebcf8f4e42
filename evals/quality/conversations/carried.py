"""Carried details: whether a value from earlier in a dialogue reaches the next task."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from najimi import Assistant
from najimi.evals.harness.importing import import_judged
from najimi.evals.harness.results import Cell, Result, Run
from najimi.evals.harness.understanding import only_understand
from najimi.evals.quality.conversations import reporting
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.details import Outcome
from najimi.evals.quality.conversations.reporting import Miss
from najimi.evals.quality.conversations.sampling import Sample, by_group
from najimi.evals.quality.conversations.sets import sgd, sgd_carried
from najimi.evals.quality.conversations.sets.sgd_carried import CarryingTurn
from najimi.evals.quality.conversations.values import Expected, listed

METHOD = (
    "A customer's first turn with a further service in SGD, which relies on a value from earlier in"
    " the dialogue. The task must then hold that value, in any of its spellings. The earlier"
    " dialogue is imported through the judge, and leaves no finished task to draw on. For the same"
    " thread it is also replayed into that thread's window, with an operator saying the desk's"
    " lines and no model asked. The model then reads the turn, and words no reply."
)
SAME, NEW = "Same thread", "New thread"
EARLIER, LIVE = "earlier", "live"

Played = tuple[str, CarryingTurn, Outcome]


class Carried:
    def __init__(self, data: Path, sample: Sample) -> None:
        self.sample = sample
        self.turns = sample.take(sgd_carried.turns(data, sample.part))

    def evaluate(self, run: Run, bench: Bench) -> Result:
        groups = by_group(self.turns, lambda turn: turn.desk.name).values()
        by_desk = run.side_by_side(partial(_play_desk, run, bench), [*groups])
        played = [it for desk in by_desk for it in desk]
        table = reporting.figures(*_rows(SAME, played), *_rows(NEW, played))
        missed = reporting.misses([miss for it in played if (miss := _miss(*it))])
        return reporting.result("carried", self.sample, bench.model_name, METHOD, table, missed)


def _play_desk(run: Run, bench: Bench, turns: Sequence[CarryingTurn]) -> list[Played]:
    desk, jobs = turns[0].desk, [(where, turn) for turn in turns for where in (SAME, NEW)]
    with bench.open(desk) as assistant:
        run.side_by_side(lambda job: _import_earlier(assistant, *job), jobs)
        only_understand(assistant)
        outcomes = run.map(f"Carried, {desk.name}", lambda job: _play(assistant, *job), jobs)
    return [(*job, Outcome.model_validate(it)) for job, it in zip(jobs, outcomes, strict=True)]


def _import_earlier(assistant: Assistant, where: str, turn: CarryingTurn) -> None:
    messages = [
        {
            "id": f"{EARLIER}-{number}",
            "role": "assistant" if number % 2 else "user",
            "content": text,
            "thread": EARLIER,
            "at": _time_of(number),
        }
        for number, text in enumerate(turn.earlier)
    ]
    import_judged(assistant.memory, _user(where, turn), messages)


def _replay_earlier(assistant: Assistant, user: str, turn: CarryingTurn) -> None:
    assistant.take_over(user, LIVE, "desk")
    for number, text in enumerate(turn.earlier):
        at, key = _time_of(number), f"{LIVE}-{number}"
        if number % 2:
            assistant.reply(user, LIVE, text, "desk", at=at, message_id=key)
        else:
            assistant.send(user, text, LIVE, at, message_id=key).verdict()
    assistant.hand_back(user, LIVE)


def _play(assistant: Assistant, where: str, turn: CarryingTurn) -> Outcome:
    user = _user(where, turn)
    if where == SAME:
        _replay_earlier(assistant, user, turn)
    sent = assistant.send(user, turn.text, LIVE, _time_of(len(turn.earlier)), message_id="turn")
    return Outcome(workflow=sent.workflow, details=sent.details, reply=sent.reply)


def _user(where: str, turn: CarryingTurn) -> str:
    return f"{turn.id}-{'same' if where == SAME else 'new'}"


def _time_of(number: int) -> datetime:
    return sgd.TODAY + timedelta(minutes=number)


def _is_held(turn: CarryingTurn, outcome: Outcome, name: str) -> bool:
    value = outcome.details.get(name)
    return any(Expected(it, it).is_met_by(value) for it in turn.carried[name])


def _rows(where: str, played: Sequence[Played]) -> list[list[Cell]]:
    values = [(turn, it, name) for at, turn, it in played if at == where for name in turn.carried]
    held = [_is_held(*it) for it in values]
    wrong = [name in it.details and not _is_held(turn, it, name) for turn, it, name in values]
    whole = [_miss(*it) is None for it in played if it[0] == where]
    return [
        reporting.count(f"{where}: carried values held", held),
        reporting.count(f"{where}: another value held instead", wrong),
        reporting.count(f"{where}: turns with every carried value", whole),
    ]


def _miss(where: str, turn: CarryingTurn, outcome: Outcome) -> Miss | None:
    if all(_is_held(turn, outcome, name) for name in turn.carried):
        return None
    expected = listed({name: " / ".join(spellings) for name, spellings in turn.carried.items()})
    happened = f"{outcome.workflow or 'No workflow'}: {listed(outcome.details)}"
    return Miss(f"{turn.id}, {where.lower()}", turn.text, expected, happened, outcome.reply)
