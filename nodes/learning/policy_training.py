"""Trains the write policy on a desk's own verdicts, later recalls and corrections."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from najimi.errors import InputError
from najimi.nodes import Services, learning
from najimi.nodes.judge import policy
from najimi.nodes.learning.policy_fitting import FOLDS, METHODS, Experience, threshold_of
from najimi.stores.case_records import Case
from najimi.stores.db.ledger import Reader
from najimi.stores.queues import verdicts
from najimi.stores.records import Fact, Fading, Frozen, Message
from najimi.text.length import count_tokens
from najimi.text.mail import new_lines
from najimi.text.sentences import question_in

MOST_MESSAGES = 10_000
FEWEST_KEPT = 50
CORRECTED_WORTH = 5.0
WORTH_HAVING_FROM = 0.1


class Trained(Frozen):
    messages: int
    kept: int
    saved: dict[str, float]
    """By method, the share of judge calls saved on conversations that it was not fitted on."""
    in_use: str | None
    """None when neither saves enough to be worth its losses."""


@dataclass(frozen=True)
class Judged:
    message: Message
    answers: bool
    memories: dict[str, float]
    """What came of it, and what each has been worth."""
    always_judged: bool
    """The policy is not asked about it."""


def train(services: Services) -> Trained:
    """The better of the two methods goes into use."""
    seen = experience(services, [it for it in judged_messages(services) if not it.always_judged])
    tried = {name: threshold_of(method, seen) for name, method in METHODS.items()}
    saved = {name: round(share, 3) for name, (_, share) in tried.items()}
    best = max(saved, key=saved.__getitem__)
    if is_worth_having := saved[best] >= WORTH_HAVING_FROM:
        fitted = policy.Policy(services.store.embedder.name, METHODS[best](seen), tried[best][0])
        fitted.save(policy.path_of(services))
    else:
        policy.path_of(services).unlink(missing_ok=True)
    return Trained(
        messages=len(seen.features),
        kept=int(seen.kept.sum()),
        saved=saved,
        in_use=best if is_worth_having else None,
    )


def judged_messages(services: Services) -> list[Judged]:
    """The latest, with operators' corrections in place of the verdicts that they put right."""
    corrected = {
        (customer, key): lesson.verdict == "stored"
        for lesson in learning.every(services)
        if lesson.verdict and lesson.status != "rejected"
        for customer, keys in lesson.sources.items()
        for key in keys
    }
    found: list[Judged] = []
    for customer in services.store.ledger.customers():
        with services.store.ledger.read(customer) as reader:
            found += _of_a_customer(reader, corrected)
        if len(found) > 2 * MOST_MESSAGES:
            found = _latest(found)
    return _latest(found)


def experience(services: Services, judged: list[Judged], fewest: int = FEWEST_KEPT) -> Experience:
    talks = [(it.message.customer, it.message.thread) for it in judged]
    useful = [talk for talk, it in zip(talks, judged, strict=True) if it.memories]
    if len(useful) < fewest or len(set(useful)) < min(FOLDS, fewest):
        raise InputError(
            f"A policy needs {fewest} messages that the judge kept, in {FOLDS} conversations or"
            f" more, and there are {len(useful)}. Import past conversations first."
        )
    worth = {key: value for it in judged for key, value in it.memories.items()}
    memory_number = {key: number for number, key in enumerate(worth)}
    talk_number = {talk: number for number, talk in enumerate(dict.fromkeys(talks))}
    return Experience(
        np.array([policy.features(services, it.message, answers=it.answers) for it in judged]),
        np.array([talk_number[it] for it in talks]),
        np.array([(n, memory_number[key]) for n, it in enumerate(judged) for key in it.memories]),
        np.array([*worth.values()], np.float32),
    )


def _of_a_customer(reader: Reader, corrected: dict[tuple[str, str], bool]) -> Iterator[Judged]:
    messages, cases = reader.find(Message), reader.find(Case)
    judged = verdicts.of(reader, [it.source_id for it in messages])
    records: list[Fading] = [*reader.find(Fact), *cases]
    worth = {it.id: 1.0 + len(it.use.accesses if it.use else ()) for it in records}
    asking: dict[str | None, bool] = {}
    with_a_case: set[str | None] = set()
    for message in messages:
        key, answers = message.source_id, asking.get(message.thread, False)
        asking[message.thread] = message.role != "user" and bool(question_in(message.text))
        verdict, ruled = judged.get(key), corrected.get((reader.customer, key))
        if verdict is None or verdict.outcome in verdicts.OPEN or not message.text:
            continue
        if verdict.reason == policy.PASSED_OVER and ruled is None:
            continue  # Nobody knows what the judge would have said.
        # A fact that is stated twice needs only one of its messages. An ending needs its own.
        memories = {
            it.fact_id + key * (it.action == "delete"): worth.get(it.fact_id, 1.0)
            for it in verdict.changes
        }
        memories |= {it.case_id + key: worth.get(it.case_id, 1.0) for it in verdict.case_changes}
        if ruled is not None:
            memories = {reader.customer + key: CORRECTED_WORTH} if ruled else {}
        unquoted = message.replace(text=new_lines(message.text))
        always = message.thread in with_a_case or count_tokens(unquoted.text) > policy.LONGEST
        yield Judged(unquoted, answers and message.role == "user", memories, always)
        if verdict.case_changes:
            with_a_case.add(message.thread)


def _latest(judged: list[Judged]) -> list[Judged]:
    return sorted(judged, key=lambda it: it.message.learned_at)[-MOST_MESSAGES:]
