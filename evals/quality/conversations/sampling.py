"""Which part an item belongs to, and the fixed order in which a part is played."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal, Protocol, TypeVar

Part = Literal["tune", "report"]

# Changing this, or the hashes, moves items between the parts and voids every figure so far.
TUNE_PERCENT = 40
ROUTING_EXAMPLES = 5


class HasId(Protocol):
    @property
    def id(self) -> str: ...


Item = TypeVar("Item", bound=HasId)


@dataclass(frozen=True)
class Sample:
    part: Part
    limit: int | None

    def take(
        self, items: Iterable[Item], group: Callable[[Item], str] = lambda _: ""
    ) -> list[Item]:
        """One from each group in turn, so that a short run is spread and starts a longer one."""
        groups = by_group(items, group).values()
        return [it for row in zip_longest(*groups) for it in row if it is not None][: self.limit]


def part_of(key: str) -> Part:
    """`key` names all that must stay together, such as a dialogue or a speaker."""
    return "tune" if _hash("part", key) % 100 < TUNE_PERCENT else "report"


def by_group(items: Iterable[Item], group: Callable[[Item], str]) -> dict[str, list[Item]]:
    """Groups and their items come in hashed order, whatever the order of the files."""
    groups = defaultdict[str, list[Item]](list)
    for item in sorted(items, key=lambda it: _hash("order", it.id)):
        groups[group(item)].append(item)
    return dict(groups)


def routing_examples(tuned: Iterable[Item], intent: Callable[[Item], str]) -> dict[str, list[Item]]:
    return {name: items[:ROUTING_EXAMPLES] for name, items in by_group(tuned, intent).items()}


def _hash(purpose: str, key: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{purpose}:{key}".encode()).digest()[:8])
