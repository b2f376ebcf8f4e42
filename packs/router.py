"""Shortlists the workflows that a message may ask for, by resemblance.

Workflows compete with examples of small talk, so that no threshold depends on the embedder.
"""

import logging
import re
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from najimi.errors import ModelError
from najimi.packs.classifier import Classifier
from najimi.packs.pack import Pack, built_in_person
from najimi.packs.workflow import Workflow
from najimi.packs.yaml_file import FileModel, load_model
from najimi.text.folding import fold
from najimi.text.length import count_tokens
from najimi.text.sentences import sentences, trim
from najimi.text.terms import terms

log = logging.getLogger(__name__)

SMALL_TALK = Path(__file__).with_name("small_talk.yaml")
MAX_SENTENCES = 12
SHORTLIST = 6
CLOSE_CALL = 0.05
LEAST_FIT = 0.21
LEAST_FIT_TO_HAND_OVER = 0.4
SHORTEST_CLAUSE = 4  # tokens
_JOINT = re.compile(
    r",? (?:and|plus)(?: also| then)? |, also |; |、(?:あと|それと|それから)|(?<=て)、"
)
# An id outweighs the words around it in an embedding, yet says nothing of what is wanted.
STAND_IN = "X"

Embed = Callable[[Sequence[str]], np.ndarray]
"""Texts to unit vectors, a row each."""


@dataclass(frozen=True)
class Route:
    workflow: Workflow | None
    score: float
    """How well the message fits the choice, be it a workflow or none: from 0 to 1."""
    rival: Workflow | None = None
    """Another that fits almost as well, so that the customer should be asked."""
    continues: bool = False
    """The message only carries on the task in hand, as in "and ORD-1002?"."""
    shortlist: tuple["Candidate", ...] = ()
    """The likeliest workflows, best first, for a model to choose from."""


@dataclass(frozen=True)
class Candidate:
    workflow: str
    score: float
    fits: bool
    """Whether it beat every other workflow, and small talk, on some part of the message."""
    words: str
    """The part of the message that it fits best."""
    example: str
    """Its example that is most like those words."""


def _fits(route: Route) -> bool:
    if route.workflow is None:
        return False
    return route.score >= (LEAST_FIT_TO_HAND_OVER if route.workflow.hands_over else LEAST_FIT)


