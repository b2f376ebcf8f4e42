"""How often the judge is right on store-or-discard."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from najimi.errors import InputError, ModelError
from najimi.models.chat import Chat
from najimi.nodes.judge import propose
from najimi.nodes.proposal import Case

HELD_OUT = Path(__file__).parent / "data" / "judge_test.jsonl"


class Example(BaseModel):
    text: str
    language: str
    kind: str
    store: bool


@dataclass(frozen=True)
class Trial:
    example: Example
    stored: bool | None
    """None when the judge failed, which is wrong whatever the label."""
    seconds: float

    @property
    def right(self) -> bool:
        return self.stored == self.example.store


@dataclass(frozen=True)
class Score:
    """A ratio is None when there is nothing to divide by."""

    count: int
    accuracy: float | None
    precision: float | None
    recall: float | None

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Score":
        return cls(
            count=len(trials),
            accuracy=_share_right(trials),
            precision=_share_right([trial for trial in trials if trial.stored]),
            recall=_share_right([trial for trial in trials if trial.example.store]),
        )


@dataclass(frozen=True)
class Report:
    overall: Score
    by_language: dict[str, Score]
    by_kind: dict[str, Score]
    median_seconds: float
    misses: list[Trial]

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Report":
        return cls(
            overall=Score.of(trials),
            by_language=_scores_by(trials, lambda example: example.language),
            by_kind=_scores_by(trials, lambda example: example.kind),
            median_seconds=statistics.median(trial.seconds for trial in trials),
            misses=[trial for trial in trials if not trial.right],
        )

    def table(self) -> str:
        lines = [f"{'':24}{'count':>6}{'accuracy':>10}{'precision':>10}{'recall':>10}"]
        for name, score in [
            ("all", self.overall),
            *self.by_language.items(),
            *self.by_kind.items(),
        ]:
            ratios = (score.accuracy, score.precision, score.recall)
            cells = ("-" if ratio is None else f"{ratio:.1%}" for ratio in ratios)
            lines.append(f"{name:24}{score.count:6}" + "".join(f"{cell:>10}" for cell in cells))
        failures = sum(miss.stored is None for miss in self.misses)
        lines.append(f"Median {self.median_seconds:.1f} s a message; {failures} failed.")
        return "\n".join(lines)


def evaluate(
    chat: Chat, path: Path = HELD_OUT, on_progress: Callable[[int, int], None] | None = None
) -> Report:
    """`on_progress` is told how many messages are done, and how many there are."""
    examples = read_examples(path)
    trials = []
    for example in examples:
        trials.append(run_trial(chat, example))
        if on_progress:
            on_progress(len(trials), len(examples))
    return Report.of(trials)


def run_trial(chat: Chat, example: Example) -> Trial:
    started = time.perf_counter()
    try:
        stored = bool(propose(chat, Case(example.text)).operations)
    except ModelError:
        stored = None
    return Trial(example, stored, time.perf_counter() - started)


def read_examples(path: Path) -> list[Example]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    examples = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                examples.append(Example.model_validate_json(line))
        except ValidationError:
            raise InputError(
                f"{path}:{number}: expected a JSON object with text, language, kind and store."
            ) from None
    if not examples:
        raise InputError(f"{path} holds no messages.")
    return examples


def _share_right(trials: Sequence[Trial]) -> float | None:
    return statistics.fmean(trial.right for trial in trials) if trials else None


def _scores_by(trials: Sequence[Trial], group_of: Callable[[Example], str]) -> dict[str, Score]:
    return {
        group: Score.of([trial for trial in trials if group_of(trial.example) == group])
        for group in sorted({group_of(trial.example) for trial in trials})
    }
