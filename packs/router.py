"""Choose the workflow that a message asks for, by meaning.

Workflows compete with examples of small talk, so that no threshold depends on the embedder.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from najimi.packs.classifier import Classifier
from najimi.packs.pack import Pack
from najimi.packs.workflow import Collect, Workflow
from najimi.packs.yaml_file import FileModel, load_model
from najimi.stores.text import sentences

SMALL_TALK = Path(__file__).with_name("small_talk.yaml")
MAX_SENTENCES = 12
# An id outweighs the words around it in an embedding, yet says nothing of what is wanted.
STAND_IN = "X"

Embed = Callable[[Sequence[str]], np.ndarray]
"""Texts to unit vectors, a row each."""


@dataclass(frozen=True)
class TaskInHand:
    workflow: str
    waiting_for: str | None = None


@dataclass(frozen=True)
class Route:
    workflow: Workflow | None
    score: float
    """How well the message fits the choice, be it a workflow or none: from 0 to 1."""


class SmallTalk(FileModel):
    topics: dict[str, list[str]]
    continuations: list[str]


@dataclass(frozen=True)
class _Group:
    """Examples that lead to the same choice."""

    vectors: np.ndarray
    workflow: Workflow | None = None
    continues_task: bool = False


class _Contest:
    def __init__(self, groups: Sequence[_Group]) -> None:
        self._groups = groups
        self._classifier = Classifier([group.vectors for group in groups])

    def winners(self, vectors: np.ndarray) -> list[tuple[_Group, float]]:
        scores = self._classifier.scores(vectors)
        return [(self._groups[row.argmax()], float(row.max().clip(0, 1))) for row in scores]


class Router:
    def __init__(self, pack: Pack, embed: Embed) -> None:
        self._pack = pack
        self._embed = embed
        self._lock = threading.Lock()
        self._contests: tuple[_Contest, _Contest] | None = None

    def route(self, message: str, vector: np.ndarray, task: TaskInHand | None) -> Route:
        """`vector` is the embedding of the whole message."""
        # A thread can outlive the workflow that it was in.
        current = self._pack.workflows.get(task.workflow) if task else None
        gives_detail = current is not None and self._gives_detail(current, message)
        if self._is_only_details(message):
            return Route(current if gives_detail else None, 1.0)

        fresh, mid_task = self._prepared()
        winners = (mid_task if current else fresh).winners(self._with_sentences(message, vector))
        requests = [Route(group.workflow, score) for group, score in winners if group.workflow]
        if requests:
            return max(requests, key=lambda route: route.score)
        was_asked = task is not None and task.waiting_for is not None
        if gives_detail and (was_asked or any(group.continues_task for group, _ in winners)):
            return Route(current, 1.0)
        return Route(None, winners[0][1])

    def _gives_detail(self, workflow: Workflow, message: str) -> bool:
        names = [step.collect for step in workflow.steps if isinstance(step, Collect)]
        return any(self._pack.details[name].values_in(message) for name in names)

    def _is_only_details(self, message: str) -> bool:
        rest = self._mask(message, "")
        return rest != message and not any(map(str.isalnum, rest))

    def _mask(self, text: str, stand_in: str = STAND_IN) -> str:
        for detail in self._pack.details.values():
            text = detail.replaced_in(text, stand_in)
        return text

    def _with_sentences(self, message: str, vector: np.ndarray) -> np.ndarray:
        """A request is easily drowned by the sentences around it, so each also stands alone."""
        masked = self._mask(message)
        parts = [part.strip() for part in sentences(masked) if any(map(str.isalnum, part))]
        if len(parts) > MAX_SENTENCES:
            parts = parts[: MAX_SENTENCES // 2] + parts[-MAX_SENTENCES // 2 :]
        if len(parts) < 2:
            parts = []
        if masked != message:
            return self._embed([masked, *parts])
        return np.vstack([vector, self._embed(parts)] if parts else [vector])

    def _prepared(self) -> tuple[_Contest, _Contest]:
        with self._lock:
            if self._contests is None:
                self._contests = self._prepare()
            return self._contests

    def _prepare(self) -> tuple[_Contest, _Contest]:
        small_talk = load_model(SMALL_TALK, SmallTalk)
        unhandled = [*small_talk.topics.values(), self._pack.no_workflow]
        workflows = self._pack.workflows.values()
        texts = [text for group in unhandled for text in group] + small_talk.continuations
        for workflow in workflows:
            texts += [workflow.description, *workflow.examples, *workflow.follow_ups]
        vector_of = dict(zip(texts, self._embed(list(map(self._mask, texts))), strict=True))

        def vectors(*examples: str) -> np.ndarray:
            return np.array([vector_of[example] for example in examples])

        common = [_Group(vectors(*examples)) for examples in unhandled if examples]
        common.append(_Group(vectors(*small_talk.continuations), continues_task=True))
        fresh = [_Group(vectors(w.description, *w.examples), w) for w in workflows]
        mid_task = [
            _Group(vectors(w.description, *w.examples, *w.follow_ups), w) for w in workflows
        ]
        return _Contest(common + fresh), _Contest(common + mid_task)
