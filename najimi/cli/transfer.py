"""najimi import, export, backup and restore"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from najimi.cli.options import DataDir, Embeddings, Json, Model, open_memory
from najimi.cli.output import as_json_text, note, show, show_json, show_table, stages, writing
from najimi.errors import InputError

if TYPE_CHECKING:
    from najimi.transfer.importing import ImportReport

app = Typer()

CUSTOMERS_SHOWN = 10


class Order(StrEnum):
    mdy = "mdy"
    dmy = "dmy"
    ymd = "ymd"


@app.command("import")
def import_file(
    file: Annotated[Path, Argument(help="Conversations, a CRM's table, facts or an export.")],
    user: Annotated[
        str | None, Option("--user", "-u", metavar="ID", help="For rows that name no customer.")
    ] = None,
    verbatim: Annotated[
        bool, Option("--verbatim", "--no-judge", help="Index every message, without the judge.")
    ] = False,
    encoding: Annotated[str, Option(metavar="NAME", help="Such as cp932 or utf-16.")] = "utf-8",
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only show how the file is understood.")
    ] = False,
    mapped: Annotated[
        list[str] | None,
        Option("--map", metavar="COLUMN=FIELD", help="Say what a column is, or `ignore`."),
    ] = None,
    date_order: Annotated[
        Order | None, Option(case_sensitive=False, help="How to read 03/04/2026.")
    ] = None,
    data_dir: DataDir = None,
    model: Model = None,
    embeddings: Embeddings = None,
    as_json: Json = False,
) -> None:
    """Import a CSV, Excel, JSON lines or JSON file. Run it again to resume. Bad rows exit 1."""
    from najimi.transfer.columns import parse_map

    with open_memory(data_dir, model=model, embeddings=embeddings) as memory, stages() as advance:
        report = memory.import_file(
            file,
            user,
            judge=not verbatim,
            encoding=encoding,
            on_progress=advance,
            dry_run=dry_run,
            columns=parse_map(mapped or []),
            date_order=date_order.value if date_order else None,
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
    notes: Annotated[bool, Option("--notes", help="With operators' notes, as --all is.")] = False,
    for_customer: Annotated[
        bool, Option("--for-customer", help="Only what the customer may be given.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Write out what is held on a customer, as JSON."""
    from najimi.transfer.disclosure import for_the_customer
    from najimi.transfer.export import export_shared

    if (user is None) != everybody:
        raise InputError("Pass either --user or --all.")
    if for_customer and (notes or everybody):
        raise InputError("--for-customer cannot be used with --notes or --all.")
    with open_memory(data_dir) as memory, writing(output) as write:
        for customer in memory.customers() if user is None else [user]:
            held = memory.export(customer, notes=notes or everybody)
            write(as_json_text(for_the_customer(held) if for_customer else held) + "\n")
        if everybody and (shared := export_shared(memory.services.store)):
            write(as_json_text(shared) + "\n")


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
        left_out = memory.restore(file, replace=replace)
        show(f"Restored {len(memory.customers())} customers.")
    if left_out:
        show(f"Records left out, since they were purged or erased after the backup: {left_out}.")


def _show_understanding(report: "ImportReport") -> None:
    if report.source:
        show(f"The file is an export from {report.source}.")
    if report.columns:
        show_table(("Column", "Read as"), report.columns.items(), "")
    some = report.customers[:CUSTOMERS_SHOWN] + ["..."] * bool(report.customers[CUSTOMERS_SHOWN:])
    show(f"Customers {len(report.customers)}: {', '.join(some)}")
    if report.first_at and report.last_at:
        show(f"From {report.first_at:%Y-%m-%d %H:%M %z} to {report.last_at:%Y-%m-%d %H:%M %z}.")
    elif report.messages or report.facts:
        show("The rows have no times, so they would be dated now.")
    show(f"Judge calls {report.judge_calls}. This is a dry run, and nothing has changed.")


def _show_report(report: "ImportReport") -> None:
    if report.dry_run:
        _show_understanding(report)
    if report.unused:
        show(f"Not used: {', '.join(report.unused)}.", colour="yellow")
    show(
        f"New messages {report.messages}, already known {report.known}, facts {report.facts},"
        f" exports {report.exports}, skipped {report.skipped}, bad rows {report.bad}."
    )
    if reasons := [f"{count} {reason}" for reason, count in report.skipped_as.items()]:
        show(f"Skipped: {', '.join(reasons)}.")
    if report.unchanged or report.ended:
        show(f"Attributes unchanged {report.unchanged}, ended {report.ended}.")
    if report.forgotten:
        show(f"Left out {report.forgotten} that were purged, or whose customer was erased.")
    for line in report.missing:
        show(line, colour="yellow")
    if report.notes:
        show(f"{report.notes} internal notes are for operators only.")
    if report.private:
        show(f"{report.private} messages were left out, because the customer asked for that.")
    if report.stored or report.discarded:
        show(f"The judge stored {report.stored} and discarded {report.discarded}.")
    if report.unjudged:
        show(f"{report.unjudged} messages still wait for the judge. Run this again to resume.")
