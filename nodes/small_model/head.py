"""A linear read-out of the local model's inner state, which labels a text.

A small model represents a sentence better than it labels one, so the label is read from the
middle of the network. The default model's heads are shipped; any other's are fitted on first use.
"""

import hashlib
import io
import threading
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray
from tqdm import tqdm

from najimi.models.local.conversions import CONVERTER_VERSION
from najimi.nodes.small_model.asking import FewShot, SmallModel

SHIPPED = Path(__file__).with_name("fitted_heads")

_STEPS = 300

Floats = NDArray[np.float32]

_fitting = threading.Lock()


@dataclass(frozen=True)
class Weights:
    labels: list[str]
    weights: Floats
    bias: Floats

    @classmethod
    def fit(cls, readings: Floats, labels: list[str], *, is_real: bool = False) -> "Weights":
        """Softmax regression on standardised readings, by gradient descent with momentum.

        Real sentences are noisier than written ones. They also show how common each label is,
        which the head learns from one more input that never changes.
        """
        penalty, constant = (0.02, 0.5) if is_real else (0.01, 0.0)
        names = list(dict.fromkeys(labels))
        mean, spread = readings.mean(axis=0), readings.std(axis=0) + 1e-6
        scale = spread * np.float32(readings.shape[1] ** 0.5)
        inputs = np.insert((readings - mean) / scale, 0, constant, axis=1)
        wanted = np.array([[label == name for name in names] for label in labels], np.float32)
        weights = np.zeros((inputs.shape[1], len(names)), np.float32)
        velocity = np.zeros_like(weights)
        for _ in range(_STEPS):
            error = _softmax(inputs @ weights) - wanted
            gradient = (inputs.T @ error + penalty * weights) / len(labels)
            velocity = 0.95 * velocity - 10 * gradient
            weights += velocity
        shares, weights = weights[0] * constant, weights[1:] / scale[:, None]
        return cls(names, weights, shares - mean @ weights)

    def odds(self, reading: Floats) -> dict[str, float]:
        shares = _softmax(reading @ self.weights + self.bias)
        return dict(zip(self.labels, shares.tolist(), strict=True))

    def save(self, path: Path) -> None:
        packed = io.BytesIO()
        np.savez_compressed(packed, labels=self.labels, weights=self.weights, bias=self.bias)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(packed.getvalue())
        path.with_suffix(".part").replace(path)


@dataclass(frozen=True)
class Head:
    question: FewShot
    training: Path
    """A YAML file with a list of texts under each label."""

    def odds(self, model: SmallModel, text: str) -> dict[str, float]:
        with _fitting:
            name = self.file_name(model.model)
            path = SHIPPED / name if (SHIPPED / name).exists() else model.cache_dir / "heads" / name
            if not path.exists():
                self._fit_to(model).save(path)
        return _load(path).odds(self.read(model, text))

    def read(self, model: SmallModel, text: str) -> Floats:
        return model.read(self.question.about(text))

    @cached_property
    def examples(self) -> dict[str, list[str]]:
        return dict(yaml.safe_load(self.training.read_text(encoding="utf-8")))

    def file_name(self, model: str) -> str:
        """A head suits only the model, conversion, prompt and examples it was fitted with."""
        fitted_with = repr((model, CONVERTER_VERSION, self.question, self.examples))
        return f"{hashlib.sha256(fitted_with.encode()).hexdigest()[:16]}.npz"

    def _fit_to(self, model: SmallModel) -> Weights:
        # In order, so that texts which begin alike share the work on their beginning.
        pairs = sorted((text, label) for label, texts in self.examples.items() for text in texts)
        shown = tqdm(pairs, desc=f"Fitting {self.training.stem} to this model, once", unit="text")
        readings = np.array([self.read(model, text) for text, _ in shown])
        return Weights.fit(readings, [label for _, label in pairs])


@cache
def _load(path: Path) -> Weights:
    with np.load(path) as saved:
        return Weights(saved["labels"].tolist(), saved["weights"], saved["bias"])


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
