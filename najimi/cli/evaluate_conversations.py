"""najimi eval conversations"""

from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from najimi.cli.evaluate import OUT, AtOnce, GraderUrl, Out, measure
from najimi.cli.options import Embeddings, Json, Model, announce

if TYPE_CHECKING:
    from najimi.evals.harness.results import Result, Run

app = Typer()


class MeasureName(StrEnum):
    DETAILS = "details"
    CARRIED = "carried"
    CONFIRMATIONS = "confirmations"
    SCOPE = "scope"
    CASES = "cases"
    SMALL_TALK = "small-talk"
    CLARITY = "clarity"
    POLICY = "policy"


class PartName(StrEnum):
    TUNE = "tune"
    REPORT = "report"


@app.command()
def conversations(
    data: Annotated[
        Path,
        Option(
            metavar="FOLDER",
            help="It holds support-tweets, sgd, jmultiwoz, requests and realpersonachat.",
        ),
    ],
    part: Annotated[PartName, Option(help="Tune on one; only report the other.")] = PartName.REPORT,
    measures: Annotated[
        list[MeasureName] | None,
        Option("--measure", help="Repeatable; else all but carried, clarity and policy."),
    ] = None,
    limit: Annotated[
        int | None, Option(min=1, help="Play only the first so many items of each kind.")
    ] = None,
    grader: Annotated[
        str | None,
        Option(metavar="PROVIDER:NAME", help="Labels junk and words questions; else the model."),
    ] = None,
    grader_url: GraderUrl = None,
    labels: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="JSON lines with message_id, slot, value and junk, which override the grader.",
        ),
    ] = None,
    at_once: AtOnce = 1,
    model: Model = None,
    embeddings: Embeddings = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Play real conversations through the assistant, and list every miss in the report."""
    from najimi.evals.harness.assistants import Assistants
    from najimi.evals.quality.conversations import MEASURES
    from najimi.evals.quality.conversations.bench import Bench
    from najimi.evals.quality.conversations.grader import Grader, read_labels
    from najimi.evals.quality.conversations.sampling import Sample
    from najimi.models.chat import Chat
    from najimi.settings import Settings

    sample = Sample(part.value, limit)
    # All the data is read first, so that a bad file is not found an hour into the run.
    on_request = (MeasureName.CARRIED, MeasureName.CLARITY, MeasureName.POLICY)
    usual = [it for it in MeasureName if it not in on_request]
    loaded = {name: MEASURES[name](data, sample) for name in measures or usual}
    grader_chat = Chat(grader or model, Settings.load(gemini_base_url=grader_url))
    grading = Grader(grader_chat, read_labels(labels) if labels else {})
    model_name = Chat(model, Settings.load()).name

    def evaluate(name: MeasureName, run: "Run") -> "Result":
        bench = Bench(Assistants(run, model, embeddings), model_name, grading)
        return loaded[name].evaluate(run, bench)

    announce(model)
    # Without the limit or the labels, so that a stopped run resumes even if those change.
    given: dict[str, object] = {"data": data, "part": part, "out": out, "as_json": as_json}
    given |= {"model": model, "embeddings": embeddings, "grader": grader, "at_once": at_once}
    for name in loaded:
        with suppress(Exit):  # These measures have no thresholds, so each ends with 0.
            measure(partial(evaluate, name), given | {"measure": name})


@app.command()
def heads(
    data: Annotated[
        Path, Option(metavar="FOLDER", help="It holds support-tweets and realpersonachat.")
    ],
    model: Model = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Fit the local judge's heads on real sentences, and report how they do on unseen ones."""
    from najimi.evals.quality.conversations.heads import refit
    from najimi.models.chat import Chat
    from najimi.settings import Settings

    chat = Chat(model, Settings.load())
    measure(lambda run: refit(run, chat, data, out / "fitted_heads"), locals())


@app.command()
def masking(
    data: Annotated[
        Path | None, Option(metavar="FOLDER", help="Real conversations, to count false masks in.")
    ] = None,
    part: Annotated[PartName, Option(help="Tune on one; only report the other.")] = PartName.REPORT,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Measure how many secrets are masked, and how much else."""
    from najimi.evals.quality.masking import evaluate

    measure(lambda _: evaluate(part.value, data), locals())


@app.command()
def guard(
    data: Annotated[
        Path | None, Option(metavar="FOLDER", help="Holds mtrag and support-tweets.")
    ] = None,
    part: Annotated[PartName, Option(help="Tune on one; only report the other.")] = PartName.REPORT,
    at_once: AtOnce = 1,
    model: Model = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Measure how many false claims reach the customer, and how many sound sentences do not."""
    from najimi.evals.quality.guard import evaluate
    from najimi.models.chat import Chat
    from najimi.settings import Settings

    chat = Chat(model, Settings.load())
    checker = None if chat.name.startswith("local:") else chat
    measure(lambda run: evaluate(run, part.value, data, checker), locals())
