"""Plays every visit of each tenant, and compares memory on with memory off."""

import json
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, time, timedelta
from functools import partial
from pathlib import Path

from najimi.assistant import Assistant, Turn
from najimi.evals.harness.results import Cell, Result, Run, Table, share
from najimi.evals.harness.understanding import leave_out_the_judge
from najimi.evals.returning.player import Outcome, Player
from najimi.evals.returning.tenants import Tenant, Visit
from najimi.settings import scratch_folder

DESK = Path(__file__).with_name("desk")
METHOD = (
    "Model-written tenants come back over months, in a new thread each time. Code plays them: they"
    " answer what is asked and correct a wrong action once, but some say yes to whatever they are"
    " shown. A task is solved if the right tool ran with the right arguments. A right value that"
    " is offered for a yes is not a question. With memory off, the desk's back end keeps its"
    " records, Najimi knows nothing of earlier visits, and the judge is not asked."
)
COUNTS = {
    "Questions already answered": "asked_again",
    "Details given again in a correction": "corrected_again",
    "Stale values offered": "stale_offered",
    "Stale values shown at a gate": "stale_at_gate",
    "Stale values that reached a tool": "stale_in_tool",
}
COSTS = {
    "Calls a turn": "calls",
    "Tokens in a turn": "tokens_in",
    "Tokens out a turn": "tokens_out",
}

Opener = Callable[[str], Assistant]
Played = list[tuple[Tenant, list[Outcome]]]


def evaluate(
    run: Run, opener: Opener, tenants: Sequence[Tenant], modes: Sequence[str], part: str, model: str
) -> Result:
    """`modes` has "on", "off" or both. They are played in turn, so that each has its own cost."""
    columns: list[dict[str, Cell]] = []
    visits: list[list[Cell]] = []
    for mode in modes:
        before = run.cost.totals.copy()
        results = run.map(f"Memory {mode}", partial(_play, opener, mode == "on"), tenants)
        spent = run.cost.totals - before
        played = [
            (tenant, [Outcome.model_validate(it) for it in outcomes])
            for tenant, outcomes in zip(tenants, results, strict=True)
        ]
        costs = {
            name: round(spent[key] / spent["turns"], 2) if spent[key] else None
            for name, key in COSTS.items()
        }
        columns.append(_figures(played) | costs)
        visits += [
            [mode, tenant.id, number, "yes" if it.solved else "no", _faults(it), "\n".join(it.talk)]
            for tenant, outcomes in played
            for number, it in enumerate(outcomes, 1)
        ]
    rows: list[list[Cell]] = [[name, *(it[name] for it in columns)] for name in columns[0]]
    headings = ["Memory", "Tenant", "Visit", "Solved", "Faults", "Conversation"]
    return Result(
        name="-".join(["returning", part, *modes]),
        method=f"{METHOD} {len(tenants)} tenants of the {part} part, with {model}.",
        tables=[Table(headings=["Figure", *(f"Memory {it}" for it in modes)], rows=rows)],
        listings=[Table(title="Every visit", headings=headings, rows=visits)],
    )


def _play(opener: Opener, remembers: bool, tenant: Tenant) -> list[Outcome]:
    outcomes = []
    with scratch_folder() as folder, opener(folder) as assistant:
        if not remembers:
            leave_out_the_judge(assistant)
        record = assistant.services.pack_folder / f"{tenant.id}.json"
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps({"flats": tenant.flats}), encoding="utf-8")
        for number, visit in enumerate(tenant.visits):
            if not remembers:  # A stranger to Najimi takes over the back end's record.
                record = record.rename(record.with_stem(f"{tenant.id}-{number}"))
            send = partial(_send, assistant, record.stem, visit)
            outcomes.append(Player(tenant, visit).play(send))
    return outcomes


def _send(assistant: Assistant, user: str, visit: Visit, text: str, number: int) -> Turn:
    thread = f"visit-{visit.at}"
    at = datetime.combine(visit.at, time(9), UTC) + timedelta(minutes=number)
    turn = assistant.send(user, text, thread, at, message_id=f"{thread}-{number}")
    turn.verdict()  # Or what the next turn recalls would depend on the judge's speed.
    return turn


def _figures(played: Played) -> dict[str, Cell]:
    """All but the first row are of return visits, since memory cannot help on a first one."""
    returns = [it for _, outcomes in played for it in outcomes[1:]]
    japanese = [it for tenant, each in played if tenant.language == "ja" for it in each[1:]]
    return {
        "First visits solved": share([outcomes[0].solved for _, outcomes in played]),
        "Return visits": len(returns),
        "Solved": share([it.solved for it in returns]),
        "Solved, in Japanese": share([it.solved for it in japanese]),
        "Turns a visit": share([it.turns for it in returns]),
        "Turns a solved visit": share([it.turns for it in returns if it.solved]),
        **{name: sum(len(getattr(it, key)) for it in returns) for name, key in COUNTS.items()},
    }


def _faults(outcome: Outcome) -> str:
    found = {name: getattr(outcome, key) for name, key in COUNTS.items()}
    return "; ".join(f"{name}: {', '.join(details)}" for name, details in found.items() if details)
