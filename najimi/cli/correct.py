"""najimi memory why, correct, pin and undo"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from najimi.cli.memory import show_fact, show_facts
from najimi.cli.options import DataDir, Embeddings, Json, User, open_memory
from najimi.cli.output import show, show_json
from najimi.errors import InputError

if TYPE_CHECKING:
    from najimi.stores.layers.corrections import Explanation

app = Typer()

FactId = Annotated[str, Argument(metavar="ID", help="As `najimi memory list` shows it.")]
_VERBS = {"states": "Stated", "ends": "Ended", "voids": "Withdrawn"}


@app.command()
def why(
    fact_id: FactId,
    user: Annotated[str | None, Option("--user", "-u", metavar="ID", help="Its customer.")] = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Show where a fact came from, and what it replaced."""
    with open_memory(data_dir) as memory:
        if (owner := user or memory.services.store.ledger.owner_of(fact_id)) is None:
            raise InputError(f"There is no fact with the id {fact_id!r}.")
        explanation = memory.why(owner, fact_id)
    (show_json if as_json else _show_explanation)(explanation)


@app.command()
def correct(
    fact_id: FactId,
    text: Annotated[str, Argument(help="What it should have said.")],
    user: User,
    data_dir: DataDir = None,
    embeddings: Embeddings = None,
    as_json: Json = False,
) -> None:
    """Replace a fact that was never right."""
    with open_memory(data_dir, embeddings=embeddings) as memory:
        show_fact(memory.correct(user, fact_id, text), as_json)


@app.command()
def pin(
    fact_id: FactId,
    user: User,
    off: Annotated[bool, Option("--off", help="Take the pin away.")] = False,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Keep a fact from fading, and put it in every prompt."""
    with open_memory(data_dir) as memory:
        show_fact(memory.pin(user, fact_id, not off), as_json)


@app.command()
def undo(fact_id: FactId, user: User, data_dir: DataDir = None, as_json: Json = False) -> None:
    """Take back the last change to a fact, and list what is true now."""
    with open_memory(data_dir) as memory:
        memory.undo(user, fact_id)
        (show_json if as_json else show_facts)(memory.facts(user))


def _show_explanation(explanation: "Explanation") -> None:
    show_facts([explanation.fact])
    for source, message, verdict in (dict(it).values() for it in explanation.evidence):
        show(
            f"\n{_VERBS[source.kind]} {source.at:%Y-%m-%d %H:%M %z}, by way of the {source.origin}"
        )
        details = {
            "quote": source.quote,
            "source": source.id,
            "message": message and message.text,
            "thread": source.thread,
            "verdict": f"{verdict.outcome}. {verdict.reason}" if verdict else source.reason,
        }
        for name, detail in details.items():
            if detail:
                show(f"  {name:9}{detail}")
    for heading, facts in (
        ("Replaced", explanation.replaced),
        ("Replaced by", explanation.replaced_by),
    ):
        if facts:
            show(f"\n{heading}")
            show_facts(facts)
