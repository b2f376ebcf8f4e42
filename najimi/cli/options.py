"""Options that several commands share, and opening the library with them."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from najimi.cli.output import note

if TYPE_CHECKING:
    from najimi import Assistant, Memory

User = Annotated[str, Option("--user", "-u", metavar="ID", help="The customer's id.")]
DataDir = Annotated[Path | None, Option(metavar="FOLDER", help="Where memory is kept.")]
Model = Annotated[str | None, Option(metavar="PROVIDER:NAME", help="The chat model.")]
Embeddings = Annotated[str | None, Option(metavar="PROVIDER:NAME", help="The embedder.")]
Pack = Annotated[str | None, Option(metavar="FOLDER", help="A pack's folder or bundled name.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
AsOf = Annotated[str | None, Option(metavar="TIME", help="Show what was true at this time.")]
Preset = Annotated[str | None, Option(metavar="NAME", help="default, or accurate to rerank.")]
KnownAt = Annotated[str | None, Option(metavar="TIME", help="Show what we believed at this time.")]
Users = Annotated[
    str | None, Option("--user", "-u", metavar="ID", help="Only this customer, not all of them.")
]


def open_memory(data_dir: Path | str | None, **options: Any) -> "Memory":
    from najimi import Memory
    from najimi.server.remote import through_server

    chosen = [name for name, value in options.items() if value is not None]
    return through_server(Memory.open(data_dir, **options), chosen)


def open_assistant(data_dir: Path | None, model: str | None, **options: Any) -> "Assistant":
    from najimi import Assistant

    announce(model)
    return Assistant.open(data_dir, model, **options)


def announce(model: str | None) -> None:
    from najimi.models.choice import chat_name, notice
    from najimi.settings import Settings

    note(notice(chat_name(Settings.load(), model)))


def when(typed: str | None, *, expiry: bool = False) -> datetime | None:
    """A time as people type it. Without an offset, it is in the zone of the settings."""
    if typed is None:
        return None
    from najimi.inputs import typed_expiry, typed_moment
    from najimi.settings import Settings

    return (typed_expiry if expiry else typed_moment)(typed, Settings.load().timezone)
