"""Small talk: how much of what the judge stores from idle chat is junk."""

from pathlib import Path

from najimi.evals.harness.results import Result, Run
from najimi.evals.quality.conversations import junk, reporting
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.desks import DeskSpec, WorkflowSpec
from najimi.evals.quality.conversations.sampling import Sample
from najimi.evals.quality.conversations.sets import realpersonachat

# A pack needs a workflow. No turn is played, so it never runs.
DESK = DeskSpec("chat", (WorkflowSpec("chat", "Have a chat."),))


class SmallTalk:
    def __init__(self, data: Path, sample: Sample) -> None:
        self.sample = sample
        self.chats = sample.take(realpersonachat.chats(data, sample.part), lambda it: it.speaker)

    def evaluate(self, run: Run, bench: Bench) -> Result:
        with bench.open(DESK) as assistant:
            judged = run.map(
                "Small talk",
                lambda it: junk.judge(run, assistant.memory, it.id, it.messages),
                self.chats,
            )
        stored = junk.Junk(run, bench.grader, [junk.Judged.model_validate(it) for it in judged])
        method = (
            f"{len(self.chats)} chats of RealPersonaChat through the judge, with one speaker as the"
            f" customer and the other as support. {stored.method}"
        )
        table = reporting.figures(*stored.rows)
        return reporting.result(
            "small-talk", self.sample, bench.model_name, method, table, stored.listing
        )
