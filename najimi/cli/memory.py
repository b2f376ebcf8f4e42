"""najimi memory ..., and najimi reindex"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from najimi.cli.cases import show_cases
from najimi.cli.options import (
    AsOf,
    DataDir,
    Embeddings,
    Json,
    KnownAt,
    Pack,
    Preset,
    User,
    open_memory,
    when,
)
from najimi.cli.output import progress, show, show_json, show_table

if TYPE_CHECKING:
    from najimi.stores.layers.profile import SlotValue
    from najimi.stores.records import Episode, Fact, Hit

app = Typer(help="Look at and change what is remembered.", no_args_is_help=True)


@app.command()
def find(
    query: Annotated[str, Argument(help="An id, a name, an email address or a phone number.")],
    data_dir: DataDir = None,
) -> None:
    """List the ids of the customers who match."""
    with open_memory(data_dir) as memory:
        show("\n".join(memory.find_customers(query)) or "Nobody matches.")


@app.command()
def merge(
    visitor: Annotated[str, Argument(help="The id that will be no more.")],
    into: Annotated[str, Option(metavar="ID", help="The customer's account.")],
    data_dir: DataDir = None,
) -> None:
    """Move all that is held on a visitor to an account. This cannot be undone."""
    with open_memory(data_dir) as memory:
        memory.merge(visitor, into)
    show("Merged.")


@app.command("list")
def list_facts(
    user: User,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """List a customer's facts."""
    with open_memory(data_dir) as memory:
        facts = memory.facts(user, when(as_of), known_at=when(known_at))
    (show_json if as_json else show_facts)(facts)


@app.command()
def search(
    query: Annotated[str, Argument(help="What to look for, in English or Japanese.")],
    user: User,
    k: Annotated[int, Option("-k", "--k", min=1, help="The most hits to show.")] = 10,
    as_of: AsOf = None,
    at: Annotated[str | None, Option(metavar="TIME", help="When the question is asked.")] = None,
    layer: Annotated[str | None, Option(help="profile, episodic or transcript.")] = None,
    topic: Annotated[str | None, Option(help="A slot or a workflow.")] = None,
    since: Annotated[str | None, Option(metavar="TIME", help="Said from this time on.")] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="Said before this time.")] = None,
    explain: Annotated[bool, Option("--explain", help="Show what makes up each score.")] = False,
    preset: Preset = None,
    data_dir: DataDir = None,
    embeddings: Embeddings = None,
    as_json: Json = False,
) -> None:
    """Search a customer's facts, cases, episodes and transcript."""
    with open_memory(data_dir, embeddings=embeddings, preset=preset) as memory:
        only: dict[str, Any] = {
            "layer": layer,
            "topic": topic,
            "since": when(since),
            "until": when(until),
        }
        hits = memory.search(user, query, k, when(as_of), when(at), **only, explain=explain)
    if as_json:
        show_json(hits)
        return
    rows = [(_score(hit), hit.id, hit.layer, day(hit.at), hit.text) for hit in hits]
    show_table(("Score", "Id", "Layer", "Date", "Text"), rows, "Nothing found.")


@app.command()
def add(
    text: Annotated[str, Argument(help="The fact, or the slot's value.")],
    user: User,
    slot: Annotated[str | None, Option(metavar="NAME", help="Such as name or address.")] = None,
    many: Annotated[bool, Option("--many", help="A new slot holds several values.")] = False,
    at: Annotated[str | None, Option(metavar="TIME", help="When it became true.")] = None,
    expires_at: Annotated[str | None, Option(metavar="TIME", help="When to hide it.")] = None,
    source_id: Annotated[str | None, Option(metavar="ID", help="Where it came from.")] = None,
    data_dir: DataDir = None,
    embeddings: Embeddings = None,
    as_json: Json = False,
) -> None:
    """Record a known fact, without the judge."""
    with open_memory(data_dir, embeddings=embeddings) as memory:
        until = when(expires_at, expiry=True)
        fact = memory.add(user, text, slot, when(at), source_id, until, many=many)
    show_fact(fact, as_json)


