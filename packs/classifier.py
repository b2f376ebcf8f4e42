"""Tell groups of texts apart from a few examples of each, by kernel ridge regression.

Unlike the nearest example or centroid, it discounts what groups share: "refund" says little when
two workflows are about refunds, and "when" says much.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from najimi.text.folding import fold

SHARPNESS = 1.0
RIDGE = 0.1
SPELLING = 0.3
"""The weight of shared letters beside meaning. They see through typos, and know a desk's jargon."""


class Classifier:
    def __init__(self, texts: Sequence[str], vectors: np.ndarray, groups: Sequence[int]) -> None:
        self._examples = vectors.astype(np.float64)
        holders = Counter(gram for text in texts for gram in _grams(text))
        self._rarity = {gram: math.log(1 + len(texts) / count) for gram, count in holders.items()}
        self._postings: dict[str, dict[int, float]] = {gram: {} for gram in holders}
        for number, text in enumerate(texts):
            for gram, weight in self._weighed(text).items():
                self._postings[gram][number] = weight
        # Embedders spread texts over very different ranges, so distances count against the mean.
        self._mean_distance = max(float((1 - self._examples @ self._examples.T).mean()), 1e-9)
        kernel = self._kernel(texts, self._examples) + RIDGE * np.eye(len(texts))
        self._weights = np.linalg.solve(kernel, np.eye(max(groups) + 1)[list(groups)])

    def scores(self, texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        """A row per text and a column per group: about 1 for a member, and 0 for a stranger."""
        return np.asarray(self._kernel(texts, vectors) @ self._weights)

    def _kernel(self, texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        kernel = np.exp(-SHARPNESS * (1 - vectors @ self._examples.T) / self._mean_distance)
        for row, text in zip(kernel, texts, strict=True):
            shared = [0.0] * len(row)
            for gram, weight in self._weighed(text).items():
                for number, theirs in self._postings.get(gram, {}).items():
                    shared[number] += weight * theirs
            row += SPELLING * np.array(shared)
        return np.asarray(kernel)

    def _weighed(self, text: str) -> dict[str, float]:
        unseen = math.log(1 + len(self._examples))
        weights = {gram: self._rarity.get(gram, unseen) for gram in _grams(text)}
        length = math.hypot(*weights.values())
        return {gram: weight / length for gram, weight in weights.items()}


def _grams(text: str) -> set[str]:
    words = [f" {word} " for word in re.findall(r"[^\W\d]+", fold(text[:500]))]
    return {word[at : at + n] for word in words for n in (3, 4) for at in range(len(word) - n + 1)}
