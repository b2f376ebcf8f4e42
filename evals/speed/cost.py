"""A turn's cost on real conversations: tokens on a hosted model, or seconds on the local one."""

import json
import statistics
import sys
from pathlib import Path
from typing import Any

from najimi.evals.harness.baseline import compared, output_of
from najimi.evals.harness.results import Result, Run
from najimi.evals.quality.conversations.sampling import Sample
from najimi.evals.quality.conversations.sets import support_tweets
from najimi.text.length import count_tokens

PROBE = Path(__file__).with_name("turn_probe.py")
TOKENS = (
    "Tokens a turn, in and out, by Najimi's own estimate. A stand-in model starts no workflow and"
    " keeps nothing, and never says that the judge can be spared."
)
SECONDS = "Mean seconds on the local model, after conversations that warm it up."
WARM_UP = 2


def evaluate(run: Run, data: Path, limit: int, local: bool, baseline: Path | None) -> Result:
    sample = Sample("report", limit + WARM_UP * local)
    talks = [
        [said.content for said in it.messages if said.role == "user"]
        for it in sample.take(support_tweets.conversations(data, sample.part))
    ]
    given = json.dumps({"model": "local" if local else None, "talks": talks})
    pythons = [Path(sys.executable), *filter(None, [baseline])]
    played = run.map("Releases", lambda it: output_of(it, "-P", PROBE, given=given), pythons)
    each = [[turn for talk in json.loads(it)[WARM_UP * local :] for turn in talk] for it in played]
    return Result(
        name="cost-local" if local else "cost",
        method=f"{len(each[0])} customers' messages from support tweets. "
        + (SECONDS if local else TOKENS),
        tables=[compared(*map(_seconds if local else _tokens, each))],
    )


def _seconds(turns: list[dict[str, Any]]) -> dict[str, float]:
    columns = zip(*(it["seconds"] for it in turns), strict=True)
    names = ("To the first words", "To the whole reply", "To the verdict")
    return {name: round(statistics.fmean(it), 2) for name, it in zip(names, columns, strict=True)}


def _tokens(turns: list[dict[str, Any]]) -> dict[str, float]:
    spent = dict.fromkeys(("Reading", "Reply", "Judge"), 0)
    for call in (call for turn in turns for call in turn["calls"]):
        is_a_form, is_the_judge = "JSON Schema" in call[0], '"new_message"' in call[-2]
        is_reading = is_a_form and '"draft"' not in call[-2]
        kind = "Judge" if is_the_judge else "Reading" if is_reading else "Reply"
        spent[kind] += sum(map(count_tokens, call))
    spent["All"] = sum(spent.values())
    return {name: round(it / len(turns)) for name, it in spent.items()}
