"""Printing. What customers and models wrote is never read as markup or terminal codes."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from najimi import Hit, Verdict

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def show(text: str = "", *, end: str = "\n", dim: bool = False, colour: str | None = None) -> None:
    typer.secho(plain(text) + end, nl=False, dim=dim or None, fg=colour)


def note(text: str) -> None:
    typer.echo(plain(text), err=True)


def show_json(value: object) -> None:
    from pydantic_core import to_jsonable_python

    text = json.dumps(to_jsonable_python(value), ensure_ascii=False)
    typer.echo(_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for row in rows:
        table.add_row(*(Text("" if cell is None else plain(str(cell))) for cell in row))
    if table.row_count:
        Console(width=None if sys.stdout.isatty() else 1000).print(table)
    else:
        show(empty)


def show_recalled(hits: Sequence["Hit"]) -> None:
    for hit in hits:
        text = f"{hit.slot} = {hit.value}" if hit.slot else " ".join(hit.text.split())
        name = f"{hit.id}: " if hit.layer == "procedural" else ""
        ended = f" (until {hit.valid_to:%Y-%m-%d})" if hit.valid_to else ""
        show(f"    recalled [{hit.layer}] {name}{text}{ended}", dim=True)
    if not hits:
        show("    recalled nothing", dim=True)


def show_verdict(verdict: "Verdict") -> None:
    show(f"    verdict  {verdict.outcome}. {verdict.reason}", dim=True)
    for change in verdict.changes:
        what = f"{change.slot or 'fact'} = {change.value}"
        show(f'             {change.action} {what}, from "{change.quote}"', dim=True)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with how much is done, and how much there is."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
