"""LangGraph's BaseStore over Memory."""

import asyncio
import json
from collections.abc import Iterable
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)

from najimi.errors import InputError
from najimi.memory import Memory
from najimi.stores.records import Fact, new_id

Namespace = tuple[str, ...]
_OURS = "store:"


class MemoryStore(BaseStore):
    """A namespace is `(label, customer, ...)`, and an item is a fact of that customer's.

    Facts that came another way appear in `(label, customer)`, under their own ids. Items with
    the same text are one fact, under the first one's key.
    """

    def __init__(self, memory: Memory, label: str = "memories") -> None:
        self._memory, self._label = memory, label

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)

    def _run(self, op: Op) -> Result:
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        if isinstance(op, SearchOp):
            return self._search(op)
        items = self._items(user := self._customer(op.namespace))
        held = {key: it for key, it in items.items() if (it.namespace, it.key) == op[:2]}
        if isinstance(op, GetOp):
            return next(iter(held.values()), None)
        self._put(user, op, held)
        return None

    def _put(self, user: str, op: PutOp, held: dict[str, SearchItem]) -> None:
        """A new value ends the old one, which stays as history. A delete is a purge."""
        if op.value is None:
            past = [it.id for it in self._memory._as_known(user, None) if self._place(it) == op[:2]]
            if past:
                self._memory.purge(user, *past)
        elif [item.value for item in held.values()] != [op.value]:
            plain = op.value.keys() == {"content"} and isinstance(op.value["content"], str)
            text = op.value["content"] if plain else json.dumps(op.value, ensure_ascii=False)
            place = _OURS + json.dumps([op.namespace[0], op.namespace[2:], op.key, plain])
            new = self._memory.add(user, text, source_id=f"{place} {new_id()}")
            for fact_id in held.keys() - {new.id}:
                self._memory.invalidate(user, fact_id)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        items = self._items(user := self._customer(op.namespace_prefix))
        if op.query:
            hits = self._memory.search(user, op.query, len(items), layer="profile")
            items = {hit.id: items[hit.id] for hit in hits if hit.id in items}
            for hit in (hit for hit in hits if hit.id in items):
                items[hit.id].score = hit.score
        wanted = (op.filter or {}).items()
        if any(
            isinstance(value, dict) and str(min(value, default="")).startswith("$")
            for _, value in wanted
        ):
            raise InputError("This store's filters compare for equality only.")
        found = [
            item
            for item in items.values()
            if item.namespace[: len(op.namespace_prefix)] == op.namespace_prefix
            and all(item.value.get(key) == value for key, value in wanted)
        ]
        return found[op.offset : op.offset + op.limit]

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        def fits(namespace: Namespace, rule: MatchCondition) -> bool:
            size = len(rule.path)
            part = namespace[:size] if rule.match_type == "prefix" else namespace[-size:]
            return len(part) == size and all(
                a in (b, "*") for a, b in zip(rule.path, part, strict=True)
            )

        every = {
            it.namespace for user in self._memory.customers() for it in self._items(user).values()
        }
        fitting = (it for it in every if all(fits(it, rule) for rule in op.match_conditions or ()))
        return sorted({it[: op.max_depth] for it in fitting})[op.offset : op.offset + op.limit]

    def _items(self, user: str) -> dict[str, SearchItem]:
        return {
            fact.id: SearchItem(*self._place(fact), _value(fact), fact.learned_at, fact.at)
            for fact in reversed(self._memory.facts(user))
        }

    def _place(self, fact: Fact) -> tuple[Namespace, str]:
        if (ours := _noted(fact)) is None:
            return (self._label, fact.customer), fact.id
        return (ours[0], fact.customer, *ours[1]), ours[2]

    def _customer(self, namespace: Namespace) -> str:
        if len(namespace) < 2:
            raise InputError(
                f'A namespace must name its customer, as in ("{self._label}", "u_001").'
            )
        return namespace[1]


def _noted(fact: Fact) -> list[Any] | None:
    place = next((key for key in fact.source_ids if key.startswith(_OURS)), None)
    return list(json.loads(place.removeprefix(_OURS).rpartition(" ")[0])) if place else None


def _value(fact: Fact) -> dict[str, Any]:
    if (ours := _noted(fact)) and not ours[3]:
        try:
            return dict(json.loads(fact.text))
        except ValueError:
            pass  # Masking or a purge has cut into it.
    return {"content": fact.document}
