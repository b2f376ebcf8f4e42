"""najimi eval retail, lessons and prefeval"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from najimi.cli.evaluate import OUT, AtOnce, Out, measure, opener
from najimi.cli.evaluate_conversations import PartName
from najimi.cli.options import Embeddings, Json, Model, Pack, announce

if TYPE_CHECKING:
    from najimi.evals.harness.results import Result, Run

app = Typer()

Data = Annotated[Path, Option(metavar="FOLDER", help="Where the published files are.")]


@app.command()
def retail(
    data: Data,
    tasks: Annotated[int | None, Option(min=1, help="Play this many, evenly spaced.")] = None,
    turns: Annotated[int, Option(min=1, help="The most in a conversation.")] = 30,
    customer: Annotated[str | None, Option(help="The customer's model; else the same.")] = None,
    written: Annotated[
        PartName | None, Option(help="Play this part of the model-written customers instead.")
    ] = None,
    judge: Annotated[bool, Option(help="Whether the judge runs on each message.")] = True,
    at_once: AtOnce = 1,
    model: Model = None,
    embeddings: Embeddings = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Play τ²-bench's retail tasks with a simulated customer, or with written ones."""
    from najimi.evals.benchmarks import shoppers
    from najimi.evals.benchmarks.retail import evaluate, load
    from najimi.evals.harness.assistants import NO_BACKGROUND_WORK
    from najimi.models.chat import Chat
    from najimi.settings import Settings

    database, every = load(data)
    if written:
        customers = shoppers.written()
        every = [task for task in every if customers.get(task["id"], {}).get("part") == written]
    chosen = every[:: max(len(every) // tasks, 1)][:tasks] if tasks else every
    announce(model)
    desk = {"pack": "retail", "pack_options": {"database": str(database)}, **NO_BACKGROUND_WORK}

    def play(run: "Run") -> "Result":
        return evaluate(run, opener(run, model, embeddings, **desk), shopper, chosen, judge=judge)

    simulated = shoppers.Simulated(Chat(customer or model, Settings.load()), turns)
    shopper: shoppers.Shopper = shoppers.Written() if written else simulated
    measure(play, locals())


@app.command()
def lessons(
    cases: Annotated[Path | None, Option(metavar="FOLDER", help="With train/ and test/.")] = None,
    attempts: Annotated[int, Option(min=1, max=10)] = 2,
    at_once: AtOnce = 1,
    model: Model = None,
    embeddings: Embeddings = None,
    pack: Pack = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Count the cases solved with and without lessons from other cases."""
    from najimi.evals.quality.lessons import CASES, evaluate

    announce(model)
    opening = partial(opener, model=model, embeddings=embeddings, pack=pack)
    measure(lambda run: evaluate(run, opening(run), cases or CASES, attempts), locals())


@app.command()
def prefeval(
    data: Data,
    part: Annotated[PartName, Option(help="Tune on one; only report the other.")] = PartName.REPORT,
    embeddings: Embeddings = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Measure how often a preference reaches the prompt of a question that it bears on."""
    from najimi.evals.benchmarks import preferences

    customers = preferences.load(data, part.value)
    measure(lambda run: preferences.evaluate(run, embeddings, customers), locals())
