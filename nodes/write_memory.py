"""Apply the judge's checked steps to the profile, and embed what was kept."""

from najimi.nodes.desk import Desk
from najimi.nodes.judge import doubts
from najimi.nodes.judge.checks import Decision, Step
from najimi.nodes.should_store import verdict_update
from najimi.nodes.state import Json, State
from najimi.stores.db.ledger import Edit
from najimi.stores.layers import profile
from najimi.stores.queues import verdicts
from najimi.stores.records import Change, Fact, Message, Source, Verdict
from najimi.text import dates


def write_memory(state: State, desk: Desk) -> Json:
    decision = Decision.model_validate(state["proposal"])

    def write(edit: Edit, job: verdicts.Job) -> Verdict:
        changes = doubts.settle(edit, decision.answers, job.message)
        for step in decision.steps:
            fact = _stated(step, job.message, decision.reason)
            for slot in (slot for slot in desk.pack.slots if slot.name == fact.slot):
                fact = fact.replace(many=slot.many, importance=slot.importance)
            unsure = step.confidence < desk.settings.confirm_below
            changes.append((unsure and doubts.hold(edit, step, fact)) or _apply(edit, step, fact))
        return verdicts.conclude(edit, job, decision.reason, changes)

    verdict = verdicts.attempt(desk.store.ledger, state["customer"], state["message_id"], write)
    desk.store.index.catch_up()
    return verdict_update(verdict)


def _apply(edit: Edit, step: Step, fact: Fact) -> Change:
    source = fact.sources[0]
    target = edit.first(Fact, id=step.target_id) if step.target_id else None
    action = step.action
    if target is None:
        if action == "delete":
            fact = fact.replace(slot=None, value=step.quote)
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


def _stated(step: Step, message: Message, reason: str) -> Fact:
    said_at = message.local_time
    source = Source(
        id=message.source_id,
        quote=step.quote,
        at=said_at,
        effective_at=dates.starts(step.quote, said_at) or said_at,
        confidence=min(step.confidence, 0.99),
        origin="judge",
        thread=message.thread,
        reason=reason,
    )
    return profile.new_fact(
        message.customer,
        source,
        slot=step.slot,
        value=step.value,
        many=step.many,
        importance=step.importance,
        event_day=dates.event_day(step.quote, said_at),
        expires_at=dates.ends(step.quote, said_at),
    )
