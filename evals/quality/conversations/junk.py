"""What the judge stores from past conversations, and how much of it is junk."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import yaml
from pydantic import BaseModel

from najimi import Memory
from najimi.evals.harness.results import Cell, Run, Table
from najimi.evals.quality.conversations.grader import Grader, StoredFact
from najimi.evals.quality.conversations.reporting import count
from najimi.evals.quality.conversations.sets.messages import PastMessage

LASTING = Path(__file__).with_name("labels") / "lasting.yaml"
_LABELS = {True: "junk", False: "true", None: "unlabelled"}


class Judged(BaseModel):
    facts: list[StoredFact]
    outcomes: list[str]
    """The judge's, on each of the customer's messages."""
    message_ids: list[str]


def judge(run: Run, memory: Memory, customer: str, messages: Sequence[PastMessage]) -> Judged:
    """Read from the verdicts, so that a fact counts even if a later one has replaced it."""
    verdicts = memory.ingest(customer, [asdict(it) for it in messages])
    judged = Judged(facts=[], outcomes=[], message_ids=[])
    before = None
    for message, verdict in zip(messages, verdicts, strict=True):
        context = before.content if before and before.thread == message.thread else ""
        judged.facts += [
            StoredFact(message.id, it.slot, it.value, message.content, context)
            for it in verdict.changes
            if it.action in ("insert", "update")
        ]
        if message.role == "user":
            judged.outcomes.append(verdict.outcome)
            judged.message_ids.append(message.id)
        before = message
    run.cost.add(turns=len(judged.message_ids))
    return judged


class Junk:
    """Every stored fact with its label, which comes from the file or else from the grader."""

    def __init__(self, run: Run, grader: Grader, judged: Sequence[Judged]) -> None:
        self._grader = grader
        self._outcomes = [outcome for it in judged for outcome in it.outcomes]
        self._facts = [fact for it in judged for fact in it.facts]
        played = {key for it in judged for key in it.message_ids}
        self._lasting = played.intersection(yaml.safe_load(LASTING.read_bytes()))
        rest = [it for it in self._facts if it.key not in grader.labels]
        graded = zip(rest, run.map("Labelling facts", grader.is_junk, rest), strict=True)
        self._is_junk = {**{it.key: junk for it, junk in graded}, **grader.labels}

    @property
    def method(self) -> str:
        from_file = sum(it.key in self._grader.labels for it in self._facts)
        return (
            "Junk is a stored fact that is not lastingly true of the customer, or whose slot or"
            f" value is wrong. {len(self._facts) - from_file} facts are model-labelled, by"
            f" {self._grader.name}, and {from_file} take their label from a file."
        )

    @property
    def rows(self) -> list[list[Cell]]:
        labels = [self._is_junk[it.key] for it in self._facts]
        kept = {it.message_id for it in self._facts if not self._is_junk[it.key]}
        return [
            count("Junk among stored facts", [it for it in labels if it is not None]),
            count("Messages labelled lasting that were kept", [it in kept for it in self._lasting]),
            count("Left out: facts that the grader gave no label", [it is None for it in labels]),
            count("Messages on which the judge failed", [it == "failed" for it in self._outcomes]),
        ]

    @property
    def listing(self) -> Table:
        rows: list[list[Cell]] = [
            [
                *(it.message_id, it.in_context, it.slot, it.value),
                _LABELS[self._is_junk[it.key]],
                "file" if it.key in self._grader.labels else "grader",
            ]
            for it in self._facts
        ]
        headings = ["Message id", "Message", "Slot", "Value", "Label", "From"]
        return Table(title="Every stored fact", headings=headings, rows=rows)
