"""What tells one embedder from another, and puts the similarities of any on one scale."""

import numpy as np
from numpy.typing import NDArray

from najimi.models.embedder import Embedder
from najimi.stores.records import Frozen

# Texts that are unrelated to each other, each with a question that it answers in other words.
_PROBES = {
    "The lighthouse keeper painted the door green.": "What colour is the beacon's entrance?",
    "I prefer my tea without sugar.": "Should hot drinks be sweetened for them?",
    "How do glaciers carve a valley?": "erosion of mountains by moving ice",
    "My bicycle has a loose chain.": "What is wrong with the bike?",
    "図書館で古い地図を借りました。": "貸し出し中のアンティークのマップ",
    "将棋のルールを教えてください。": "日本のチェスの遊び方",
}
_SAME_EMBEDDER = 0.98
RELATED = 0.413
"""Where the default embedder puts those pairs. Every threshold was fitted with it."""
_TELLS_NOTHING = 0.1


class Signature(Frozen):
    """Names cannot be trusted to differ, so an embedder is known by a vector that it makes."""

    name: str
    probe: tuple[float, ...]
    floor: float
    """The similarity of a query to an unrelated text: near 0 for some, above 0.7 for others."""
    related: float | None = None
    """And to a text that answers it. None if the embedder cannot tell the two apart."""

    @classmethod
    def of(cls, embedder: Embedder) -> "Signature":
        texts, questions = embedder.documents([*_PROBES]), embedder.queries([*_PROBES.values()])
        others = ~np.eye(len(texts), dtype=bool)
        floor = min(float((embedder.queries([*_PROBES]) @ texts.T)[others].mean()), 0.95)
        related = float((questions * texts).sum(axis=1).mean())
        tells = _TELLS_NOTHING < (related - floor) / (1 - floor) < 0.9
        probe = tuple(texts[0].tolist())
        return cls(name=embedder.name, probe=probe, floor=floor, related=related if tells else None)

    def scaled(self, cosines: NDArray[np.float32]) -> NDArray[np.float32]:
        """0 for unrelated texts, `RELATED` for a question and its answer, and 1 for the same."""
        above = (cosines - self.floor) / (1 - self.floor)
        if self.related is None:
            return above
        knee = (self.related - self.floor) / (1 - self.floor)
        rest = RELATED + (above - knee) * ((1 - RELATED) / (1 - knee))
        return np.where(above < knee, above * (RELATED / knee), rest)

    def matches(self, other: "Signature") -> bool:
        if len(self.probe) != len(other.probe):
            return False
        return self.probe == other.probe or float(np.dot(self.probe, other.probe)) > _SAME_EMBEDDER
