"""najimi eval ..."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from najimi.cli.options import Json, Model, announce
from najimi.cli.output import progress, show, show_json

app = Typer(help="Measure quality and speed.", no_args_is_help=True)


@app.command()
def judge(
    cases: Annotated[
        Path | None, Option(metavar="FILE", help="JSON lines with text, language, kind and store.")
    ] = None,
    misses: Annotated[bool, Option("--misses", help="List the misjudged messages.")] = False,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Measure how often the judge is right on store-or-discard."""
    from najimi.evals.judge import HELD_OUT, evaluate
    from najimi.models.chat import Chat
    from najimi.settings import Settings

    announce(model)
    with progress("Messages") as advance:
        report = evaluate(Chat(model, Settings.load()), cases or HELD_OUT, advance)
    if as_json:
        show_json(report)
        return
    show(report.table())
    for miss in report.misses if misses else []:
        show(f"should {'store' if miss.example.store else 'discard'}: {miss.example.text}")
