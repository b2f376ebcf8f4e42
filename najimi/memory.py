"""The memory, usable with or without the assistant."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from najimi.errors import InputError
from najimi.ingest import Judge, ingest
from najimi.models.chat import Chat
from najimi.models.embedder import Embedder
from najimi.settings import Settings
from najimi.stores import dates, inputs, profile, transcript, validity
from najimi.stores.profile import SlotValue
from najimi.stores.records import Episode, Fact, Hit, Source, Verdict, now
from najimi.stores.search import Query
from najimi.stores.secrets import mask
from najimi.stores.slots import find_slot
from najimi.stores.store import Store

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel

    from najimi.snapshot import Snapshot

When = datetime | str | None
"""An aware datetime, or ISO text with an offset."""


class Memory:
    """Safe to share between threads. Get one with `Memory.open`."""

    def __init__(self, store: Store, chat: Chat) -> None:
        self._store = store
        self._chat = chat

    @classmethod
    def open(
        cls,
        data_dir: str | Path | None = None,
        model: "BaseChatModel | str | None" = None,
        embeddings: "Embeddings | str | None" = None,
        **settings: Any,
    ) -> Self:
        """Models load on first need. Anything left as None comes from the settings."""
        loaded = Settings.load(data_dir=data_dir, **settings)
        chat = Chat(model, loaded)
        return cls(Store(loaded, Embedder(embeddings, loaded)), chat)

    def add(
        self,
        user: str,
        text: str,
        slot: str | None = None,
        at: When = None,
        source_id: str | None = None,
        expires_at: When = None,
        *,
        many: bool = False,
    ) -> Fact:
        """Record a known fact, without the judge. `many` makes a new slot hold several values."""
        user, text = inputs.identifier(user), mask(inputs.text(text, "fact"))
        if not text:
            raise InputError("The fact is blank.")
        if slot is not None and not find_slot(inputs.identifier(slot, "slot")).name:
            raise InputError("A slot's name needs a letter or a digit.")
        if source_id is not None:
            inputs.identifier(source_id, "source id")
        with self._store.ledger.read(user) as reader:
            localise = transcript.localiser(reader, self._store.settings.timezone)
        said_at = localise(inputs.optional_moment(at, "at") or now())
        fact = profile.new_fact(
            user,
            Source(id=source_id, quote=text, at=said_at, effective_at=said_at),
            slot=slot,
            many=many,
            event_day=dates.event_day(text, said_at),
            expires_at=inputs.optional_moment(expires_at, "expires_at"),
        )
        embedded = self._store.index.embed([fact])
        with self._store.ledger.edit(user) as edit:
            held = profile.state(edit, fact)
        self._store.index.catch_up(embedded)
        return held

    def ingest(
        self, user: str, messages: Iterable[Mapping[str, Any]], judge: bool = True
    ) -> list[Verdict]:
        """Take in a conversation, oldest first. `judge=False` indexes every message verbatim.

        Returns a verdict for each message, in the order given. A known id is not taken twice.
        """
        return ingest(
            self._store, inputs.identifier(user), messages, self._judge if judge else None
        )

    def search(
        self, user: str, query: str, k: int = 10, as_of: When = None, at: When = None
    ) -> list[Hit]:
        """`at` is when the question is asked; `as_of` limits the answer to what was true then."""
        user, text = inputs.identifier(user), mask(inputs.text(query, "query"))
        if not isinstance(k, int) or k < 0:
            raise InputError("k must be a whole number, 0 or more.")
        asked_at = inputs.optional_moment(at, "at") or now()
        true_at = inputs.optional_moment(as_of, "as_of")
        if not text:
            return []
        vector = self._store.index.embed_query(text)
        return self._store.search(user, Query(text, vector, at=asked_at, as_of=true_at, k=k))

    def facts(self, user: str, as_of: When = None) -> list[Fact]:
        """Every fact that is true now, or was at `as_of`, with or without a slot."""
        time = inputs.optional_moment(as_of, "as_of") or now()
        with self._store.ledger.read(inputs.identifier(user)) as reader:
            return validity.current(reader.find(Fact), time, time)

    def profile(self, user: str, as_of: When = None) -> dict[str, SlotValue]:
        return profile.slot_values(self.facts(user, as_of))

    def history(self, user: str, slot: str) -> list[Fact]:
        """Every value that the slot has had, oldest first."""
        name = find_slot(inputs.identifier(slot, "slot")).name
        with self._store.ledger.read(inputs.identifier(user)) as reader:
            return sorted(reader.find(Fact, slot=name), key=lambda fact: fact.valid_from)

    def episodes(self, user: str, topic: str | None = None) -> list[Episode]:
        """The handled tasks, or those of one workflow, latest first."""
        with self._store.ledger.read(inputs.identifier(user)) as reader:
            return reader.find(Episode, **({} if topic is None else {"topic": topic}))[::-1]

    def snapshot(self, user: str) -> "Snapshot":
        """All four layers, as they stand for one customer."""
        from najimi.snapshot import take

        return take(self._store, user, self.facts(user), self.episodes(user))

    def customers(self) -> list[str]:
        return self._store.ledger.customers()

    def set_timezone(self, user: str, timezone: str) -> None:
        """Name the zone in which the customer's "yesterday" and "until Friday" are read."""
        zone = inputs.zone(timezone)
        with self._store.ledger.edit(inputs.identifier(user)) as edit:
            edit.set_account(timezone=zone.key)

    def reindex(self, on_progress: Callable[[int, int], None] | None = None) -> int:
        """Rebuild the vector index with the embedder in use. Returns the number of vectors."""
        return self._store.index.rebuild(on_progress)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _judge(self) -> Judge:
        # Imported late: LangGraph takes seconds to load, and only the judge needs it.
        from najimi.graph.judging import Judging
        from najimi.nodes.desk import Desk

        return Judging(Desk(self._store, self._chat)).judge
