"""Ask the judge what a message and its reply should change, and keep only what they support."""

import logging
from dataclasses import replace

from najimi.errors import NajimiError, OutageError, StoreError
from najimi.nodes import Services, learning
from najimi.nodes.judge import doubts, policy
from najimi.nodes.judge.case_checks import check_notes
from najimi.nodes.judge.checks import CheckedProposal, check
from najimi.nodes.judge.exchange import Exchange
from najimi.nodes.judge.proposal import Nearby, ToJudge
from najimi.nodes.judge.question import propose
from najimi.nodes.state import State
from najimi.stores.queues import verdicts
from najimi.stores.records import Hit, Message, Verdict
from najimi.stores.search.ranking import Query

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
        proposal = _decide(job.message, job.asked, services)
    except NajimiError as error:
        log.warning("The judge failed, and will try again: %s", error)
        return State(verdict=record_failure(services, customer, message_id, error))
    # Judged again, it adds only what it missed. An operator may have undone the rest since.
    if job.verdict.case_changes:
        proposal.case_notes = []
    if job.verdict.changes:
        proposal.steps = [it for it in proposal.steps if it.action in ("update", "delete")]
    return State(proposal=proposal)


def record_failure(services: Services, customer: str, message_id: str, error: Exception) -> Verdict:
    # Other errors' messages may quote the customer, and reasons are logged.
    reason = str(error) if isinstance(error, NajimiError) else type(error).__name__
    delay, outage = services.settings.judge_retry_delay, isinstance(error, OutageError | StoreError)
    return verdicts.attempt(
        services.store.ledger,
        customer,
        message_id,
        lambda edit, job: verdicts.fail(edit, job, reason, delay, outage=outage),
    )


def _decide(message: Message, asked: str | None, services: Services) -> CheckedProposal:
    if not message.text:
        return CheckedProposal(reason="The message is empty.", steps=[])
    exchange = Exchange.around(services.store, message)
    message, support = exchange.judged, exchange.support
    given = ToJudge(
        message="",
        support=support.text if support else None,
        cases=exchange.cases(services.store),
    )
    nearby: list[Hit] = []
    answers: dict[str, bool] = {}
    if message.role == "user":
        answers, nearby = doubts.answers_in(message, asked, services), _nearby(message, services)
        vector = services.store.index.embed_query(message.text)
        given = replace(
            given,
            message=message.text,
            nearby=tuple(Nearby(it.slot, it.value or it.text, it.text, it.about) for it in nearby),
            asked=None if answers else asked,
            slots=services.pack.slots,
            precedents=learning.precedents(services, vector),
        )
    elif exchange.customer:
        given = replace(given, earlier=exchange.customer.text)
    # In the middle of a case, even "no luck" matters.
    must_judge = answers or given.precedents or any(it.here for it in given.cases)
    if not must_judge and policy.passes_over(services, message, answers=asked is not None):
        return CheckedProposal(reason=policy.PASSED_OVER, steps=[])
    proposal = propose(services.interpreter, given)
    notes = check_notes(proposal.case_notes, given, exchange)
    checked = check(proposal, given.message, nearby, notes)
    settled = {"reason": "The customer settled a doubt.", "answers": answers}
    return checked.model_copy(update=settled) if answers else checked


def _nearby(message: Message, services: Services) -> list[Hit]:
    query = Query(
        text=message.text,
        vector=services.store.index.embed_query(message.text),
        at=message.at,
        k=MOST_NEARBY,
        layers=["profile"],
        # A message that is judged again must not be taken for a repeat of itself.
        accept=lambda fact: fact.source_ids != [message.source_id],
    )
    return services.store.search(message.customer, query)
