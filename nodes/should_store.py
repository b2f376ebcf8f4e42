"""Ask the judge what a message and its reply should change, and keep only what they support."""

import logging
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from najimi.concurrency import in_thread
from najimi.errors import NajimiError, OutageError, StoreError
from najimi.nodes import Services, learning
from najimi.nodes.judge import doubts, policy
from najimi.nodes.judge.case_checks import check_notes
from najimi.nodes.judge.checks import CheckedProposal, check
from najimi.nodes.judge.exchange import Exchange, facts_near
from najimi.nodes.judge.proposal import Nearby, ToJudge
from najimi.nodes.judge.question import propose
from najimi.nodes.privacy import late_wishes
from najimi.nodes.state import State
from najimi.packs.hours import MONDAY_TO_FRIDAY
from najimi.stores.queues import verdicts
from najimi.stores.records import Hit, Verdict
from najimi.text.mail import new_lines

log = logging.getLogger(__name__)


async def should_store(state: State, services: Services) -> State:
    """Gives a proposal to act on, or else the verdict: failed, or reached on an earlier try."""
    if state.get("proposal"):  # It was made for the whole conversation.
        return State()
    customer, message_id = state["customer"], state["message_id"]
    job = await in_thread(_find, services, customer, message_id)
    found = State(has_episode=bool(job and job.episode))
    if job is None or not job.open:
        return found | State(verdict=job.verdict if job else verdicts.purged(message_id))
    try:
        if job.unread:
            await late_wishes.honour(services, customer)
            return await should_store(state, services)  # The message may be gone now.
        proposal = await _decide(job, services)
    except NajimiError as error:
        log.warning("The judge failed, and will try again: %s", error)
        failed = await in_thread(record_failure, services, customer, message_id, error)
        return found | State(verdict=failed)
    # Judged again, it adds only what it missed. An operator may have undone the rest since.
    if job.verdict.case_changes:
        proposal.case_notes = []
    if job.verdict.changes:
        proposal.steps = [it for it in proposal.steps if it.action in ("update", "delete")]
    return found | State(proposal=proposal)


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


def _find(services: Services, customer: str, message_id: str) -> verdicts.Job | None:
    with services.store.ledger.read(customer) as reader:
        return verdicts.find(reader, message_id)


class _Question(NamedTuple):
    given: ToJudge
    exchange: Exchange
    nearby: list[Hit]
    answers: dict[str, bool]


async def _decide(job: verdicts.Job, services: Services) -> CheckedProposal:
    if job.message.role == "user" and job.message.text:
        # Into the index's cache, so that no thread of the ledger's waits for it below.
        embed = partial(services.store.index.embed_query, new_lines(job.message.text))
        await services.store.embedder.wait_for(embed)
    if isinstance(question := await in_thread(_question_or_why_not, job, services), str):
        return CheckedProposal(reason=question, steps=[])
    given, exchange, nearby, answers = question
    proposal = await propose(services.interpreter, given)
    notes = check_notes(proposal.case_notes, given, exchange)
    theirs = exchange.judged if given.message else None
    checked = check(proposal, theirs, nearby, notes, given.before)
    settled = {"reason": "The customer settled a doubt.", "answers": answers}
    return checked.model_copy(update=settled) if answers else checked


def _question_or_why_not(job: verdicts.Job, services: Services) -> _Question | str:
    message, asked = job.message, job.asked
    if not message.text:
        return "The message is empty."
    exchange = Exchange.around(services.store, message)
    message, support = exchange.judged, exchange.support
    given = ToJudge(
        message="",
        support=support.text if support else None,
        cases=exchange.cases(services.store),
        sent=message.local_time,
        hours=services.pack.hours or MONDAY_TO_FRIDAY,
    )
    answers: dict[str, bool] = {}
    if message.role == "user":
        vector = services.store.index.embed_query(message.text)
        answers = doubts.answers_in(message, asked, services)
        given = replace(given, precedents=learning.precedents(services, vector))
    if not (answers or given.precedents):
        given = replace(given, read_as_empty=job.verdict.reason == policy.READ_AS_EMPTY)
        # In the middle of a case, even "no luck" matters, and so does the reply to a yes.
        if not any(it.here for it in given.cases):
            if given.read_as_empty:
                return policy.READ_AS_EMPTY
            if policy.passes_over(services, message, answers=asked is not None):
                return policy.PASSED_OVER
    if message.role != "user":
        earlier = exchange.customer.text if exchange.customer else None
        return _Question(replace(given, earlier=earlier), exchange, [], answers)
    nearby = facts_near(services.store, message, vector, exchange.stamp)
    given = replace(
        given,
        message=message.text,
        nearby=tuple(map(Nearby.of, nearby)),
        asked=None if answers else asked,
        before=exchange.before(services.store),
        slots=services.pack.slots,
    )
    return _Question(given, exchange, nearby, answers)