@app.command()
def profile(
    user: User,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Show a customer's slots."""
    with open_memory(data_dir) as memory:
        slots = memory.profile(user, when(as_of), known_at=when(known_at))
    (show_json if as_json else show_profile)(slots)


@app.command()
def history(
    slot: Annotated[str, Argument(help="Such as address.")],
    user: User,
    known_at: KnownAt = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Show every value that a slot has had, oldest first."""
    with open_memory(data_dir) as memory:
        facts = memory.history(user, slot, known_at=when(known_at))
    (show_json if as_json else show_facts)(facts)


@app.command()
def episodes(
    user: User,
    topic: Annotated[str | None, Option(metavar="WORKFLOW", help="Only this topic.")] = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """List the tasks handled for a customer, latest first."""
    with open_memory(data_dir) as memory:
        found = memory.episodes(user, topic)
    (show_json if as_json else _show_episodes)(found)


@app.command()
def transcript(
    user: User,
    thread: Annotated[str | None, Option(metavar="NAME", help="Only this thread.")] = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """List the messages that are kept, oldest first."""
    with open_memory(data_dir) as memory:
        found = memory.transcript(user, thread)
    if as_json:
        show_json(found)
        return
    rows = [(it.id, day(it.local_time), it.thread, it.role, it.text) for it in found]
    show_table(("Id", "Date", "Thread", "Role", "Text"), rows, "No messages.")


@app.command()
def snapshot(
    user: User, data_dir: DataDir = None, pack: Pack = None, as_json: Json = False
) -> None:
    """Show all four layers for a customer."""
    with open_memory(data_dir, pack=pack) as memory:
        layers = memory.snapshot(user)
    if as_json:
        show_json(layers)
        return
    show("Short-term", colour="cyan")
    for thread in layers.short_term:
        kept_by = " (kept by Studio)" if thread.in_studio else ""
        show(f" Thread {thread.name}{kept_by}, task in hand: {thread.task or 'none'}")
        for line in thread.summary:
            show(f"   summary: {line}")
        for message in thread.messages:
            show(f"   {message.role}: {message.text or '(calls tools)'}")
    for verdict in layers.unjudged:
        show(f" Message {verdict.message_id} is {verdict.outcome}. {verdict.reason}")
    show("\nProfile", colour="cyan")
    show_facts(layers.profile)
    for fact in layers.unconfirmed:
        show(f" Waiting for the customer to confirm: {fact.text}")
    show("\nEpisodic", colour="cyan")
    _show_episodes(layers.episodic)
    show_cases(layers.cases)
    show("\nProcedural", colour="cyan")
    rows = [(it.name, it.version, it.description) for it in layers.procedural]
    show_table(("Workflow", "Version", "Description"), rows, "No workflows.")


def reindex(data_dir: DataDir = None, embeddings: Embeddings = None, as_json: Json = False) -> None:
    """Rebuild the vector index from the ledger, as after changing the embedder."""
    with open_memory(data_dir, embeddings=embeddings) as memory, progress("Customers") as advance:
        count = memory.reindex(advance)
    if as_json:
        show_json({"vectors": count})
    else:
        show(f"The index holds {count} vectors.")


def show_fact(fact: "Fact", as_json: bool) -> None:
    if as_json:
        show_json(fact)
    else:
        show_facts([fact])


def show_facts(facts: Sequence["Fact"]) -> None:
    rows = [
        (
            fact.id,
            fact.slot or (fact.about and f"(about {fact.about})"),
            fact.text,
            f"{fact.confidence:.2f}",
            day(fact.valid_from),
            day(fact.valid_to or fact.expires_at),
        )
        for fact in facts
    ]
    show_table(("Id", "Slot", "Text", "Confidence", "From", "Until"), rows, "No facts.")


def show_profile(slots: Mapping[str, "SlotValue"]) -> None:
    rows = [
        (it.slot, it.value, f"{it.confidence:.2f}", day(it.updated_at)) for it in slots.values()
    ]
    show_table(("Slot", "Value", "Confidence", "Updated"), rows, "No slots are filled.")


def day(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d}" if time else ""


def _show_episodes(found: Sequence["Episode"]) -> None:
    rows = [
        (
            day(it.at),
            f"{it.topic} {it.workflow_version}",
            it.outcome,
            "; ".join(it.grounds),
            it.text,
        )
        for it in found
    ]
    show_table(("Date", "Workflow", "Outcome", "Grounds", "Summary"), rows, "No episodes.")


def _score(hit: "Hit") -> str:
    parts = (f"{name} {part:+.2f}" for name, part in hit.signals.items())
    return "\n".join([f"{hit.score:.2f}", *parts])
