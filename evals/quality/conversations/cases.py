"""Cases: what is kept of real support conversations, and whether support's answer is found."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from najimi import Assistant, Hit
from najimi.evals.harness.results import Result, Run
from najimi.evals.quality.conversations import junk, reporting
from najimi.evals.quality.conversations.bench import Bench
from najimi.evals.quality.conversations.desks import DeskSpec, WorkflowSpec
from najimi.evals.quality.conversations.reporting import Miss, count
from najimi.evals.quality.conversations.sampling import Sample
from najimi.evals.quality.conversations.sets import support_tweets
from najimi.evals.quality.conversations.sets.support_tweets import Conversation

TO_A_CUSTOMER = 8
TOP = 3

# Recall comes before any workflow, so this one changes nothing but the time spent on replies.
DESK = DeskSpec(
    "support",
    (
        WorkflowSpec(
            "earlier_answer",
            "Ask what support said about an earlier problem.",
            (
                "What did you tell me about the problem with my account?",
                "What was your answer about the app that would not work?",
                "What did you advise when I had that error?",
                "What did you say I should do about it?",
            ),
        ),
    ),
)

Asked = tuple[Conversation, str]
"""With the later question about it."""


class Lookup(BaseModel):
    searched: list[Hit]
    recalled: list[Hit]
    reply: str


class Outcome(BaseModel):
    judged: junk.Judged
    lookups: list[Lookup]
    cases: list[list[str]] = []
    """For each case, the ids of the messages in it."""


class Cases:
    def __init__(self, data: Path, sample: Sample) -> None:
        self.sample = sample
        self.conversations = sample.take(support_tweets.conversations(data, sample.part))

    def evaluate(self, run: Run, bench: Bench) -> Result:
        problems = [it.problem for it in self.conversations]
        questions = run.map("Wording questions", bench.grader.later_question, problems)
        asked = list(zip(self.conversations, questions, strict=True))
        customers = [asked[at : at + TO_A_CUSTOMER] for at in range(0, len(asked), TO_A_CUSTOMER)]
        with bench.open(DESK) as assistant:
            played = run.map("Cases", partial(_play, run, assistant), customers)
        outcomes = [Outcome.model_validate(it) for it in played]
        stored = junk.Junk(run, bench.grader, [it.judged for it in outcomes])
        lookups = list(zip(asked, (it for each in outcomes for it in each.lookups), strict=True))
        searched = [_has_answer(it.searched, about) for (about, _), it in lookups]
        recalled = [_has_answer(it.recalled, about) for (about, _), it in lookups]
        cases = [set(it) for each in outcomes for it in each.cases]
        table = reporting.figures(
            count("Kept as one case", [_is_one_case(it, cases) for it in self.conversations]),
            count(f"Support's last message is in the top {TOP}", searched),
            count("A turn recalls it", recalled),
            *stored.rows,
        )
        apart = [
            Miss(it.id, it.problem, "One case", _cases_of(it, cases), "")
            for it in self.conversations
            if not _is_one_case(it, cases)
        ]
        missed = reporting.misses([miss for it in lookups if (miss := _miss(*it))] + apart)
        method = (
            f"Support tweets through the judge, {TO_A_CUSTOMER} conversations to a customer. The"
            f" later questions are model-written, by {bench.grader.name}, from the customer's"
            f" first words alone. {stored.method}"
        )
        return reporting.result(
            "cases", self.sample, bench.model_name, method, table, missed, stored.listing
        )


def _play(run: Run, assistant: Assistant, asked: Sequence[Asked]) -> Outcome:
    customer, memory = asked[0][0].id, assistant.memory
    oldest_first = sorted((it for it, _ in asked), key=lambda it: it.messages[0].at)
    messages = [message for it in oldest_first for message in it.messages]
    judged = junk.judge(run, memory, customer, messages)
    later = max(it.at for it in messages) + timedelta(days=1)
    lookups = []
    for about, question in asked:
        searched = memory.search(customer, question, TOP, at=later)
        # Off the record and in a new thread, so that one question is not there for the next.
        turn = assistant.send(customer, question, f"about {about.id}", later, off_the_record=True)
        lookups.append(Lookup(searched=searched, recalled=turn.recalled, reply=turn.reply))
    cases = [it.source_ids for it in memory.cases(customer)]
    return Outcome(judged=judged, lookups=lookups, cases=cases)


def _is_one_case(about: Conversation, cases: Sequence[set[str]]) -> bool:
    """Exactly one case has its messages, and that case has no other conversation's."""
    ours = {it.id for it in about.messages}
    touching = [it for it in cases if it & ours]
    return len(touching) == 1 and touching[0] <= ours


def _cases_of(about: Conversation, cases: Sequence[set[str]]) -> str:
    ours = {it.id for it in about.messages}
    return " | ".join(", ".join(sorted(it)) for it in cases if it & ours) or "No case"


def _has_answer(hits: Sequence[Hit], about: Conversation) -> bool:
    return any(about.answer.id in hit.source_ids for hit in hits)


def _miss(asked: Asked, lookup: Lookup) -> Miss | None:
    about, question = asked
    happened = [
        f"{name} instead: {' | '.join(hit.text for hit in hits if hit.source_ids) or 'nothing'}"
        for name, hits in (("Found", lookup.searched), ("Recalled", lookup.recalled))
        if not _has_answer(hits, about)
    ]
    if not happened:
        return None
    message = f"(Once: {about.problem}) {question}"
    return Miss(about.id, message, about.answer.content, " — ".join(happened), lookup.reply)
