"""A view of all four layers for one customer."""

from datetime import datetime
from typing import Any

from pydantic import Field

from najimi.packs.pack import load_pack
from najimi.stores.case_records import Case
from najimi.stores.db import tables
from najimi.stores.queues import verdicts
from najimi.stores.records import Episode, Fact, Frozen, Verdict
from najimi.stores.store import Store


class Line(Frozen):
    role: str
    text: str


class Thread(Frozen):
    name: str
    used_at: datetime
    in_studio: bool
    """Studio keeps its threads itself, so their messages are not shown here."""
    messages: list[Line]
    summary: list[str]
    task: dict[str, Any] | None


class Procedure(Frozen):
    name: str
    version: str
    description: str


class Snapshot(Frozen):
    customer: str
    short_term: list[Thread]
    profile: list[Fact]
    episodic: list[Episode]
    cases: list[Case] = Field(default_factory=list)
    procedural: list[Procedure]
    unjudged: list[Verdict]
    unconfirmed: list[Fact]
    """Doubtful changes that wait for the customer's answer."""


def take(
    store: Store, customer: str, facts: list[Fact], episodes: list[Episode], cases: list[Case]
) -> Snapshot:
    with store.ledger.read(customer) as reader:
        threads = sorted(reader.rows(tables.threads), key=lambda row: row["used_at"])
        waiting = [message.source_id for message in verdicts.unjudged(reader)]
        unjudged = list(verdicts.of(reader, waiting).values())
        doubts = [fact for fact in reader.find(Fact) if fact.doubt and not fact.void]
    return Snapshot(
        customer=customer,
        short_term=[_thread(store, dict(row)) for row in threads],
        profile=facts,
        episodic=episodes,
        cases=cases,
        procedural=[
            Procedure(name=it.name, version=it.version, description=it.description)
            for it in load_pack(store.settings.pack).workflows.values()
        ],
        unjudged=unjudged,
        unconfirmed=doubts,
    )


def _thread(store: Store, row: dict[str, Any]) -> Thread:
    kept = store.checkpoints.read(row["customer"], row["name"])
    roles = {"human": "user", "ai": "assistant", "tool": "tool", "chat": "operator"}
    return Thread(
        **{key: row[key] for key in ("name", "used_at", "in_studio")},
        messages=[Line(role=roles[it.type], text=str(it.text)) for it in kept.get("messages", [])],
        summary=[line["text"] for line in kept.get("summary", [])],
        task=kept.get("task") and kept["task"].model_dump(mode="json", exclude={"definition"}),
    )
