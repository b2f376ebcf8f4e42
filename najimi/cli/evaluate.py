"""najimi eval ..."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from najimi.cli.options import Embeddings, Json, Model, Pack, Preset, announce, open_memory
from najimi.cli.output import note, show, show_json, show_table, stages
from najimi.errors import InputError

if TYPE_CHECKING:
    from najimi.evals.harness.results import Result, Run
    from najimi.scripts.learning import Opener

app = Typer(help="Measure quality and speed.", no_args_is_help=True)

Out = Annotated[Path, Option(metavar="FOLDER", help="Where the JSON and report.html go.")]
OUT = Path("najimi-eval")
AtOnce = Annotated[
    int, Option(min=1, max=256, help="Customers to play side by side, on a hosted model.")
]
GraderUrl = Annotated[
    str | None, Option(metavar="URL", help="A Gemini grader's own `gemini_base_url`.")
]


def opener(run: "Run", model: str | None, embeddings: str | None, **settings: object) -> "Opener":
    from najimi.evals.harness.assistants import Assistants

    return Assistants(run, model, embeddings, **settings).open


def measure(evaluate: Callable[["Run"], "Result"], given: dict[str, object]) -> None:
    """`given` is the command's `locals()`: a run resumes only if they and the settings agree."""
    from najimi.evals.harness import report
    from najimi.evals.harness.results import Run
    from najimi.models.choice import chat_name
    from najimi.settings import Settings

    out = Path(str(given["out"]))
    arguments = {k: v for k, v in given.items() if isinstance(v, str | float | int | Path | tuple)}
    settings, at_once = Settings.load(), int(str(arguments.pop("at_once", 1)))
    if at_once > 1 and chat_name(settings, str(given["model"] or "") or None).startswith("local:"):
        raise InputError("--at-once needs a hosted model. A local one answers one at a time.")
    with stages() as advance:
        run = Run(out, sorted(arguments.items()), settings, at_once=at_once, on_progress=advance)
        result = evaluate(run)
    result.tables += run.cost_tables()
    page = report.save(result, out)
    run.finish()
    if given["as_json"]:
        show_json(result)
    else:
        show(result.method)
        for table in (table for table in result.tables if table.rows):
            show(f"\n{table.title}" if table.title else "")
            show_table(table.headings, table.rows, "")
        for failure in result.failures:
            show(f"MISSED {failure}", colour="red")
    note(f"The report is in {page}.")
    raise Exit(1 if result.failures else 0)


