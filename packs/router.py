"""Choose the workflow that a message asks for, by meaning."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from najimi.packs.classifier import Classifier
from najimi.packs.pack import Pack
from najimi.packs.workflow import Workflow
from najimi.packs.yaml_file import FileModel, load_model
from najimi.stores.text import Language

SMALL_TALK = Path(__file__).with_name("small_talk.yaml")
MAX_SENTENCES = 8

Embed = Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True)
class TaskInHand:
    workflow: str
    waiting_for: str | None = None


@dataclass(frozen=True)
class Route:
    workflow: Workflow | None
    score: float


class SmallTalk(FileModel):
    topics: dict[str, dict[Language, list[str]]]


class Router:
    def __init__(self, pack: Pack, embed: Embed) -> None:
        self._pack, self._embed = pack, embed
        self._lock = threading.Lock()
        self._classifier: Classifier | None = None

    def route(self, message: str, vector: np.ndarray, task: TaskInHand | None) -> Route:
        workflows = list(self._pack.workflows.values())
        with self._lock:
            if self._classifier is None:
                groups = [[*w.examples, *w.follow_ups] for w in workflows]
                topics = load_model(SMALL_TALK, SmallTalk).topics.values()
                groups += [[*t["en"], *t["ja"]] for t in topics]
                self._classifier = Classifier([self._embed(group) for group in groups])
        scores = self._classifier.scores(np.asarray([vector]))[0]
        best = int(scores.argmax())
        return Route(workflows[best] if best < len(workflows) else None, float(scores[best]))
