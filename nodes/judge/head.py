"""A linear read-out of the local model's inner state, which says what kind of sentence it read.

A small model represents a sentence better than it labels one, so the label is read from the
middle of the network. The default model's head is shipped; any other's is fitted on first use.
"""

import hashlib
import io
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray
from tqdm import tqdm

from najimi.models.interpreter import SmallModel
from najimi.models.prompts import FewShot

QUESTION = FewShot.load("kinds", __package__)
TRAINING = Path(__file__).with_name("training.yaml")
SHIPPED = Path(__file__).with_name("heads")

_PENALTY = 0.01
_STEPS = 300

Floats = NDArray[np.float32]

_fitting = threading.Lock()


@dataclass(frozen=True)
class Head:
    labels: list[str]
    weights: Floats
    bias: Floats

    @classmethod
    def fit(cls, readings: Floats, labels: list[str]) -> "Head":
        """Softmax regression on standardised readings, by gradient descent with momentum."""
        names = list(dict.fromkeys(labels))
        mean, spread = readings.mean(axis=0), readings.std(axis=0) + 1e-6
        scale = spread * np.float32(readings.shape[1] ** 0.5)
        inputs = (readings - mean) / scale
        wanted = np.array([[label == name for name in names] for label in labels], np.float32)
        weights = np.zeros((inputs.shape[1], len(names)), np.float32)
        velocity = np.zeros_like(weights)
        for _ in range(_STEPS):
            error = _softmax(inputs @ weights) - wanted
            gradient = (inputs.T @ error + _PENALTY * weights) / len(labels)
            velocity = 0.95 * velocity - 10 * gradient
            weights += velocity
        weights /= scale[:, None]
        return cls(names, weights, -mean @ weights)

    def odds(self, reading: Floats) -> dict[str, float]:
        shares = _softmax(reading @ self.weights + self.bias)
        return dict(zip(self.labels, shares.tolist(), strict=True))


def odds(model: SmallModel, text: str) -> dict[str, float]:
    """How likely the text is to be of each kind in `training.yaml`."""
    with _fitting:
        name = file_name(model.model)
        path = SHIPPED / name if (SHIPPED / name).exists() else model.cache_dir / "heads" / name
        if not path.exists():
            _save(_fit_to(model), path)
    return _load(path).odds(model.read(QUESTION.about(text)))


def examples() -> dict[str, list[str]]:
    return dict(yaml.safe_load(TRAINING.read_text(encoding="utf-8")))


@cache
def file_name(model: str) -> str:
    """A head suits only the model, prompt and examples that it was fitted with."""
    return f"{hashlib.sha256(repr((model, QUESTION, examples())).encode()).hexdigest()[:16]}.npz"


def _fit_to(model: SmallModel) -> Head:
    pairs = [(label, text) for label, texts in examples().items() for text in texts]
    shown = tqdm(pairs, desc="Fitting the judge to this model, once", unit="sentence")
    readings = np.array([model.read(QUESTION.about(text)) for _, text in shown])
    return Head.fit(readings, [label for label, _ in pairs])


def _save(head: Head, path: Path) -> None:
    packed = io.BytesIO()
    np.savez_compressed(packed, labels=head.labels, weights=head.weights, bias=head.bias)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(packed.getvalue())
    path.with_suffix(".part").replace(path)


@cache
def _load(path: Path) -> Head:
    with np.load(path) as saved:
        return Head(saved["labels"].tolist(), saved["weights"], saved["bias"])


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
