"""PrefEval: whether a preference reaches the prompt of a later question that it bears on."""

import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.language_models import FakeListChatModel
from pydantic import BaseModel

from najimi.assistant import Assistant
from najimi.errors import InputError
from najimi.evals.harness.results import Cell, Result, Run, Table, share
from najimi.evals.quality.conversations.sampling import Part, Sample, part_of
from najimi.evals.quality.conversations.sets.files import read_json_lines
from najimi.nodes.recall.notes import other_notes
from najimi.nodes.small_model.reply import SMALL
from najimi.settings import scratch_folder
from najimi.testing import Unasked

TO_A_CUSTOMER = 60


class Preference(BaseModel):
    topic: str
    preference: str
    question: str

    @property
    def id(self) -> str:
        return self.preference


def load(path: Path, part: Part) -> list[list[Preference]]:
    """Each customer's preferences, in hashed order. A last, short group is left out."""
    path = path / "prefeval" if (path / "prefeval").is_dir() else path
    files = sorted(path.glob("*.jsonl*")) if path.is_dir() else [path]
    every = (it for file in files for it in read_json_lines(file, Preference))
    ours = Sample(part, None).take(it for it in every if part_of(it.id) == part)
    if len(ours) < TO_A_CUSTOMER:
        raise InputError(f"{path} has fewer than {TO_A_CUSTOMER} preferences in the {part} part.")
    starts = range(0, len(ours) - TO_A_CUSTOMER + 1, TO_A_CUSTOMER)
    return [ours[at : at + TO_A_CUSTOMER] for at in starts]


def evaluate(run: Run, embeddings: str | None, customers: Sequence[Sequence[Preference]]) -> Result:
    asked = [
        it for each in run.map("Customers", partial(_play, embeddings), customers) for it in each
    ]
    length = round(statistics.fmean(it["characters"] for it in asked))
    misses: list[list[Cell]] = [[it["question"], it["wanted"]] for it in asked if not it["reached"]]
    return Result(
        name="prefeval",
        method=f"{TO_A_CUSTOMER} preferences to a customer, added as facts without the judge."
        " Each question is a turn in a new thread, with no chat model, and the notes are cut to"
        " a small model's budget.",
        tables=[
            Table(
                headings=["Questions", "Reached the prompt", "Characters of notes, mean"],
                rows=[[len(asked), share([it["reached"] for it in asked]), length]],
            ),
            Table(title="Missed", headings=["Question", "Preference"], rows=misses),
        ],
    )


def _play(embeddings: str | None, told: Sequence[Preference]) -> list[dict[str, Any]]:
    asked = []
    no_chat = FakeListChatModel(responses=[""])
    with scratch_folder() as folder, Assistant.open(folder, no_chat, embeddings) as assistant:
        assistant.services.interpreter = Unasked()
        facts = [assistant.memory.add("reader", it.preference) for it in told]
        for number, (it, fact) in enumerate(zip(told, facts, strict=True)):
            turn = assistant.send("reader", it.question, str(number), off_the_record=True)
            notes = other_notes(turn.recalled, it.question, SMALL.notes)
            asked.append(
                {
                    "question": it.question,
                    "wanted": it.preference,
                    "reached": fact.id in [hit.id for hit in notes.hits],
                    "characters": len("\n".join(notes.lines)),
                }
            )
    return asked
