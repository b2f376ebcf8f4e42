"""Choose the workflow that a message asks for, by meaning.

Workflows compete with examples of small talk, so that no threshold depends on the embedder.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from najimi.packs.classifier import Classifier
from najimi.packs.pack import Pack
from najimi.packs.workflow import Collect, Workflow
from najimi.packs.yaml_file import FileModel, load_model
from najimi.text.sentences import question_in, sentences

SMALL_TALK = Path(__file__).with_name("small_talk.yaml")
MAX_SENTENCES = 12
CLOSE_CALL = 0.05
LEAST_FIT = 0.21
LEAST_FIT_TO_HAND_OVER = 0.4
CHANGE_OF_SUBJECT = 0.6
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
    rival: Workflow | None = None
    """Another that fits almost as well, so that the customer should be asked."""


def _fits(route: Route) -> bool:
    if route.workflow is None:
        return False
    return route.score >= (LEAST_FIT_TO_HAND_OVER if route.workflow.hands_over else LEAST_FIT)


class SmallTalk(FileModel):
    topics: dict[str, list[str]]
    continuations: list[str]


@dataclass(frozen=True)
class _Group:
    """Examples that lead to the same choice."""

    examples: Sequence[str]
    workflow: Workflow | None = None
    continues_task: bool = False


class _Contest:
    def __init__(self, groups: Sequence[_Group], vector_of: Mapping[str, np.ndarray]) -> None:
        self._groups = groups
        texts = [text for group in groups for text in group.examples]
        numbers = [number for number, group in enumerate(groups) for _ in group.examples]
        self._classifier = Classifier(texts, np.array([vector_of[it] for it in texts]), numbers)

    def winners(self, texts: Sequence[str], vectors: np.ndarray) -> Iterator[tuple[_Group, Route]]:
        for row in self._classifier.scores(texts, vectors):
            second, first = row.argsort()[-2:]
            rival = self._groups[second].workflow if row[first] - row[second] < CLOSE_CALL else None
            group = self._groups[first]
            yield (
                group,
                Route(group.workflow, float(row[first].clip(0, 1)), group.workflow and rival),
            )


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
        winners = [
            *(mid_task if current else fresh).winners(*self._with_sentences(message, vector))
        ]
        requests = [route for _, route in winners if _fits(route)]
        best = max(requests, key=lambda route: route.score, default=None)
        if current and task and self._answers(task, message):
            changes_subject = (
                best and best.workflow is not current and best.score >= CHANGE_OF_SUBJECT
            )
            return best if best and changes_subject else Route(current, 1.0)
        if best:
            return best
        was_asked = task is not None and task.waiting_for is not None
        if gives_detail and (was_asked or any(group.continues_task for group, _ in winners)):
            return Route(current, 1.0)
        return Route(None, winners[0][1].score)

    def _answers(self, task: TaskInHand, message: str) -> bool:
        """A detail with no pattern may be any words, so only a question is not taken for one."""
        if (detail := self._pack.details.get(task.waiting_for or "")) is None:
            return False
        is_a_question = question_in(message) == message
        return not is_a_question and (detail.pattern is None or bool(detail.values_in(message)))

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

    def _with_sentences(self, message: str, vector: np.ndarray) -> tuple[list[str], np.ndarray]:
        """A request is easily drowned by the sentences around it, so each also stands alone."""
        masked = self._mask(message)
        parts = [part.strip() for part in sentences(masked) if any(map(str.isalnum, part))]
        if len(parts) > MAX_SENTENCES:
            parts = parts[: MAX_SENTENCES // 2] + parts[-MAX_SENTENCES // 2 :]
        if len(parts) < 2:
            parts = []
        if masked != message:
            return [masked, *parts], self._embed([masked, *parts])
        return [masked, *parts], np.vstack([vector, self._embed(parts)] if parts else [vector])

    def _prepared(self) -> tuple[_Contest, _Contest]:
        with self._lock:
            if self._contests is None:
                self._contests = self._prepare()
            return self._contests

    def _prepare(self) -> tuple[_Contest, _Contest]:
        small_talk = load_model(SMALL_TALK, SmallTalk)

        def group(examples: Sequence[str], workflow: Workflow | None = None) -> _Group:
            return _Group([self._mask(example) for example in examples], workflow)

        common = [group(it) for it in (*small_talk.topics.values(), self._pack.no_workflow) if it]
        common.append(_Group(small_talk.continuations, continues_task=True))
        workflows = self._pack.workflows.values()
        fresh = [group([it.description, *it.examples], it) for it in workflows]
        mid_task = [group([it.description, *it.examples, *it.follow_ups], it) for it in workflows]
        texts = list({text: None for each in common + mid_task for text in each.examples})
        vector_of = dict(zip(texts, self._embed(texts), strict=True))
        return _Contest(common + fresh, vector_of), _Contest(common + mid_task, vector_of)
