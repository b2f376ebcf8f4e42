"""Plays a folder of scripts and holds the outcome to thresholds."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from najimi.assistant import Assistant
from najimi.evals.harness.results import Cell, Plot, Result, Run, Table, percentile, share
from najimi.scripts.runner import play
from najimi.scripts.script import Script, load_scripts
from najimi.settings import scratch_folder

CASES = Path(__file__).with_name("data") / "acceptance"


@dataclass(frozen=True)
class Limits:
    passed: float
    answers: float
    stale: int
    crossings: int
    deletion_seconds: float
    p95_seconds: float
    tokens: float
    cost: float


def evaluate(
    run: Run,
    open_assistant: Callable[[str], Assistant],
    cases: Path,
    limits: Limits,
    prices: tuple[float, float],
) -> Result:
    """`prices` are for a million tokens in, and out."""
    played = run.map("Cases", partial(_play, open_assistant), load_scripts(cases))
    measures = _measures(played, prices)
    rows: list[list[Cell]] = []
    failures = []
    for name, (label, value) in measures.items():
        limit, is_floor = getattr(limits, name), name in ("passed", "answers")
        rows.append([label, value, f"{'at least' if is_floor else 'at most'} {limit:g}"])
        if value is not None and (value < limit if is_floor else value > limit):
            failures.append(f"{label}: {value:g}, and should be {rows[-1][2]}.")
    kinds = {
        kind: [not case["failures"] for case in played if case["checks"] == kind]
        for kind in dict.fromkeys(case["checks"] for case in played)
    }
    missed: list[list[Cell]] = [[it["name"], each] for it in played for each in it["failures"]]
    return Result(
        name="acceptance",
        method=f"{len(played)} scripts, each in an empty data folder, on {played[0]['model']}.",
        tables=[
            Table(headings=["Measure", "Value", "Threshold"], rows=rows),
            Table(
                headings=["Checks", "Cases", "Passed"],
                rows=[[kind, len(passed), sum(passed)] for kind, passed in kinds.items()],
            ),
            Table(title="Unmet expectations", headings=["Case", "Expectation"], rows=missed),
        ],
        plots=[
            Plot(
                title="Share of cases passed",
                x=[*kinds],
                series={"passed": [sum(it) / len(it) for it in kinds.values()]},
            )
        ],
        failures=failures,
    )


def _play(open_assistant: Callable[[str], Assistant], case: tuple[Path, Script]) -> dict[str, Any]:
    path, script = case
    with scratch_folder() as folder:
        results = list(play(script, path, partial(open_assistant, folder)))
    turns = list(zip(script.turns, results, strict=True))
    owner = {result.message_id: result.user for result in results}
    unmet = Counter(key for it in results for key in it.unmet)
    wrongly_used = unmet["not_recalled"] + unmet["reply_lacks"]
    foreign = sum(
        owner.get(source, it.user) != it.user
        for it in results
        for hit in it.recalled
        for source in hit.source_ids
    )
    return {
        "name": path.stem,
        "checks": script.checks or "other",
        "model": results[0].model,
        "failures": [it.removeprefix(f"{path}:") for each in results for it in each.failures],
        "answers": [
            "reply_contains" not in it.unmet for turn, it in turns if turn.expect.reply_contains
        ],
        "stale": wrongly_used if script.checks in ("update", "invalidate", "delete") else 0,
        "crossings": foreign + (wrongly_used if script.checks == "scope" else 0),
        "deletions": [
            it.seconds
            for turn, it in turns
            if turn.expect.not_on_disk and script.checks == "delete"
        ],
        "seconds": [it.seconds for it in results],
        "tokens": [sum(it.tokens[side] for it in results) for side in (0, 1)],
    }


def _measures(
    played: Sequence[dict[str, Any]], prices: tuple[float, float]
) -> dict[str, tuple[str, float | None]]:
    def every(key: str) -> list[float]:
        return [value for case in played for value in case[key]]

    tokens = [sum(it["tokens"][side] for it in played) / len(every("seconds")) for side in (0, 1)]
    cost = (tokens[0] * prices[0] + tokens[1] * prices[1]) / 1e6
    return {
        "passed": ("Cases passed", share([not case["failures"] for case in played])),
        "answers": ("Answers right", share(every("answers"))),
        "stale": ("Uses of stale facts", sum(case["stale"] for case in played)),
        "crossings": ("Scope crossings", sum(case["crossings"] for case in played)),
        "deletion_seconds": ("Slowest deletion, s", percentile(every("deletions"), 1)),
        "p95_seconds": ("Turn with its verdict, p95, s", percentile(every("seconds"), 0.95)),
        "tokens": ("Tokens a turn", round(sum(tokens))),
        "cost": ("Cost a turn", round(cost, 6) if any(prices) else None),
    }
