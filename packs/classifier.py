"""Tell groups of unit vectors apart, given a few examples of each."""

from collections.abc import Sequence

import numpy as np


class Classifier:
    def __init__(self, groups: Sequence[np.ndarray]) -> None:
        self._groups = groups

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        return np.stack([(vectors @ group.T).max(axis=1) for group in self._groups], axis=1)