def _by_spelling(texts: Sequence[str]) -> np.ndarray:
    """Stands in for an embedder, with a place in the vector for each search term."""
    vectors = np.full((len(texts), 512), 1e-6, np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        vector[[zlib.crc32(term.encode()) % len(vector) for term in terms(text)]] = 1
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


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
        self._groups, self._vector_of = groups, vector_of
        texts = [text for group in groups for text in group.examples]
        numbers = [number for number, group in enumerate(groups) for _ in group.examples]
        self.classifier = Classifier(texts, np.array([vector_of[it] for it in texts]), numbers)

    def candidates(
        self, words: Sequence[str], scores: np.ndarray, vectors: np.ndarray
    ) -> Iterator[Candidate]:
        for number, group in enumerate(self._groups):
            if group.workflow:
                own, wins = scores[:, number], scores.argmax(axis=1) == number
                part = int((own + wins).argmax())
                route = Route(group.workflow, round(float(own[part].clip(0, 1)), 4))
                example = max(group.examples, key=lambda it: self._vector_of[it] @ vectors[part])
                fits = bool(wins[part]) and route.score >= LEAST_FIT
                yield Candidate(group.workflow.name, route.score, fits, words[part], example)

    def winners(self, scores: np.ndarray) -> Iterator[tuple[_Group, Route]]:
        for row in scores:
            second, first = row.argsort()[-2:]
            rival = self._groups[second].workflow if row[first] - row[second] < CLOSE_CALL else None
            group = self._groups[first]
            yield (
                group,
                Route(group.workflow, float(row[first].clip(0, 1)), group.workflow and rival),
            )


class Router:
    def __init__(self, pack: Pack, embed: Embed, embed_examples: Embed | None = None) -> None:
        """Both embed as queries, since examples and messages are the same kind of text."""
        self._pack = pack
        self._embed, self._embed_examples = embed, embed_examples or embed
        self._lock = threading.Lock()
        self._contests: dict[tuple[Embed, bool], _Contest] = {}
        self._not_before = 0.0

    def route(self, message: str, vector: np.ndarray | None, in_hand: str | None) -> Route:
        """`vector` is the whole message's, and `in_hand` the thread's last workflow.

        While the embedder is down or over its limit, the shortlist goes by spelling alone.
        """
        if vector is not None and time.monotonic() >= self._not_before:
            try:
                return self._route(message, vector, in_hand, self._embed_examples, self._embed)
            except ModelError as error:
                log.warning("Shortlisting workflows by spelling alone: %s", error)
                self._not_before = time.monotonic() + (getattr(error, "delay", None) or 0)
        (spelled,) = _by_spelling([message])
        route = self._route(message, spelled, in_hand, _by_spelling, _by_spelling)
        # Spelling is too weak to start anything, so the model has to choose from the list.
        return route if route.continues else Route(None, 0, shortlist=route.shortlist)

    def _route(
        self, message: str, vector: np.ndarray, in_hand: str | None, examples: Embed, embed: Embed
    ) -> Route:
        # A thread can outlive the workflow that it was in.
        current = self._pack.workflows.get(in_hand or "")
        gives_detail = current is not None and any(
            self._pack.details[name].values_in(message) for name in current.collects
        )
        if self._is_only_details(message):
            return Route(current if gives_detail else None, 1.0, continues=gives_detail)
        contest = self._prepared(examples, mid_task=bool(current))
        words, texts, vectors = self._parts(message, vector, embed)
        scores = contest.classifier.scores(texts, vectors)
        winners = [*contest.winners(scores)]
        requests = [route for _, route in winners if _fits(route)]
        best = max(requests, key=lambda route: route.score, default=None)
        if best is None and gives_detail and any(group.continues_task for group, _ in winners):
            best = Route(current, 1.0, continues=True)
        found = sorted(
            contest.candidates(words, scores, vectors), key=lambda it: (not it.fits, -it.score)
        )
        return replace(best or Route(None, winners[0][1].score), shortlist=(*found[:SHORTLIST],))

    def is_example(self, message: str, candidate: Candidate) -> bool:
        """Whether the pack's author wrote these very words for the workflow, ids apart."""
        return fold(self._mask(message)).rstrip(".?!。") == fold(candidate.example).rstrip(".?!。")

    def _is_only_details(self, message: str) -> bool:
        rest = self._mask(message, "")
        return rest != message and not any(map(str.isalnum, rest))

    def _mask(self, text: str, stand_in: str = STAND_IN) -> str:
        for detail in self._pack.details.values():
            text = detail.replaced_in(text, stand_in)
        return text

    def _parts(
        self, message: str, vector: np.ndarray, embed: Embed
    ) -> tuple[list[str], list[str], np.ndarray]:
        """The message and its sentences: as written, with ids masked, and as vectors.

        A request is easily drowned by the sentences around it, so each also stands alone. So does
        each half of one that may hold two requests.
        """
        parts = [part.strip() for part in sentences(message) if any(map(str.isalnum, part))]
        halves = [it for part in parts for it in _JOINT.split(part)]
        parts += [it for it in map(trim, halves) if count_tokens(it) >= SHORTEST_CLAUSE]
        if len(parts := [it for it in dict.fromkeys(parts) if it != message]) > MAX_SENTENCES:
            parts = parts[: MAX_SENTENCES // 2] + parts[-MAX_SENTENCES // 2 :]
        texts = [self._mask(it) for it in (message, *parts)]
        if texts[0] != message:
            return [message, *parts], texts, embed(texts)
        return (
            [message, *parts],
            texts,
            np.vstack([vector, *(embed(texts[1:]) if parts else ())]),
        )

    def _prepared(self, embed: Embed, *, mid_task: bool) -> _Contest:
        with self._lock:
            if (embed, mid_task) not in self._contests:
                self._contests[embed, mid_task] = self._prepare(embed, mid_task)
            return self._contests[embed, mid_task]

    def _prepare(self, embed: Embed, mid_task: bool) -> _Contest:
        small_talk = load_model(SMALL_TALK, SmallTalk)

        def group(examples: Sequence[str], workflow: Workflow | None = None) -> _Group:
            return _Group([self._mask(example) for example in examples], workflow)

        common = [group(it) for it in (*small_talk.topics.values(), self._pack.no_workflow) if it]
        common.append(_Group(small_talk.continuations, continues_task=True))
        workflows = [*{**self._pack.workflows, self._pack.person.name: self._pack.person}.values()]

        def examples(it: Workflow) -> list[str]:
            shared = built_in_person().examples if it is self._pack.person else ()
            return list(dict.fromkeys([it.description, *it.examples, *shared]))

        fresh = [group(examples(it), it) for it in workflows]
        with_follow_ups = [group([*examples(it), *it.follow_ups], it) for it in workflows]
        # Both contests embed the same texts, so that they share one cache.
        texts = list({text: None for each in common + with_follow_ups for text in each.examples})
        vector_of = dict(zip(texts, embed(texts), strict=True))
        return _Contest(common + (with_follow_ups if mid_task else fresh), vector_of)
