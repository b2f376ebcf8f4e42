"""The keys and values of recent prompts, in memory. Prompts that start alike share that start."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from najimi.models.local.checkpoint import Floats


@dataclass(eq=False)
class _Node:
    state: Floats
    whole: bool
    """False if only the layers up to the reading were computed."""
    static: bool = False
    children: dict[int, "_Node"] = field(default_factory=dict)


class PrefixTree:
    def __init__(self, most_tokens: int) -> None:
        self._most_tokens = most_tokens
        self._roots: dict[int, _Node] = {}
        # Each node's place, least recently used first. A parent always follows its children,
        # so the first is a leaf.
        self._places: OrderedDict[_Node, tuple[dict[int, _Node], int]] = OrderedDict()

    def find(self, tokens: Sequence[int], *, whole: bool = True) -> list[Floats]:
        """The state of each token in the longest known prefix."""
        return [it.state for it in takewhile(lambda it: it.whole or not whole, self._path(tokens))]

    def add(
        self, tokens: Sequence[int], states: Floats, static_length: int, *, whole: bool = True
    ) -> None:
        """Record a prompt. `states` has an entry for each token; the new ones are copied."""
        path = self._path(tokens)
        for position, node in enumerate(path):
            if whole and not node.whole:
                node.state, node.whole = states[position].copy(), True
        for position in range(len(path), len(tokens)):
            siblings = path[-1].children if path else self._roots
            node = siblings[tokens[position]] = _Node(states[position].copy(), whole)
            self._places[node] = (siblings, tokens[position])
            path.append(node)
        for node in path[:static_length]:
            node.static = True
        for node in reversed(path):
            self._places.move_to_end(node)
        while len(self._places) > self._most_tokens:
            self._drop(next(iter(self._places)))

    def keep_only_static(self) -> None:
        for node in [node for node in self._places if not node.static]:
            self._drop(node)

    def _path(self, tokens: Sequence[int]) -> list[_Node]:
        path, children = [], self._roots
        for token in tokens:
            if token not in children:
                break
            path.append(children[token])
            children = path[-1].children
        return path

    def _drop(self, node: _Node) -> None:
        siblings, token = self._places.pop(node)
        del siblings[token]
