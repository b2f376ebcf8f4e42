"""Printing. What customers and models wrote is never read as markup or terminal codes."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from najimi.errors import InputError

if TYPE_CHECKING:
    from najimi import Hit, Verdict
    from najimi.nodes.understanding.commands import Reading

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def lines(prompt: str = "") -> Iterator[str]:
    while True:
        try:
            yield input(prompt if sys.stdin.isatty() else "").lstrip("\ufeff").strip()
        except (EOFError, KeyboardInterrupt):
            return
        except UnicodeDecodeError:
            raise InputError(f"The input is not {sys.stdin.encoding} text.") from None


def show(text: str = "", *, end: str = "\n", dim: bool = False, colour: str | None = None) -> None:
    typer.secho(plain(text) + end, nl=False, dim=dim or None, fg=colour)


def note(text: str) -> None:
    typer.echo(plain(text), err=True)


def as_json_text(value: object) -> str:
    from pydantic_core import to_jsonable_python

    text = json.dumps(to_jsonable_python(value), ensure_ascii=False)
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def show_json(value: object) -> None:
    typer.echo(as_json_text(value))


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
        name = f"{hit.title or hit.id}: " if hit.layer in ("procedural", "knowledge") else ""
        ended = f" (until {hit.valid_to:%Y-%m-%d})" if hit.valid_to else ""
        show(f"    recalled [{hit.layer}] {name}{text}{ended}", dim=True)
    if not hits:
        show("    recalled nothing", dim=True)


def show_reading(reading: "Reading | None") -> None:
    for it in reading.commands if reading else ():
        what = f"{it.detail} = {it.value}" if it.do == "set" else it.workflow or ""
        show(f"    read     {it.do} {what}".rstrip(), dim=True)
    for reason in reading.refused if reading else ():
        show(f"    refused  {reason}", dim=True)


def show_verdict(verdict: "Verdict") -> None:
    show(f"    verdict  {verdict.outcome}. {verdict.reason}", dim=True)
    for change in verdict.changes:
        what = f"{change.slot or 'fact'} = {change.value}"
        show(f'             {change.action} {what}, from "{change.quote}"', dim=True)
    for key, changes in groupby(verdict.case_changes, lambda it: it.case_id):
        show(f"             case {key}: {', '.join(it.kind for it in changes)}", dim=True)


@contextmanager
def writing(path: Path | None) -> Iterator[Callable[[str], object]]:
    """Write to standard output, or to a file that is replaced only once it is whole."""
    if path is None:
        yield lambda text: typer.echo(text, nl=False)
        return
    unfinished = Path(f"{path}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("w", encoding="utf-8") as file:
                yield file.write
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def stages() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function to call with a stage's name, how much is done, and how much there is."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task_for = cache(bar.add_task)
        yield lambda stage, done, total: bar.update(task_for(stage), completed=done, total=total)


@contextmanager
def progress(stage: str) -> Iterator[Callable[[int, int], None]]:
    with stages() as advance:
        yield partial(advance, stage)
