"""Ask the judge what the message should change, and keep only what the message supports."""

import logging

from najimi.errors import NajimiError
from najimi.nodes import judge, learning
from najimi.nodes.desk import Desk
from najimi.nodes.judge import doubts
from najimi.nodes.judge.checks import Decision, check
from najimi.nodes.judge.proposal import Case, Nearby
from najimi.nodes.state import Json, State
from najimi.stores.queues import verdicts
from najimi.stores.records import Hit, Message, Verdict
from najimi.stores.search.ranking import Query

log = logging.getLogger(__name__)

MOST_NEARBY = 8


def should_store(state: State, desk: Desk) -> Json:
    """Gives a proposal to act on, or else the verdict: failed, or reached on an earlier try."""
    customer, message_id = state["customer"], state["message_id"]
    with desk.store.ledger.read(customer) as reader:
        job = verdicts.find(reader, message_id)
    if job is None or not job.open:
        return verdict_update(job.verdict if job else verdicts.purged(message_id))
    try:
        return {"proposal": _decide(job.message, job.asked, desk).model_dump(mode="json")}
    except NajimiError as error:
        log.warning("The judge failed, and will try again: %s", error)
        return verdict_update(record_failure(desk, customer, message_id, str(error)))


def record_failure(desk: Desk, customer: str, message_id: str, reason: str) -> Verdict:
    delay = desk.settings.judge_retry_delay
    return verdicts.attempt(
        desk.store.ledger,
        customer,
        message_id,
        lambda edit, job: verdicts.fail(edit, job, reason, delay),
    )


def verdict_update(verdict: Verdict) -> Json:
    return {"verdict": verdict.model_dump(mode="json")}


def _decide(message: Message, asked: str | None, desk: Desk) -> Decision:
    if not message.text:
        return Decision(reason="The message is empty.", steps=[])
    answers = doubts.answers_in(message, asked, desk)
    nearby = _nearby(message, desk)
    case = Case(
        message=message.text,
        nearby=tuple(Nearby(hit.slot, hit.value or hit.text, hit.text) for hit in nearby),
        asked=None if answers else asked,
        slots=desk.pack.slots,
        precedents=learning.precedents(desk, desk.store.index.embed_query(message.text)),
    )
    decision = check(judge.propose(desk.chat, case), message.text, nearby)
    if answers:
        return Decision(
            reason="The customer settled a doubt.", steps=decision.steps, answers=answers
        )
    return decision


def _nearby(message: Message, desk: Desk) -> list[Hit]:
    query = Query(
        text=message.text,
        vector=desk.store.index.embed_query(message.text),
        at=message.at,
        k=MOST_NEARBY,
        layers=["profile"],
    )
    return desk.store.search(message.customer, query)
