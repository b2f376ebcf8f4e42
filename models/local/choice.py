"""Score fixed labels by likelihood."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from najimi.models.local.checkpoint import Floats
from najimi.models.local.engine import Predict, shared_length

# Labels that together have less than this share are not worth a forward pass to tell apart.
_NEGLIGIBLE = 1e-3


def score_options(predict: Predict, options: Sequence[list[int]]) -> list[float]:
    """Each option is a whole prompt ending in a label. The probabilities sum to one.

    A label is read only up to the token that sets it apart, so a long one is at no disadvantage.
    """
    odds = np.zeros(len(options))
    undecided = [(1.0, list(range(len(options))), shared_length(options))]
    while undecided:
        undecided.sort()
        mass, group, depth = undecided.pop()
        tokens = options[group[0]]
        if mass < _NEGLIGIBLE * odds.sum() or all(options[index] == tokens for index in group):
            odds[group] = mass / len(group)
            continue
        likelihood = softmax(predict(tokens[:depth])[0])
        branches = defaultdict(list)
        for index in group:
            branches[options[index][depth] if depth < len(options[index]) else None].append(index)
        going_on = sum(likelihood[token] for token in branches if token is not None)
        for token, members in branches.items():
            # A label that is the start of another gets all the ways of not going on to it.
            share = max(0.0, 1 - going_on) if token is None else likelihood[token]
            undecided.append((mass * share, members, depth + 1))
    return [float(share) for share in odds / odds.sum()]


def softmax(logits: Floats) -> NDArray[np.float64]:
    weights = np.exp(logits.astype(np.float64) - logits.max())
    return np.asarray(weights / weights.sum())
