"""What tells one embedder from another, and how similar it finds things that are unrelated."""

import numpy as np

from najimi.models.embedder import Embedder
from najimi.stores.records import Frozen

_UNRELATED = (
    "The lighthouse keeper painted the door green.",
    "I prefer my tea without sugar.",
    "How do glaciers carve a valley?",
    "My bicycle has a loose chain.",
    "図書館で古い地図を借りました。",
    "将棋のルールを教えてください。",
)
_SAME_EMBEDDER = 0.98


class Signature(Frozen):
    """Names cannot be trusted to differ, so an embedder is known by a vector that it makes."""

    name: str
    probe: tuple[float, ...]
    floor: float
    """The similarity of unrelated texts: near 0 for some embedders, above 0.5 for others."""

    @classmethod
    def of(cls, embedder: Embedder) -> "Signature":
        vectors = embedder.documents(_UNRELATED)
        pairs = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
        floor = min(float(pairs.mean()), 0.95)
        return cls(name=embedder.name, probe=tuple(vectors[0].tolist()), floor=floor)

    def matches(self, other: "Signature") -> bool:
        if len(self.probe) != len(other.probe):
            return False
        return self.probe == other.probe or float(np.dot(self.probe, other.probe)) > _SAME_EMBEDDER
