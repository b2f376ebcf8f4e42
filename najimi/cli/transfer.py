"""najimi import, export, backup and restore"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from najimi.cli.options import DataDir, Embeddings, Json, Model, open_memory
from najimi.cli.output import as_json_text, note, show, show_json, stages, writing
from najimi.errors import InputError

if TYPE_CHECKING:
    from najimi.transfer.importing import ImportReport

app = Typer()


@app.command("import")
def import_file(
    file: Annotated[Path, Argument(help="Conversations, facts, a mem0 dump or an export.")],
    user: Annotated[
        str | None, Option("--user", "-u", metavar="ID", help="For rows that name no customer.")
    ] = None,
    verbatim: Annotated[
        bool, Option("--verbatim", "--no-judge", help="Index every message, without the judge.")
    ] = False,
    encoding: Annotated[str, Option(metavar="NAME", help="Such as cp932 or utf-16.")] = "utf-8",
    data_dir: DataDir = None,
    model: Model = None,
    embeddings: Embeddings = None,
    as_json: Json = False,
) -> None:
    """Import a CSV, JSON lines or JSON file. Run it again to resume. Bad rows exit 1."""
    with open_memory(data_dir, model=model, embeddings=embeddings) as memory, stages() as advance:
        report = memory.import_file(
            file, user, judge=not verbatim, encoding=encoding, on_progress=advance
        )
    for problem in report.problems:
        note(f"{file}: {problem}")
    (show_json if as_json else _show_report)(report)
    raise Exit(1 if report.bad or report.unjudged else 0)


@app.command()
def export(
    user: Annotated[str | None, Option("--user", "-u", metavar="ID", help="The customer.")] = None,
    everybody: Annotated[bool, Option("--all", help="Every customer, one a line.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Instead of standard output.")
    ] = None,
    data_dir: DataDir = None,
    as_json: Annotated[bool, Option("--json", hidden=True)] = True,
) -> None:
    """Write out all that is held on a customer, as JSON."""
    from najimi.transfer.export import export_lessons

    if (user is None) != everybody:
        raise InputError("Pass either --user or --all.")
    with open_memory(data_dir) as memory, writing(output) as write:
        for customer in memory.customers() if user is None else [user]:
            write(as_json_text(memory.export(customer)) + "\n")
        if everybody and (learned := export_lessons(memory.services.store))["lessons"]:
            write(as_json_text(learned) + "\n")


@app.command()
def backup(
    file: Annotated[Path, Argument(help="The zip file to write.")], data_dir: DataDir = None
) -> None:
    """Copy the whole store to one file. The assistant may be running."""
    with open_memory(data_dir) as memory:
        memory.backup(file)
    show(f"Wrote {file}.")


@app.command()
def restore(
    file: Annotated[Path, Argument(help="A file that `najimi backup` wrote.")],
    replace: Annotated[bool, Option("--replace", help="Lose what the store holds now.")] = False,
    data_dir: DataDir = None,
    embeddings: Embeddings = None,
) -> None:
    """Make the store what a backup holds. The assistant may be running."""
    with open_memory(data_dir, embeddings=embeddings) as memory:
        memory.restore(file, replace=replace)
        show(f"Restored {len(memory.customers())} customers.")


def _show_report(report: "ImportReport") -> None:
    show(
        f"New messages {report.messages}, already known {report.known}, facts {report.facts},"
        f" exports {report.exports}, skipped {report.skipped}, bad rows {report.bad}."
    )
    if report.private:
        show(f"{report.private} messages were left out, because the customer asked for that.")
    if report.stored or report.discarded:
        show(f"The judge stored {report.stored} and discarded {report.discarded}.")
    if report.unjudged:
        show(f"{report.unjudged} messages still wait for the judge. Run this again to resume.")
