"""What lessons drawn from some scripts add on others."""

from functools import partial
from pathlib import Path

from najimi.errors import ModelError, OutageError
from najimi.evals.harness.results import Cell, Plot, Result, Run, Table
from najimi.scripts.learning import Opener, attempt, learn
from najimi.scripts.script import Script, load_scripts
from najimi.stores.layers.lessons import Lesson

CASES = Path(__file__).with_name("data") / "lessons"


def _learn_or_fail(
    opener: Opener, attempts: int, scripted: tuple[Path, Script]
) -> list[Lesson] | None:
    """An unusable answer counts against the model, and the run goes on."""
    try:
        return learn(opener, attempts, scripted)
    except OutageError:
        raise
    except ModelError:
        return None


def evaluate(run: Run, opener: Opener, cases: Path, attempts: int) -> Result:
    train, test = load_scripts(cases / "train"), load_scripts(cases / "test")
    drawn = run.map("Learning", partial(_learn_or_fail, opener, attempts), train)
    learned = [Lesson(**lesson) for each in drawn for lesson in each or ()]
    solved = {
        stage: [it["solved"] for it in run.map(stage, partial(attempt, opener, given), test)]
        for stage, given in (("Without lessons", []), ("With lessons", learned))
    }
    rows: list[list[Cell]] = [[stage, len(test), sum(each)] for stage, each in solved.items()]
    return Result(
        name="lessons",
        method=f"Lessons drawn from {len(train)} cases in up to {attempts} attempts each, all"
        f" approved, and tried on {len(test)} other cases. On {drawn.count(None)} of the first,"
        " the model's answer was unusable.",
        tables=[
            Table(headings=["", "Cases", "Solved"], rows=rows),
            Table(headings=["When", "Do"], rows=[[it.description, it.content] for it in learned]),
        ],
        plots=[Plot(title="Solved", x=[*solved], series={"cases": [*map(sum, solved.values())]})],
    )
