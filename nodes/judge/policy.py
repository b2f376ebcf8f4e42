"""The write policy, which passes over the messages that need no judge. It never writes anything."""

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from najimi.nodes import Services
from najimi.stores.records import Message
from najimi.stores.vectors.chroma import Vectors
from najimi.text.length import count_tokens

PASSED_OVER = "The write policy passed it over."
READ_AS_EMPTY = "The model that read it found nothing to remember."
LONGEST = 200
"""In tokens. A vector shows only the start of a longer message, so that is always judged."""


@dataclass(frozen=True)
class Policy:
    """A message goes to the judge when its score reaches the threshold."""

    embedder: str
    weights: Vectors
    threshold: float

    def passes_over(self, features: Vectors) -> bool:
        return bool(features @ self.weights < self.threshold)

    def save(self, path: Path) -> None:
        packed = io.BytesIO()
        np.savez(packed, embedder=self.embedder, weights=self.weights, threshold=self.threshold)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(packed.getvalue())
        path.with_suffix(".part").replace(path)


def features(services: Services, message: Message, *, answers: bool) -> Vectors:
    """`answers` when it follows a question from support."""
    vector = services.store.index.embed_query(message.text)
    signs = [np.log1p(count_tokens(message.text)), answers, message.role == "user", 1]
    return np.append(vector, signs).astype(np.float32)


def path_of(services: Services) -> Path:
    return services.pack_folder / "policy.npz"


def passes_over(services: Services, message: Message, *, answers: bool) -> bool:
    path = path_of(services)
    if not (services.settings.write_policy and path.exists()):
        return False
    policy = _load(path, path.stat().st_mtime_ns)
    if policy.embedder != services.store.embedder.name or count_tokens(message.text) > LONGEST:
        return False
    return policy.passes_over(features(services, message, answers=answers))


@lru_cache(maxsize=8)
def _load(path: Path, _written_at: int) -> Policy:
    with np.load(path) as saved:
        return Policy(str(saved["embedder"]), saved["weights"], float(saved["threshold"]))
