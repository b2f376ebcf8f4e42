"""Clarity: how many of the facts that the judge stores are clear when read alone."""

from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path

from najimi import Memory
from najimi.evals.harness.importing import import_judged
from najimi.evals.harness.results import Cell, Result, Run, Table
from najimi.evals.quality.conversations import reporting
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.sampling import Sample
from najimi.evals.quality.conversations.sets import realpersonachat, support_tweets
from najimi.evals.quality.conversations.small_talk import DESK
from najimi.stores.records import Fact

MOST_FACTS = 100
CONVERSATIONS = 50
"""Of each set, unless the run has a limit of its own."""

Conversation = support_tweets.Conversation | realpersonachat.Chat


class Clarity:
    def __init__(self, data: Path, sample: Sample) -> None:
        self.sample = Sample(sample.part, sample.limit or CONVERSATIONS)
        self.tweets = self.sample.take(support_tweets.conversations(data, sample.part))
        chats = realpersonachat.chats(data, sample.part)
        self.chats = self.sample.take(chats, lambda it: it.speaker)

    def evaluate(self, run: Run, bench: Bench) -> Result:
        played: list[Conversation] = [*self.tweets, *self.chats]
        with bench.open(DESK) as assistant:
            stored = run.map("Importing", lambda it: _facts(run, assistant.memory, it), played)
        # One from each conversation in turn, so that no talkative customer fills the sample.
        in_turn = (fact for row in zip_longest(*stored) for fact in row if fact)
        facts = [Fact.model_validate(fact) for fact in in_turn][:MOST_FACTS]
        grades = run.map("Grading", bench.grader.is_clear, [fact.document for fact in facts])
        table = reporting.figures(
            reporting.count("Clear when read alone", [grade is True for grade in grades]),
            reporting.count("Given no grade, so not clear", [grade is None for grade in grades]),
            reporting.count("Worded by the judge", [it.text != it.own_words for it in facts]),
        )
        rows: list[list[Cell]] = [
            [fact.customer, fact.own_words, fact.document, "clear" if grade else "unclear"]
            for fact, grade in zip(facts, grades, strict=True)
        ]
        listing = Table(
            title="Every graded fact", headings=["Item", "Quote", "Stored", "Grade"], rows=rows
        )
        method = (
            f"{len(facts)} facts from {len(self.tweets)} imported conversations of support tweets"
            f" and {len(self.chats)} of RealPersonaChat. They are model-labelled, by"
            f" {bench.grader.name}, which saw only the stored text of each."
        )
        return reporting.result("clarity", self.sample, bench.model_name, method, table, listing)


def _facts(run: Run, memory: Memory, conversation: Conversation) -> list[Fact]:
    """Also those that have ended or expired since."""
    import_judged(memory, conversation.id, [asdict(it) for it in conversation.messages])
    run.cost.add(turns=sum(it.role == "user" for it in conversation.messages))
    with memory.services.store.ledger.read(conversation.id) as reader:
        return reader.find(Fact)
