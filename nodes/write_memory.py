"""Apply the judge's checked steps to the profile and the cases, and embed what was kept."""

from datetime import date, datetime, time, timedelta

from najimi.concurrency import in_thread
from najimi.nodes import Services
from najimi.nodes.judge import doubts
from najimi.nodes.judge.case_writing import write_notes
from najimi.nodes.judge.checks import CheckedOperation
from najimi.nodes.state import State
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit
from najimi.stores.layers import profile, solved_threads
from najimi.stores.queues import verdicts
from najimi.stores.records import Change, Fact, Message, Source, Verdict
from najimi.text import dates
from najimi.text.terms import terms

MOST_JUDGED_AGAIN = 20


async def write_memory(state: State, services: Services) -> State:
    proposal = state["proposal"]
    assert proposal

    def write(edit: Edit, job: verdicts.Job) -> Verdict:
        changes = doubts.settle(edit, proposal.answers, job.message)
        for step in proposal.steps:
            fact = _linked(edit, _stated(step, job.message, proposal.reason))
            for slot in (slot for slot in services.pack.slots if slot.name == fact.slot):
                fact = fact.replace(many=slot.many, importance=slot.importance)
            unsure = step.confidence < services.settings.confirm_below
            changes.append((unsure and doubts.hold(edit, step, fact)) or _apply(edit, step, fact))
        noted = write_notes(edit, proposal.case_notes)
        if job.attempts:
            _judge_again_what_came_after(edit, job.message, changes, in_a_case=bool(noted))
        verdict = verdicts.conclude(edit, job, proposal.reason, changes, noted)
        solved_threads.after_verdict(edit, job)
        return verdict

    store, key = services.store, (state["customer"], state["message_id"])
    verdict = await in_thread(verdicts.attempt, store.ledger, *key, write)
    await store.embedder.wait_for(store.index.catch_up)
    return State(verdict=verdict)


def _linked(edit: Edit, fact: Fact) -> Fact:
    """A statement that draws on another fact also draws on whatever that one did."""
    (source,) = fact.sources
    links = [*source.drawn_from]
    for key in source.drawn_from:
        if lender := edit.first(Fact, id=key):
            links += (link for it in lender.sources for link in it.drawn_from)
        elif edit.first(Message, source_id=key) is None:
            return fact.in_own_words()  # It was private, or was purged while the judge worked.
    return fact.replace(sources=(source.replace(drawn_from=tuple(dict.fromkeys(links))),))


def _judge_again_what_came_after(
    edit: Edit, message: Message, changes: list[Change], *, in_a_case: bool
) -> None:
    """While this verdict was failing, "I sold it" had nothing to end, and "it works" no case."""
    words = {term for it in changes if it.action != "repeat" for term in terms(it.value)}

    def may_bear_on_it(it: Message) -> bool:
        names_it = it.role == "user" and not words.isdisjoint(terms(it.text))
        is_later = (it.at, it.learned_at) > (message.at, message.learned_at)
        return is_later and (names_it or (in_a_case and it.thread == message.thread))

    later = edit.find(Message, tables.messages.c.at >= message.at)
    verdicts.reopen(edit, list(filter(may_bear_on_it, later))[:MOST_JUDGED_AGAIN])


def _apply(edit: Edit, step: CheckedOperation, fact: Fact) -> Change:
    source = fact.sources[0]
    target = edit.first(Fact, id=step.target_id) if step.target_id else None
    action = step.action
    if target is None:
        if action == "delete":
            fact = fact.replace(slot=None, value=fact.text)
        held = profile.state(edit, fact)
        action = "insert" if held.id == fact.id else "repeat"
    elif action == "delete":
        held = profile.end(edit, target, source)
    elif action == "repeat" and fact.expires_at in (None, target.expires_at):
        wording = {"text": fact.text, "value": fact.value} if step.adds_detail else {}
        held = profile.add_source(edit, target, source, **wording)
    else:
        held, action = profile.supersede(edit, target, fact), "update"
    return Change.of(action, held, step.quote)


def _stated(step: CheckedOperation, message: Message, reason: str) -> Fact:
    said_at = message.local_time
    since = step.since if step.since != said_at.date() else None
    source = Source(
        id=message.source_id,
        quote=step.quote,
        statement=step.statement or None,
        drawn_from=step.drawn_from,
        at=said_at,
        effective_at=_midnight(since, said_at) if since else said_at,
        confidence=min(step.confidence, 0.99),
        origin="judge",
        thread=message.thread,
        reason=reason,
    )
    return profile.new_fact(
        message.customer,
        source,
        slot=step.slot,
        about=step.about,
        value=step.value,
        many=step.many,
        importance=step.importance,
        event_day=step.since or dates.event_day(step.quote, said_at),
        expires_at=_midnight(step.until + timedelta(days=1), said_at) if step.until else None,
    )


def _midnight(day: date, said_at: datetime) -> datetime:
    return datetime.combine(day, time(), said_at.tzinfo)
