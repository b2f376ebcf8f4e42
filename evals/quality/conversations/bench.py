"""The assistant under test."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from najimi import Assistant
from najimi.evals.harness.assistants import NO_BACKGROUND_WORK, Assistants
from najimi.evals.harness.understanding import only_understand
from najimi.evals.quality.conversations.desks import DeskSpec
from najimi.evals.quality.conversations.grader import Grader
from najimi.evals.quality.conversations.pack_files import write_pack
from najimi.settings import scratch_folder


@dataclass(frozen=True)
class Bench:
    assistants: Assistants
    model_name: str
    grader: Grader

    @contextmanager
    def open(
        self, desk: DeskSpec, questions: Mapping[str, str] | None = None, *, whole: bool = True
    ) -> Iterator[Assistant]:
        """With an empty memory, and no background work whose timing could change a figure."""
        with scratch_folder() as scratch:
            pack, data = Path(scratch, "pack"), Path(scratch, "data")
            write_pack(pack, desk, questions or {})
            with self.assistants.open(data, pack=pack, **NO_BACKGROUND_WORK) as assistant:
                if not whole:
                    only_understand(assistant)
                yield assistant
