"""The five kinds of forgetting, and najimi consolidate"""

import json
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, confirm

from najimi.cli.correct import FactId
from najimi.cli.memory import show_fact
from najimi.cli.options import DataDir, Embeddings, Json, Model, User, Users, open_memory, when
from najimi.cli.output import note, show, show_json, show_table
from najimi.errors import InputError

if TYPE_CHECKING:
    from najimi.nodes.consolidation import Consolidation
    from najimi.stores.forgetting.receipt import Receipt
    from najimi.stores.forgetting.retention import Removed

app = Typer()

Preview = Annotated[bool, Option("--preview", "--dry-run", help="Only show what would go.")]
Planned = Annotated[
    str | None,
    Option(metavar="JSON", help="The plan of a --preview --json. Only what it showed can go."),
]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]


@app.command()
def compact(
    user: User,
    thread: Annotated[str, Option(metavar="NAME", help="The thread.")],
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Move a thread's window into its summary."""
    with open_memory(data_dir) as memory:
        summary = memory.compact(user, thread)
    if as_json:
        show_json(summary)
    else:
        show("\n".join(summary) or "The summary is empty.")


@app.command()
def decay(user: Users = None, data_dir: DataDir = None, as_json: Json = False) -> None:
    """Prune the facts and episodes that have faded away."""
    with open_memory(data_dir) as memory:
        _show_removed(map(memory.decay, memory.customers() if user is None else [user]), as_json)


@app.command()
def invalidate(
    fact_id: FactId,
    user: User,
    at: Annotated[str | None, Option(metavar="TIME", help="When it stopped being true.")] = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """End a fact that is no longer true. It stays as history."""
    with open_memory(data_dir) as memory:
        show_fact(memory.invalidate(user, fact_id, when(at)), as_json)


@app.command()
def expire(user: Users = None, data_dir: DataDir = None, as_json: Json = False) -> None:
    """Remove the messages and idle threads whose retention has ended."""
    with open_memory(data_dir) as memory:
        _show_removed(map(memory.expire, memory.customers() if user is None else [user]), as_json)


@app.command()
def purge(
    user: User,
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Memories.")] = None,
    topic: Annotated[str | None, Option(help="A slot, a workflow, or words.")] = None,
    keep: Annotated[
        list[str] | None, Option(metavar="ID", help="Leave this out of the purge. Repeatable.")
    ] = None,
    preview: Preview = False,
    yes: Yes = False,
    plan: Planned = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Remove memories, or all on a topic, from every file."""
    with open_memory(data_dir) as memory:
        run = partial(memory.purge, user, *(ids or ()), topic=topic, keep=keep or ())
        _purge(run, preview, yes, plan, as_json)


@app.command()
def erase(
    user: User,
    preview: Preview = False,
    yes: Yes = False,
    plan: Planned = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Purge a whole customer."""
    with open_memory(data_dir) as memory:
        _purge(partial(memory.erase, user), preview, yes, plan, as_json)


def consolidate(
    user: Users = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
    data_dir: DataDir = None,
    model: Model = None,
    embeddings: Embeddings = None,
    as_json: Json = False,
) -> None:
    """Fuse related facts, note recurring issues, and choose the core afresh."""
    with open_memory(data_dir, model=model, embeddings=embeddings) as memory:
        for customer in memory.customers() if user is None else [user]:
            result = memory.consolidate(customer, dry_run=dry_run)
            (show_json if as_json else _show_consolidation)(result)
    if dry_run:
        note("This was a dry run: nothing changed.")


def _purge(
    run: Callable[..., "Receipt"], preview: bool, yes: bool, planned: str | None, as_json: bool
) -> None:
    try:
        plan = None if planned is None else dict(json.loads(planned))
    except (TypeError, ValueError):
        raise InputError("--plan takes the `plan` that --preview --json prints.") from None
    if not (preview or yes or plan):
        if not sys.stdin.isatty():
            raise InputError("This cannot be undone. Pass --yes, or --preview to look first.")
        _show_receipt(shown := run(preview=True))
        confirm("This cannot be undone. Go on?", abort=True)
        plan = shown.plan
    (show_json if as_json else _show_receipt)(run(preview=preview, plan=plan))


def _show_receipt(receipt: "Receipt") -> None:
    for heading, hits in (
        ("These go.", receipt.preview),
        ("These stay without the purged words, and will read:", receipt.trimmed),
        ("These may repeat it, and stay. Add an id to purge it too.", receipt.similar),
    ):
        if hits:
            show(heading, colour="cyan")
            show_table(("Id", "Layer", "Text"), ((it.id, it.layer, it.text) for it in hits), "")
    counts = {**receipt.counts, "vectors": receipt.vectors, "reworded": receipt.reworded}
    listed = ", ".join(f"{name} {count}" for name, count in counts.items())
    verb = "Purged" if receipt.done else "Would purge"
    show(f"{verb} of {receipt.customer} at {receipt.at:%Y-%m-%d %H:%M:%S} UTC: {listed}.")
    if not (receipt.total or receipt.reworded):
        show("Nothing matched. Check the customer id and the data folder.", colour="yellow")
    for remark in receipt.remaining:
        show(remark, colour="yellow")


def _show_removed(each: "map[Removed]", as_json: bool) -> None:
    from najimi.stores.forgetting.retention import Removed

    removed = sum(each, Removed())
    if as_json:
        show_json(removed)
    else:
        show(f"Removed: {', '.join(f'{name} {count}' for name, count in removed)}.")


def _show_consolidation(result: "Consolidation") -> None:
    show(result.customer, colour="cyan")
    for fusion in result.fusions:
        show(f"  not fused. {fusion.refused}" if fusion.refused else f"  fused: {fusion.text}")
        for original in fusion.originals:
            show(f"    from {original.text}", dim=True)
    for fact in result.recurring:
        show(f"  recurring: {fact.value}, from {len(fact.sources)} episodes")
    show(f"  core: {len(result.core)} facts")