@app.command()
def judge(
    cases: Annotated[
        Path | None, Option(metavar="FILE", help="JSON lines with text, language, kind and store.")
    ] = None,
    at_once: AtOnce = 1,
    model: Model = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Measure how often the judge is right on store-or-discard."""
    from najimi.evals.quality.judge import HELD_OUT, evaluate
    from najimi.models.chat import Chat
    from najimi.settings import Settings

    announce(model)
    measure(lambda run: evaluate(run, Chat(model, Settings.load()), cases or HELD_OUT), locals())


@app.command()
def acceptance(
    cases: Annotated[Path | None, Option(metavar="FOLDER", help="Your own scripts.")] = None,
    min_passed: Annotated[float, Option(help="Share of cases.")] = 0.8,
    min_answers: Annotated[float, Option(help="Share of reply_contains turns.")] = 0.8,
    max_stale: Annotated[int, Option(help="Uses of a changed or erased fact.")] = 0,
    max_crossings: Annotated[int, Option(help="Uses of another customer's memory.")] = 0,
    max_deletion: Annotated[float, Option(help="Seconds for a turn that erases.")] = 30,
    max_latency: Annotated[float, Option(help="Seconds a turn, at p95.")] = 60,
    max_tokens: Annotated[float, Option(help="Tokens a turn.")] = 20_000,
    max_cost: Annotated[float, Option(help="Cost a turn, given --prices.")] = 0.01,
    prices: Annotated[
        tuple[float, float], Option(metavar="IN OUT", help="Of a million tokens.")
    ] = (0, 0),
    at_once: AtOnce = 1,
    model: Model = None,
    embeddings: Embeddings = None,
    pack: Pack = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Check write, recall, update, invalidate, delete and scope. A missed threshold exits 1."""
    from najimi.evals.quality.acceptance import CASES, Limits, evaluate

    announce(model)
    limits = Limits(
        *(min_passed, min_answers, max_stale, max_crossings),
        *(max_deletion, max_latency, max_tokens, max_cost),
    )
    opening = partial(opener, model=model, embeddings=embeddings, pack=pack)
    measure(lambda run: evaluate(run, opening(run), cases or CASES, limits, prices), locals())


@app.command()
def crashes(
    kills: Annotated[int, Option(min=1)] = 200, out: Out = OUT, as_json: Json = False
) -> None:
    """Kill a writing process again and again, and check the store each time."""
    from najimi.evals.reliability.crashes import evaluate

    measure(lambda run: evaluate(run, kills), locals())


@app.command()
def purge(
    memories: Annotated[int, Option(min=1)] = 100_000, out: Out = OUT, as_json: Json = False
) -> None:
    """Time the erasing of one customer, and scan the files for what is left."""
    from najimi.evals.reliability.purging import evaluate

    measure(lambda run: evaluate(run, memories), locals())


@app.command()
def linearity(out: Out = OUT, as_json: Json = False) -> None:
    """Time every text pattern on hostile text of ten times the longest message."""
    from najimi.evals.reliability.patterns import evaluate

    measure(evaluate, locals())


@app.command()
def fading(
    customers: Annotated[int, Option(min=1)] = 500, out: Out = OUT, as_json: Json = False
) -> None:
    """Simulate a year of fading, beside keeping everything and a fixed time to live."""
    from najimi.evals.quality.fading import evaluate
    from najimi.settings import Settings

    measure(lambda run: evaluate(run, customers, Settings.load().fade_days), locals())


@app.command()
def patterns(
    scripts: Annotated[list[Path] | None, Argument(help="By default, the eight-turn ones.")] = None,
    at_once: AtOnce = 1,
    model: Model = None,
    embeddings: Embeddings = None,
    out: Out = OUT,
    as_json: Json = False,
) -> None:
    """Play scripts under three common memory strategies, and under ours."""
    from najimi.evals.quality.patterns import evaluate
    from najimi.scripts.script import find_script

    announce(model)
    paths = [find_script(it) for it in scripts or (Path("en_regular"), Path("ja_regular"))]
    measure(lambda run: evaluate(run, opener(run, model, embeddings), paths), locals())


def _recall_command(name: str, summary: str) -> None:
    def command(
        data: Annotated[Path, Option(metavar="PATH", help="The published file, or its folder.")],
        questions: Annotated[int | None, Option(min=1, help="Ask only this many.")] = None,
        first: Annotated[int | None, Option(min=1, help="Take only this many histories.")] = None,
        threads: Annotated[int | None, Option(min=1, help="Cut each history to this many.")] = None,
        with_judge: Annotated[bool, Option("--judge", help="Judge, instead of verbatim.")] = False,
        ablate: Annotated[bool, Option("--ablate", help="Also leave out each signal.")] = False,
        answers: Annotated[bool, Option("--answers", help="Also answer, and grade.")] = False,
        grader: Annotated[str | None, Option(help="For --answers; else the model.")] = None,
        grader_url: GraderUrl = None,
        at_once: AtOnce = 1,
        preset: Preset = None,
        model: Model = None,
        embeddings: Embeddings = None,
        out: Out = OUT,
        as_json: Json = False,
    ) -> None:
        from najimi.evals.benchmarks import datasets, recall
        from najimi.evals.benchmarks.answering import DESK, Answering
        from najimi.evals.harness.assistants import NO_BACKGROUND_WORK, Assistants
        from najimi.models.chat import Chat
        from najimi.settings import Settings

        histories = recall.sample(datasets.load(name, data)[:first], questions, threads)
        if not histories:
            raise InputError("No question is left to ask. Raise --threads.")
        if at_once > 1 and not answers:
            raise InputError("--at-once needs --answers.")

        def evaluate(run: "Run") -> "Result":
            options = recall.Options(with_judge, ablate)
            if not answers:
                opener = partial(open_memory, model=model, embeddings=embeddings, preset=preset)
                return recall.evaluate(run, name, histories, opener, options)
            desks = Assistants(
                run, model, embeddings, preset=preset, pack=str(DESK), **NO_BACKGROUND_WORK
            )
            grading = Chat(grader or model, Settings.load(gemini_base_url=grader_url))
            options = replace(options, answering=Answering(desks.open, grading))
            return recall.evaluate(run, name, histories, desks.open_memory, options)

        measure(evaluate, locals())

    app.command(name, help=summary)(command)


_recall_command("locomo", "Measure turn recall on LoCoMo's long conversations.")
_recall_command("longmemeval", "Measure session recall on LongMemEval-S.")
_recall_command("jsquad", "Measure recall of Japanese paragraphs on JSQuAD.")
_recall_command("beam", "Measure turn recall on BEAM's chats of 100K tokens and more.")
