"""Real conversations, played through the whole assistant. Each measure has a file of its own."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol

from najimi.evals.harness.results import Result, Run
from najimi.evals.quality.conversations import (
    carried,
    cases,
    clarity,
    confirmations,
    details,
    policy,
    scope,
    small_talk,
)
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.sampling import Sample


class Measure(Protocol):
    """Its items are read and chosen when it is made."""

    def evaluate(self, run: Run, bench: Bench) -> Result: ...


MEASURES: Mapping[str, Callable[[Path, Sample], Measure]] = {
    "details": details.Details,
    "carried": carried.Carried,
    "confirmations": confirmations.Confirmations,
    "scope": scope.Scope,
    "cases": cases.Cases,
    "small-talk": small_talk.SmallTalk,
    "clarity": clarity.Clarity,
    "policy": policy.WritePolicy,
}
