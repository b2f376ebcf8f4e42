"""najimi eval returning"""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from najimi.cli.evaluate import OUT, AtOnce, Out, measure, opener
from najimi.cli.evaluate_conversations import PartName
from najimi.cli.options import Embeddings, Json, Model, announce

if TYPE_CHECKING:
    from najimi.evals.harness.results import Result, Run

app = Typer()


class Remembering(StrEnum):
    ON = "on"
    OFF = "off"
    BOTH = "both"


@app.command()
def returning(
    part: Annotated[PartName, Option(help="Tune on one; only report the other.")] = PartName.REPORT,
    limit: Annotated[int | None, Option(min=1, help="Play only the first so many.")] = None,
    memory: Annotated[
        Remembering, Option(help="Whether visits are remembered.")
    ] = Remembering.BOTH,
    at_once: AtOnce = 1,
    model: Model = None,
    embeddings: Embeddings = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Play customers who come back over months, with memory on and off."""
    from najimi.evals.harness.assistants import NO_BACKGROUND_WORK
    from najimi.evals.returning.evaluation import DESK, evaluate
    from najimi.evals.returning.tenants import load
    from najimi.models.choice import chat_name
    from najimi.settings import Settings

    announce(model)
    tenants, name = load(part.value)[:limit], chat_name(Settings.load(), model)
    modes = ["on", "off"] if memory == Remembering.BOTH else [memory.value]

    def play(run: "Run") -> "Result":
        opening = opener(run, model, embeddings, pack=DESK, **NO_BACKGROUND_WORK)
        return evaluate(run, opening, tenants, modes, part.value, name)

    measure(play, locals())
