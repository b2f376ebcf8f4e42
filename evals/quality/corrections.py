"""What an operator's corrections do to the judge, on messages that they were not drawn from."""

from functools import partial
from pathlib import Path

from najimi.assistant import Assistant
from najimi.evals.harness.results import Cell, Result, Run, Table, share
from najimi.evals.quality.judge import HELD_OUT, Example, read_examples
from najimi.scripts.learning import Opener
from najimi.settings import scratch_folder
from najimi.stores.records import Verdict, new_id

TAUGHT = HELD_OUT.with_name("corrections.jsonl")
TESTED = HELD_OUT.with_name("corrections_test.jsonl")
SAID_AT = "2025-06-02T10:00:00Z"


def evaluate(run: Run, opener: Opener, taught: Path, tested: Path) -> Result:
    corrections, examples = read_examples(taught), read_examples(tested)
    with scratch_folder() as folder, opener(folder) as assistant:
        before = run.map("Before", partial(_is_right, run, assistant), examples)
        for example in corrections:
            user, verdict = _judged(run, assistant, example)
            lesson = assistant.lessons.correct_verdict(user, verdict.message_id, example.store)
            assistant.lessons.decide(lesson.id, approve=True)
        after = run.map("After", partial(_is_right, run, assistant), examples)
    rows: list[list[Cell]] = []
    for kind in [*dict.fromkeys(example.kind for example in examples), "all"]:
        among = [at for at, example in enumerate(examples) if kind in (example.kind, "all")]
        rows.append(
            [kind, len(among), *(share([it[at] for at in among]) for it in (before, after))]
        )
    return Result(
        name="corrections",
        method=f"Accuracy on {tested.name}, before and after {len(corrections)} approved"
        f" corrections, by {assistant.model_name}.",
        tables=[Table(headings=["Messages", "Count", "Before", "After"], rows=rows)],
    )


def _judged(run: Run, assistant: Assistant, example: Example) -> tuple[str, Verdict]:
    run.cost.add(turns=1)
    user, message = new_id(), {"role": "user", "content": example.text, "at": SAID_AT}
    return user, assistant.memory.ingest(user, [message])[0]


def _is_right(run: Run, assistant: Assistant, example: Example) -> bool:
    return _judged(run, assistant, example)[1].outcome == (
        "stored" if example.store else "discarded"
    )
