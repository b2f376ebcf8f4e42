"""How often the judge is right on store-or-discard."""

import statistics
import time
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ValidationError

from najimi.concurrency import run_blocking
from najimi.errors import InputError, ModelError
from najimi.evals.harness.results import Cell, Plot, Result, Run, Table, share
from najimi.models.chat import Chat
from najimi.nodes import interpreter_for
from najimi.nodes.judge.checks import check
from najimi.nodes.judge.proposal import ToJudge
from najimi.nodes.judge.question import propose
from najimi.stores.records import Message, now
from najimi.text.secrets import mask
from najimi.transfer.columns import Columns
from najimi.transfer.files import entries

HELD_OUT = Path(__file__).parent / "data" / "judge_test.jsonl"


class Example(BaseModel):
    text: str
    language: str
    kind: str
    store: bool


class Trial(Example):
    stored: bool | None
    """None when the judge failed, which is wrong whatever the label."""
    seconds: float

    @property
    def right(self) -> bool:
        return self.stored == self.store


def evaluate(run: Run, chat: Chat, path: Path = HELD_OUT) -> Result:
    examples = read_examples(path)
    with run.cost.counting(chat):
        trials = [Trial(**it) for it in run.map("Messages", partial(_try, run, chat), examples)]
    groups = {"all": trials}
    for field in ("language", "kind"):
        for name in sorted({getattr(trial, field) for trial in trials}):
            groups[name] = [trial for trial in trials if getattr(trial, field) == name]
    accuracy = [statistics.fmean(trial.right for trial in group) for group in groups.values()]
    misses: list[list[Cell]] = [
        ["store" if it.store else "discard", it.kind, it.text] for it in trials if not it.right
    ]
    return Result(
        name="judge",
        method=f"Store or discard, on {path.name}, by {chat.name}. Median"
        f" {statistics.median(trial.seconds for trial in trials):.1f} s a message;"
        f" {sum(trial.stored is None for trial in trials)} failed.",
        tables=[
            Table(
                headings=["Messages", "Count", "Accuracy", "Precision", "Recall"],
                rows=[[name, *_scores(group)] for name, group in groups.items()],
            ),
            Table(title="Misjudged", headings=["Should", "Kind", "Message"], rows=misses),
        ],
        plots=[Plot(title="Accuracy", x=[*groups], series={"accuracy": accuracy})],
    )


def read_examples(path: Path) -> list[Example]:
    examples = []
    for entry in entries(path, "utf-8", Columns({})):
        try:
            examples.append(Example.model_validate(entry.value))
        except ValidationError:
            raise InputError(
                f"{path}: {entry.place}: expected an object with text, language, kind and store."
            ) from None
    if not examples:
        raise InputError(f"{path} holds no messages.")
    return examples


def _try(run: Run, chat: Chat, example: Example) -> Trial:
    run.cost.add(turns=1)
    started, text = time.perf_counter(), mask(example.text)
    try:
        proposal = run_blocking(propose(interpreter_for(chat), ToJudge(text)))
        message = Message(customer="", source_id="", role="user", text=text, at=now())
        stored = bool(check(proposal, message, []).steps)
    except ModelError:
        stored = None
    return Trial(**dict(example), stored=stored, seconds=time.perf_counter() - started)


def _scores(trials: list[Trial]) -> list[Cell]:
    return [
        len(trials),
        share([trial.right for trial in trials]),
        share([trial.right for trial in trials if trial.stored]),
        share([trial.right for trial in trials if trial.store]),
    ]
