"""Fits the judge's heads on real sentences, beside the written ones, and cross-validates them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
import yaml

from najimi.errors import InputError
from najimi.evals.harness.results import Cell, Result, Run, Table
from najimi.evals.quality.conversations.sets import realpersonachat, support_tweets
from najimi.models.chat import Chat
from najimi.nodes.small_model.asking import SmallModel, as_shown, likeliest
from najimi.nodes.small_model.clauses import pieces
from najimi.nodes.small_model.head import Floats, Head, Weights
from najimi.nodes.small_model.heads import KINDS, ROLES, STANDS_ALONE, SUPPORT

LABELS = Path(__file__).with_name("labels")
FOLDS = 5


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    conversation: str | None = None
    """None for a written sentence."""


def refit(run: Run, chat: Chat, data: Path, out: Path) -> Result:
    if not chat.is_local:
        raise InputError("Only a local model has heads. Add --model local.")
    model = cast(SmallModel, chat.model)
    sentences = _tune_sentences(data)
    rows: list[list[Cell]] = []
    for head in (KINDS, ROLES, SUPPORT, STANDS_ALONE):
        examples = examples_of(head, sentences)
        stage, texts = f"Reading {head.training.stem}", [it.text for it in examples]
        readings = np.array(run.map(stage, partial(_read, head, model), texts), np.float32)
        fitted = Weights.fit(readings, [it.label for it in examples], is_real=True)
        fitted.save(out / head.file_name(model.model))
        rows += _rows(head, examples, held_out_odds(readings, examples))
    return Result(
        name="heads",
        method=f"{model.model}. Model-labelled sentences, in {FOLDS} folds that keep a"
        f" conversation together. The heads fitted on all of them are in {out}.",
        tables=[Table(headings=["Head", "Sentences", "Label", "Count", "Right"], rows=rows)],
    )


def examples_of(head: Head, sentences: Mapping[str, tuple[str, str]]) -> list[Example]:
    written = [Example(it, label) for label, texts in head.examples.items() for it in texts]
    path = LABELS / head.training.name
    labelled = yaml.safe_load(path.read_bytes()) if path.exists() else {}
    if missing := [key for keys in labelled.values() for key in keys if key not in sentences]:
        raise InputError(f"The data lacks {len(missing)} labelled sentences, such as {missing[0]}.")
    return written + [
        Example(sentences[key][0], label, sentences[key][1])
        for label, keys in labelled.items()
        for key in keys
    ]


def held_out_odds(readings: Floats, examples: Sequence[Example]) -> list[dict[str, float]]:
    groups = [it.conversation or it.text for it in examples]
    number = {group: at for at, group in enumerate(dict.fromkeys(groups))}
    folds = np.array([number[group] % FOLDS for group in groups])
    labels = np.array([it.label for it in examples])
    rests = (folds != n for n in range(FOLDS))
    fitted = [Weights.fit(readings[it], labels[it].tolist(), is_real=True) for it in rests]
    return [fitted[fold].odds(reading) for fold, reading in zip(folds, readings, strict=True)]


def _read(head: Head, model: SmallModel, text: str) -> list[float]:
    return [float(it) for it in head.read(model, text)]


def _tune_sentences(data: Path) -> dict[str, tuple[str, str]]:
    """Each one's text and thread, by its message's id and its place there."""
    talks = [it.messages for it in support_tweets.conversations(data, "tune")]
    talks += [it.messages for it in realpersonachat.chats_to_fit_on(data)]
    return {
        f"{message.id}#{place}": (as_shown(text, None), message.thread)
        for messages in talks
        for message in messages
        for place, text in enumerate(pieces(message.content))
    }


def _rows(
    head: Head, examples: Sequence[Example], odds: Sequence[Mapping[str, float]]
) -> list[list[Cell]]:
    keys = [("real" if it.conversation else "written", it.label) for it in examples]
    right = Counter(key for key, it in zip(keys, odds, strict=True) if likeliest(it) == key[1])
    return [[head.training.stem, *key, n, right[key]] for key, n in sorted(Counter(keys).items())]
