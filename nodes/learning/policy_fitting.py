"""Two ways to fit a write policy, and the choice of its threshold. Pure functions of arrays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from najimi.stores.vectors.chroma import Vectors

ROLLOUTS = 16
STEPS = 300
CALL_COST = 0.04
KEEPING_COST = 0.1
"""Both against 1 for a memory that is kept. Each later recall of it adds as much again."""
PENALTY = 0.05
FOLDS = 5
MOST_LOST = 0.02

Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Experience:
    """Judged messages, one to a row, and the memories that came of them."""

    features: Vectors
    conversation: Numbers
    sources: Numbers
    """Pairs of a message's row and the number of a memory that it stated."""
    worth: Vectors
    """Of each memory."""

    @property
    def kept(self) -> NDArray[np.bool_]:
        return np.isin(np.arange(len(self.features)), self.sources[:, 0])

    def only(self, rows: NDArray[np.bool_]) -> "Experience":
        sources = self.sources[rows[self.sources[:, 0]]]
        sources[:, 0] = (np.cumsum(rows) - 1)[sources[:, 0]]
        return Experience(self.features[rows], self.conversation[rows], sources, self.worth)


Method = Callable[[Experience], Vectors]


def by_reward(seen: Experience) -> Vectors:
    """Group-relative policy gradients, as in Mem-alpha.

    Each conversation is rolled out several times. A rollout earns the worth of the memories that
    it still has, less a cost for each and for each call, and is weighed against its group's mean.
    """
    random = np.random.default_rng(0)
    _, talk = np.unique(seen.conversation, return_inverse=True)
    rows, memories = seen.sources.T
    # Within one conversation, a memory is had if any message that states it is judged.
    pairs, pair_of = np.unique(np.stack([talk[rows], memories]), axis=1, return_inverse=True)
    gains = (seen.worth[pairs[1]] - KEEPING_COST)[:, None]

    def gradient(odds: Vectors) -> Vectors:
        judged = random.random((len(odds), ROLLOUTS)) < odds[:, None]
        had = np.zeros((pairs.shape[1], ROLLOUTS), bool)
        np.logical_or.at(had, pair_of.ravel(), judged[rows])
        reward = np.zeros((talk.max() + 1, ROLLOUTS))
        np.add.at(reward, pairs[0], had * gains)
        np.add.at(reward, talk, -CALL_COST * judged)
        # Not divided by the group's spread, which would make a saved call weigh as a lost memory.
        advantage = reward - reward.mean(axis=1, keepdims=True)
        return np.asarray(((judged - odds[:, None]) * advantage[talk]).mean(axis=1) / CALL_COST / 4)

    return _ascend(seen.features, gradient)


def supervised(seen: Experience) -> Vectors:
    """Logistic regression on whether the judge kept anything."""
    kept = seen.kept
    return _ascend(seen.features, lambda odds: kept - odds)


METHODS: dict[str, Method] = {"reward": by_reward, "supervised": supervised}


def threshold_of(method: Method, seen: Experience) -> tuple[float, float]:
    """The highest that loses at most MOST_LOST on unseen conversations, and the share saved."""
    fold = np.unique(seen.conversation, return_inverse=True)[1] % FOLDS
    scores = np.zeros(len(fold))
    for number in np.unique(fold):
        scores[fold == number] = seen.features[fold == number] @ method(seen.only(fold != number))
    kept = np.sort(scores[seen.kept])
    threshold = float(kept[int(MOST_LOST * len(kept))])
    return threshold, float((scores < threshold).mean())


def _ascend(features: Vectors, gradient: Callable[[Vectors], Vectors]) -> Vectors:
    """`gradient` is by each row's score, given its odds of being judged. The last feature is 1."""
    mean, scale = features.mean(axis=0), (features.std(axis=0) + 1e-3) * features.shape[1] ** 0.5
    mean[-1], scale[-1] = 0, 1
    inputs = (features - mean) / scale
    weights, velocity = np.zeros((2, features.shape[1]))
    for _ in range(STEPS):
        odds = 0.5 * (1 + np.tanh(inputs @ weights / 2))
        slope = (inputs.T @ gradient(odds) - PENALTY * weights) / len(inputs)
        velocity = 0.9 * velocity + slope
        weights = weights + velocity
    weights /= scale
    weights[-1] -= mean @ weights
    return np.asarray(weights, np.float32)
