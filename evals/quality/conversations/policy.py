"""The write policy: judge calls saved and memories lost, beside a classifier and no policy."""

from collections.abc import Sequence
from pathlib import Path

from najimi import Assistant
from najimi.evals.harness.results import Cell, Result, Run, Table
from najimi.evals.quality.conversations import junk, reporting
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.sampling import Sample
from najimi.evals.quality.conversations.sets import realpersonachat, support_tweets
from najimi.evals.quality.conversations.sets.messages import PastMessage
from najimi.evals.quality.conversations.small_talk import DESK
from najimi.nodes.learning.policy_fitting import FOLDS, METHODS, threshold_of
from najimi.nodes.learning.policy_training import experience, judged_messages

TWEETS_TO_A_CHAT = 5
HEADINGS = ["Policy", "Messages", "Calls saved", "Share", "Kept without it", "Lost"]

Talk = tuple[str, Sequence[PastMessage]]


class WritePolicy:
    def __init__(self, data: Path, sample: Sample) -> None:
        self.sample = sample
        self.to_train_on = _talks(data, Sample("tune", sample.limit))
        self.to_play = _talks(data, sample)

    def evaluate(self, run: Run, bench: Bench) -> Result:
        with bench.open(DESK) as trainer, bench.open(DESK) as desk:
            _judge(run, "Judging, to train on", trainer, self.to_train_on)
            _judge(run, "Judging, to compare with", desk, self.to_play)
            earlier = [it for it in judged_messages(trainer.services) if not it.always_judged]
            seen = experience(trainer.services, earlier, FOLDS)
            every = judged_messages(desk.services)
            asked = experience(desk.services, [it for it in every if not it.always_judged], 1)
        kept = sum(bool(it.memories) for it in every)
        rows: list[list[Cell]] = [["none", len(every), 0, 0.0, kept, 0]]
        for name, method in METHODS.items():
            passed = asked.features @ method(seen) < threshold_of(method, seen)[0]
            saved, lost = int(passed.sum()), int((passed & asked.kept).sum())
            rows.append([name, len(every), saved, round(saved / len(every), 3), kept, lost])
        method_text = (
            f"Support tweets and small talk, both sides. Trained on {len(earlier)} verdicts of the"
            " tune part, with no later recalls to reward. A message is lost if the judge kept"
            " something of it and the policy passes it over. What that would cost later messages"
            " of the same case is not counted."
        )
        table = Table(headings=HEADINGS, rows=rows)
        return reporting.result("policy", self.sample, bench.model_name, method_text, table)


def _talks(data: Path, sample: Sample) -> list[Talk]:
    """A chat is several times as long as a support conversation, so there are fewer of them."""
    tweets = sample.take(support_tweets.conversations(data, sample.part))
    chats = sample.take(realpersonachat.chats(data, sample.part), lambda it: it.speaker)
    talks: list[Talk] = [(it.id, it.messages) for it in tweets]
    return talks + [(it.id, it.messages) for it in chats[: len(tweets) // TWEETS_TO_A_CHAT + 1]]


def _judge(run: Run, stage: str, assistant: Assistant, talks: Sequence[Talk]) -> None:
    """Not through `run.map`: a resumed run starts with an empty memory, and must judge again."""
    finished: list[str] = []

    def ingest(talk: Talk) -> None:
        junk.judge(run, assistant.memory, *talk)
        finished.append(talk[0])
        run.on_progress(stage, len(finished), len(talks))

    run.side_by_side(ingest, talks)
