"""The assistant under test: opening it on a desk, and the two things done to its tasks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from najimi import Assistant, Turn
from najimi.evals.quality.conversations.desks import DeskSpec, WorkflowSpec
from najimi.evals.quality.conversations.grader import Grader
from najimi.evals.quality.conversations.pack_files import filled_form, write_pack
from najimi.settings import scratch_folder


@dataclass(frozen=True)
class Bench:
    model: str | None
    embeddings: str | None
    model_name: str
    grader: Grader

    @contextmanager
    def open(
        self, desk: DeskSpec, questions: Mapping[str, str] | None = None
    ) -> Iterator[Assistant]:
        """With an empty memory, and no background work whose timing could change a figure."""
        with scratch_folder() as scratch:
            pack, data = Path(scratch, "pack"), Path(scratch, "data")
            write_pack(pack, desk, questions or {})
            with Assistant.open(
                data, self.model, self.embeddings, pack, consolidate_after=0, review_after_minutes=0
            ) as assistant:
                yield assistant


def details_after(assistant: Assistant, customer: str, turn: Turn) -> dict[str, object]:
    """The details of the task that a turn moved or finished. The customer has one thread."""
    if turn.workflow is None:
        return {}
    (thread,) = assistant.memory.snapshot(customer).short_term
    return dict(thread.task["details"]) if thread.task else {}


def bring_to_gate(
    assistant: Assistant,
    customer: str,
    workflow: WorkflowSpec,
    values: Mapping[str, str],
    at: datetime,
) -> Turn:
    """One turn, answered by code, after which the workflow's action should wait for a yes."""
    return assistant.send(customer, filled_form(workflow, values), at=at)
