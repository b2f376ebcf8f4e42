"""Ask the judge what the message should change, and keep only what the message supports."""

import logging

from najimi.errors import NajimiError
from najimi.nodes import Services, learning
from najimi.nodes.judge import doubts
from najimi.nodes.judge.checks import CheckedProposal, check
from najimi.nodes.judge.proposal import Nearby, ToJudge
from najimi.nodes.judge.question import propose
from najimi.nodes.state import State
from najimi.stores.queues import verdicts
from najimi.stores.records import Hit, Message, Verdict
from najimi.stores.search.ranking import Query
from najimi.text.mail import new_lines

log = logging.getLogger(__name__)

MOST_NEARBY = 8


def should_store(state: State, services: Services) -> State:
    """Gives a proposal to act on, or else the verdict: failed, or reached on an earlier try."""
    customer, message_id = state["customer"], state["message_id"]
    with services.store.ledger.read(customer) as reader:
        job = verdicts.find(reader, message_id)
    if job is None or not job.open:
        return State(verdict=job.verdict if job else verdicts.purged(message_id))
    try:
        return {"proposal": _decide(job.message, job.asked, services)}
    except NajimiError as error:
        log.warning("The judge failed, and will try again: %s", error)
        return State(verdict=record_failure(services, customer, message_id, str(error)))


def record_failure(services: Services, customer: str, message_id: str, reason: str) -> Verdict:
    delay = services.settings.judge_retry_delay
    return verdicts.attempt(
        services.store.ledger,
        customer,
        message_id,
        lambda edit, job: verdicts.fail(edit, job, reason, delay),
    )


def _decide(message: Message, asked: str | None, services: Services) -> CheckedProposal:
    if not message.text:
        return CheckedProposal(reason="The message is empty.", steps=[])
    message = message.replace(text=new_lines(message.text))
    answers = doubts.answers_in(message, asked, services)
    nearby = _nearby(message, services)
    given = ToJudge(
        message=message.text,
        nearby=tuple(Nearby(hit.slot, hit.value or hit.text, hit.text) for hit in nearby),
        asked=None if answers else asked,
        slots=services.pack.slots,
        precedents=learning.precedents(services, services.store.index.embed_query(message.text)),
    )
    checked = check(propose(services.interpreter, given), message.text, nearby)
    if answers:
        return CheckedProposal(
            reason="The customer settled a doubt.", steps=checked.steps, answers=answers
        )
    return checked


def _nearby(message: Message, services: Services) -> list[Hit]:
    query = Query(
        text=message.text,
        vector=services.store.index.embed_query(message.text),
        at=message.at,
        k=MOST_NEARBY,
        layers=["profile"],
    )
    return services.store.search(message.customer, query)
