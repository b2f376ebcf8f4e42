"""Tell groups of vectors apart from a few examples of each, by kernel ridge regression.

Unlike the nearest example or centroid, it discounts what groups share: "refund" says little when
two workflows are about refunds, and "when" says much.
"""

from collections.abc import Sequence

import numpy as np

SHARPNESS = 1.0
RIDGE = 0.1


class Classifier:
    def __init__(self, groups: Sequence[np.ndarray]) -> None:
        self._examples = np.concatenate(groups, dtype=np.float64)
        # Embedders spread texts over very different ranges, so distances count against the mean.
        self._mean_distance = max(float(self._distances(self._examples).mean()), 1e-9)
        membership = np.repeat(np.eye(len(groups)), [len(group) for group in groups], axis=0)
        kernel = self._kernel(self._examples) + RIDGE * np.eye(len(self._examples))
        self._weights = np.linalg.solve(kernel, membership)

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        """A row per vector and a column per group: about 1 for a member, and 0 for a stranger."""
        return np.asarray(self._kernel(vectors) @ self._weights)

    def _kernel(self, vectors: np.ndarray) -> np.ndarray:
        return np.asarray(np.exp(-SHARPNESS * self._distances(vectors) / self._mean_distance))

    def _distances(self, vectors: np.ndarray) -> np.ndarray:
        return np.asarray(1 - vectors @ self._examples.T)
