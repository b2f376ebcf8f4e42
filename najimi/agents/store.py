"""LangGraph's BaseStore over Memory."""

import asyncio
from collections.abc import Iterable, Mapping

from langgraph.store.base import (
    BaseStore,
    GetOp,
    ListNamespacesOp,
    MatchCondition,
    Op,
    Result,
    SearchItem,
    SearchOp,
)

from najimi import inputs
from najimi.agents import items
from najimi.agents.filters import check_filter, matches
from najimi.agents.items import Place
from najimi.errors import InputError
from najimi.memory import Memory
from najimi.stores.forgetting.purge_scope import Scope
from najimi.stores.layers import corrections
from najimi.stores.records import ITEM, Fact, Message, Source

Namespace = tuple[str, ...]

USUAL_LABELS = {"episodes", "facts", "memories", "notes", "preferences", "prefs", "profile"}


class MemoryStore(BaseStore):
    """A namespace is `(label, customer, ...)`, and an item is a fact of that customer's.

    Facts that came another way appear in `(label, customer)`, under their own ids. `more_labels`
    are other words that a namespace may start with.
    """

    def __init__(
        self, memory: Memory, label: str = "memories", more_labels: Iterable[str] = ()
    ) -> None:
        self._labels = {label, *more_labels}
        self._memory, self._label, self._store = memory, label, memory.services.store

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)

    def _run(self, op: Op) -> Result:
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        if isinstance(op, SearchOp):
            return self._search(op)
        user, place = self._customer(op.namespace), (op.namespace, op.key)
        if isinstance(op, GetOp):
            return self._items(user).get(place, (None, None))[1]
        with self._store.customer_lock(user):
            if op.value is None:
                self._delete(user, place)
            else:
                self._check_one_person(user, op.namespace[0])
                self._put(user, place, op.value, indexed=op.index not in (False, []))
        return None

    def _check_one_person(self, user: str, first: str) -> None:
        """("alice", "prefs") and ("bob", "prefs") would both be the customer "prefs"."""
        if first in self._labels or first in USUAL_LABELS:
            return
        said = items.statements(self._every_fact(user), self._label)
        firsts = {place[0][0] for place, _, _ in said}
        with self._store.ledger.read(user) as reader:
            is_a_customer = firsts & self._labels or reader.count(Message)
        with self._store.ledger.read(first) as reader:
            looks_reversed = (firsts and first not in firsts) or reader.account()
        if looks_reversed and not is_a_customer:
            raise InputError(
                f"The namespace ({first!r}, {user!r}) may name its customer first, and it must name"
                f" them second. If {first!r} is no customer, pass it in `more_labels`."
            )

    def _put(self, user: str, place: Place, value: Mapping[str, object], *, indexed: bool) -> None:
        """A new value ends the old one, which stays as history."""
        old, item = self._items(user).get(place, (None, None))
        is_same = item and item.value == value
        if old and is_same and items.is_indexed(old, place, self._label) == indexed:
            return
        text, source_id = items.encode(place, value, indexed=indexed)
        if slot := old and old.slot:
            text = text.removeprefix(f"{slot.replace('_', ' ')}: ")
        new = self._memory.add(user, text, slot or None, source_id=source_id)
        if old and (old.id == new.id or self._is_shared(old, place)):
            self._withdraw(old, place, but=source_id)
        elif old and old.id in {it.id for it in self._memory.facts(user)}:
            self._memory.invalidate(user, old.id)

    def _delete(self, user: str, place: Place) -> None:
        """A purge of every value that the key has had, which leaves other keys alone."""
        facts = self._every_fact(user)
        own = {fact.id: fact for at, fact, _ in items.statements(facts, self._label) if at == place}
        for fact in [it for it in own.values() if self._is_shared(it, place)]:
            self._withdraw(own.pop(fact.id), place)
        if own:
            put = {it.id for it in facts if any(key.startswith(ITEM) for key in it.source_ids)}
            scope = Scope(ids=tuple(own), spared=tuple(put - own.keys()))
            self._memory.services.purge(user, scope)

    def _is_shared(self, fact: Fact, place: Place) -> bool:
        """Equal values under two keys are one fact with two sources."""
        return any(at != place for at, _, _ in items.statements([fact], self._label))

    def _withdraw(self, fact: Fact, place: Place, but: str = "") -> None:
        def is_stale(source: Source) -> bool:
            is_here = items.place_of(fact, source, self._label) == place
            return source.kind == "states" and is_here and source.id != but

        with self._store.ledger.edit(fact.customer, create=False) as edit:
            corrections.withdraw(edit, corrections.require(edit, fact.id), is_stale)
        self._store.index.catch_up()

    def _every_fact(self, user: str) -> list[Fact]:
        with self._store.ledger.read(user) as reader:
            return reader.find(Fact)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        check_filter(op.filter or {})
        held = list(self._items(user := self._customer(op.namespace_prefix)).values())
        if op.query:
            hits = self._memory.search(user, op.query, len(held), layer="profile")
            scores = {hit.id: hit.score for hit in hits}
            held = [
                (fact, item)
                for fact, item in held
                if fact.id in scores
                and items.is_indexed(fact, (item.namespace, item.key), self._label)
            ]
            held.sort(key=lambda pair: -scores[pair[0].id])
            for fact, item in held:
                item.score = scores[fact.id]
        found = [
            item
            for _, item in held
            if item.namespace[: len(op.namespace_prefix)] == op.namespace_prefix
            and matches(item.value, op.filter or {})
        ]
        return found[op.offset : op.offset + op.limit]

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        def fits(namespace: Namespace, rule: MatchCondition) -> bool:
            size = len(rule.path)
            part = namespace[:size] if rule.match_type == "prefix" else namespace[-size:]
            return len(part) == size and all(
                a in (b, "*") for a, b in zip(rule.path, part, strict=True)
            )

        every = {at[0] for user in self._memory.customers() for at in self._items(user)}
        fitting = (it for it in every if all(fits(it, rule) for rule in op.match_conditions or ()))
        return sorted({it[: op.max_depth] for it in fitting})[op.offset : op.offset + op.limit]

    def _items(self, user: str) -> dict[Place, tuple[Fact, SearchItem]]:
        true = {fact.id for fact in self._memory.facts(user)}
        return items.current(self._every_fact(user), true, self._label)

    def _customer(self, namespace: Namespace) -> str:
        # The other way round, every customer's items would be pooled under one name.
        if len(namespace) < 2 or namespace[1] in self._labels:
            raise InputError(
                f'A namespace must name its customer second, as in ("{self._label}", "u_001").'
            )
        return inputs.identifier(namespace[1])
