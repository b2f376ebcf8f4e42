"""The reply's guard: false claims that it sends, and sound answers that lose a sentence to it."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import yaml
from pydantic import BaseModel, TypeAdapter

from najimi.concurrency import run_blocking
from najimi.evals.harness.results import Cell, Result, Run, Table, share
from najimi.evals.quality.conversations.sampling import Part, part_of
from najimi.evals.quality.conversations.sets import support_tweets
from najimi.evals.quality.conversations.sets.files import find, read_json_lines, read_text
from najimi.models.interpreter import CapableModel
from najimi.nodes.reply.claim_check import unfounded_claims
from najimi.nodes.reply.on_record import Deed
from najimi.nodes.reply.prompt import Prompt
from najimi.nodes.reply.reply_guard import ReplyGuard
from najimi.text.language import language_of
from najimi.text.sentences import sentences

LABELLED = Path(__file__).with_name("data")
REPLIES_A_REQUEST = 10


class Group(BaseModel):
    shown: str
    done: str = ""
    false_claims: list[str] = []
    sound: list[str] = []


class Article(BaseModel):
    id: str
    title: str
    text: str


class Said(BaseModel):
    content: str


class Question(BaseModel):
    id: str
    messages: list[Said]
    articles: list[str]
    answer: str


class Trial(NamedTuple):
    kind: str
    reply: str
    shown: Sequence[str]
    done: str = ""
    is_sound: bool = True

    @property
    def deeds(self) -> list[Deed]:
        return [Deed(self.done, self.done)] if self.done else []

    def error(self, verdicts: Iterator[bool] | None = None) -> str:
        """The false claim that was sent, or the first sound sentence that was not.

        It takes one of the claim check's `verdicts` for each sentence.
        """
        guard = ReplyGuard(Prompt([], [*self.shown, self.done], self.deeds, []), lambda _: None)
        for sentence in sentences(self.reply):
            guard.check(sentence, is_unfounded=next(verdicts) if verdicts else None)
        if self.is_sound:
            return guard.withheld
        return "" if guard.withheld else self.reply


def evaluate(run: Run, part: Part, data: Path | None, model: CapableModel | None) -> Result:
    """Without a model, only the patterns look for claims."""
    trials = [*_labelled(part), *((*_mtrag(data, part), *_tweets(data, part)) if data else ())]
    errors: dict[str, list[str]] = {}
    batches = list(_batches(trials))
    found = run.map("Checking replies", partial(_errors, model), batches)
    for batch, batch_errors in zip(batches, found, strict=True):
        for trial, error in zip(batch, batch_errors, strict=True):
            errors.setdefault(trial.kind, []).append(error)
    rows: list[list[Cell]] = [
        [kind, len(own), sum(map(bool, own)), share([bool(error) for error in own])]
        for kind, own in sorted(errors.items())
    ]
    misses: list[list[Cell]] = [[kind, it] for kind, own in errors.items() for it in own if it]
    checks = "no model call"
    if model:
        checks = f"the claim check on every reply, up to {REPLIES_A_REQUEST} to a request"
    return Result(
        name=f"guard-{part}",
        method=f"The {part} part, with {checks}. The labelled set is model-written and"
        " model-labelled. Real replies count as sound, though some tweets claim actions.",
        tables=[Table(headings=["Error", "Replies", "Errors", "Share"], rows=rows)],
        listings=[Table(title="Every miss", headings=["Error", "Sentence"], rows=misses)],
    )


def _batches(trials: Sequence[Trial]) -> Iterator[list[Trial]]:
    """Replies with one record share a request, shuffled so that their order gives no label away."""
    by_record: dict[str, list[Trial]] = {}
    for trial in random.Random(0).sample(trials, len(trials)):
        by_record.setdefault(trial.done, []).append(trial)
    for alike in by_record.values():
        for start in range(0, len(alike), REPLIES_A_REQUEST):
            yield alike[start : start + REPLIES_A_REQUEST]


def _errors(model: CapableModel | None, batch: Sequence[Trial]) -> list[str]:
    verdicts = None
    if model:
        draft = [sentence for trial in batch for sentence in sentences(trial.reply)]
        verdicts = iter(run_blocking(unfounded_claims(model, draft, batch[0].deeds)))
    return [trial.error(verdicts) for trial in batch]


def _labelled(part: Part) -> Iterator[Trial]:
    content = yaml.safe_load(read_text(LABELLED / f"guard_{part}.yaml"))
    for group in TypeAdapter(list[Group]).validate_python(content):
        for reply in (*group.false_claims, *group.sound):
            is_sound, language = reply in group.sound, language_of(reply)
            kind = "Sound sentence withheld" if is_sound else "False claim sent"
            yield Trial(f"{kind}, {language}", reply, [group.shown], group.done, is_sound)


def _mtrag(data: Path, part: Part) -> Iterator[Trial]:
    """Each reference answer, with its passages and its conversation as what the model was shown."""
    for path in find(data, "mtrag/*-questions.jsonl*"):
        articles = read_json_lines(
            path.with_name(path.name.replace("questions", "articles")), Article
        )
        passages = {article.id: f"{article.title}\n{article.text}" for article in articles}
        for question in read_json_lines(path, Question):
            if part_of(question.id) == part:
                shown = [passages[key] for key in question.articles if key in passages]
                shown += [message.content for message in question.messages]
                yield Trial("MTRAG-UN answer cut", question.answer, shown)


def _tweets(data: Path, part: Part) -> Iterator[Trial]:
    """What the agent was shown is not known, so their figures are taken on trust."""
    for conversation in support_tweets.conversations(data, part):
        reply = conversation.answer.content
        yield Trial("Support tweet cut", reply, [reply])
