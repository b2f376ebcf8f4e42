"""Carries out what a customer asked of the memory, and words the answer."""

import logging

from langchain_core.messages import AnyMessage, HumanMessage

from najimi.errors import ChangedError, NajimiError
from najimi.nodes import Services
from najimi.nodes.privacy import targets
from najimi.nodes.privacy.words import SLOTS_IN_JAPANESE, WORDS
from najimi.nodes.recall.preferences import reply_language
from najimi.nodes.state import Forgetting, State, removals, sent_at
from najimi.stores.case_records import Case
from najimi.stores.desk import audit
from najimi.stores.forgetting import purge, similar
from najimi.stores.forgetting.plan import Plan, Seal
from najimi.stores.forgetting.purge_scope import Held, Scope
from najimi.stores.forgetting.purged_words import REMOVED
from najimi.stores.forgetting.thread_cuts import ThreadCut
from najimi.stores.handling import Verbatim
from najimi.stores.layers import short_term, validity
from najimi.stores.queues import verdicts
from najimi.stores.records import Episode, Fact, Message, now
from najimi.text.language import Language
from najimi.text.length import clip

log = logging.getLogger(__name__)

MOST_LISTED = 50
MOST_SIMILAR = 5


def carry_out(state: State, services: Services) -> State:
    request, language = str(state["request"]), reply_language(state)
    if request == "show":
        return _say(_listing(state, services, language))
    if request in ("off_record", "keep"):
        return _say(WORDS[request][language])
    if not services.settings.purge_on_request:
        return _say(WORDS["not_allowed"][language])
    try:
        return _forget(state, services, language)
    except NajimiError as error:
        log.error("A customer's request to forget failed: %s", error)
        return _say(WORDS["failed"][language])


def _forget(state: State, services: Services, language: Language) -> State:
    if (scope := _scope(state, services)) is None:
        return _say(WORDS["not_found"][language])
    plan = purge.plan_for(services.store, state["customer"], scope)
    memories, agreed = _memories(plan, language), state["to_forget"]
    if state["request"] == "erase" and agreed:
        seal = agreed.get("plan")
    elif scope.everything or len(memories) > 1 or _commitments(plan, language):
        return _ask(state, plan, language)
    else:
        seal = plan.seal
    try:
        update = _purge(state, services, plan, seal, memories) if seal else None
    except ChangedError:
        update = None
    if update is None:
        plan = purge.plan_for(services.store, state["customer"], scope)
        return _ask(state, plan, language, WORDS["changed"][language])
    if scope.everything:
        return update | _say(WORDS["erase"][language])
    return update | _done(state, services, plan, language)


def _done(state: State, services: Services, plan: Plan, language: Language) -> State:
    """What keeps the same words is named, or the customer would take it for erased."""
    words, told = plan.traces.words, [WORDS["forgotten"][language]]
    hits = [hit for hit in similar.find(plan.held, plan.traces, ()) if hit.layer != "note"]
    theirs = [line for hit in hits if not hit.by_support for line in hit.text.splitlines()]
    if staying := list(dict.fromkeys(clip(line, 200) for line in theirs if words.alike_in(line))):
        told += [WORDS["similar_stays"][language], *_as_a_list(staying, language, MOST_SIMILAR)]
    # A customer cannot ask for a reply of ours by name, so these are offered now.
    if replies := tuple(hit.id for hit in hits if hit.by_support and words.alike_in(hit.text)):
        offer = purge.plan_for(services.store, state["customer"], Scope(ids=replies))
        return _ask(state, offer, language, *told, heading="replies_stay")
    return _say("\n".join(told))


def _ask(
    state: State, plan: Plan, language: Language, *opening: str, heading: str = "would_go"
) -> State:
    question = [WORDS["forget_all"][language]]
    if not plan.scope.everything:
        listed = _as_a_list(_memories(plan, language), language)
        question = [WORDS[heading][language], *listed, WORDS["forget_these"][language]]
    pending = Forgetting(ids=list(plan.scope.ids), plan=plan.seal, at=sent_at(state).isoformat())
    return _say("\n".join([*opening, *question])) | {"forgetting": pending}


def _say(text: str) -> State:
    return {"handling": Verbatim(statement=text)}


def _scope(state: State, services: Services) -> Scope | None:
    agreed = state["to_forget"] if state["request"] == "erase" else None
    if state["request"] == "forget_all" or (agreed and not agreed["ids"]):
        return Scope()
    with services.store.ledger.read(state["customer"]) as reader:
        held = Held.read(reader)
    if agreed:
        ids = list({it.id for it in held.records}.intersection(agreed["ids"]))
    elif state["request"] == "forget":
        ids = targets.find(state, services)
    else:
        previous = [turn[0].id for turn in short_term.turns(state["messages"])][-2:-1]
        ids = [it.id for it in held.messages if it.source_id in previous]
    return Scope(ids=tuple(ids)) if ids else None


def _memories(plan: Plan, language: Language) -> list[str]:
    """What the customer would call the things that go. The rest are only traces of these."""
    traces, scope = plan.traces, plan.scope
    facts = [it for it in traces.facts if not (it.derived or it.void)]
    cases = [case for case, left in traces.cases if left is None]
    told = {key for it in (*facts, *cases) for key in it.source_ids}
    named = [it for it in (*traces.messages, *traces.episodes) if it.id in scope.ids]
    others = [it for it in named if told.isdisjoint(it.source_ids)]
    lines = [_describe(it, language) for it in facts]
    lines += [clip(it.text, 200) for it in (*cases, *others)]
    return list(dict.fromkeys([*lines, *_commitments(plan, language)]))


def _commitments(plan: Plan, language: Language) -> list[str]:
    """What the team still owes the customer, and would no longer know of."""
    waiting = [it for it, left in plan.actions if it.status == "needs_approval" and not left]
    lines = [("promise", promise.text) for promise in plan.traces.open_promises]
    lines += [("waiting", action.description) for action in waiting]
    return [WORDS[kind][language].format(text=clip(text, 200)) for kind, text in lines]


def _as_a_list(lines: list[str], language: Language, most: int = MOST_LISTED) -> list[str]:
    more = WORDS["more"][language].format(count=len(lines) - most)
    return [f"- {it}" for it in (*lines[:most], *[more] * (len(lines) > most))]


def _purge(state: State, services: Services, plan: Plan, seal: Seal, memories: list[str]) -> State:
    """Purge, and return the update that takes the same things out of this run's state."""
    with audit.acting_as(audit.CUSTOMER):
        services.purge(state["customer"], plan.scope, seal)
    *earlier, request = state["messages"]
    thread = {} if plan.scope.everything else {**state, "messages": earlier}
    left = ThreadCut.of(thread, plan.traces).apply(thread) or {}
    turns = short_term.turns(left.get("messages", []))
    kept = [it for turn in turns if not _lists_any(turn, memories) for it in turn]
    gone = [message for message in earlier if message not in kept]
    # The request itself may repeat what was to be forgotten.
    blank = HumanMessage(REMOVED, id=request.id, additional_kwargs=request.additional_kwargs)
    return {
        "messages": [*removals(gone), blank],
        "summary": left.get("summary", []),
        "task": left.get("task"),
        "parked": left.get("parked", []),
        "session": left.get("session", {}),
        "recalled": [],
        "cases": [],
    }


def _lists_any(turn: list[AnyMessage], memories: list[str]) -> bool:
    """An answer about the memory is private, so no link in the ledger leads a purge to it."""
    listed = f"{turn[-1].text}\n"
    return short_term.is_private(turn[0]) and any(f" {it}\n" in listed for it in memories)


def _listing(state: State, services: Services, language: Language) -> str:
    with services.store.ledger.read(state["customer"]) as reader:
        facts = [fact for fact in reader.find(Fact) if not (fact.void or fact.fused)]
        cases = reader.find(Case)
        unjudged = verdicts.unjudged(reader, role="user")
        episodes, messages = reader.count(Episode), reader.count(Message)
    at = sent_at(state)
    heard = max(map(validity.last_heard, facts), default=at)
    current = validity.current(facts, validity.present(heard, at, now()), at)
    true = {fact.id for fact in current}

    def marked(mark: str, text: str) -> str:
        return WORDS[mark][language].format(text=text)

    lines = [_describe(fact, language) for fact in sorted(current, key=lambda it: -it.importance)]
    lines += [marked(f"{case.status}_case", clip(case.text, 200)) for case in reversed(cases)]
    lines += [marked("promise", clip(it.text, 200)) for case in cases for it in case.open_promises]
    lines += [marked("unsettled", clip(message.text, 200)) for message in unjudged]
    lines += [
        marked(
            "unsettled" if fact.doubt or fact.valid_from > at else "former",
            _describe(fact, language),
        )
        for fact in facts
        if fact.id not in true
    ]
    also = WORDS["also"][language].format(
        episodes=episodes, messages=messages, days=services.settings.transcript_days
    )
    opening = WORDS["facts" if lines else "no_facts"][language]
    return "\n".join([opening, *_as_a_list(lines, language), *[also][: episodes + messages]])


def _describe(fact: Fact, language: Language) -> str:
    if fact.slot is None:
        return clip(fact.text, 200)
    label = SLOTS_IN_JAPANESE.get(fact.slot) if language == "ja" else None
    return f"{label or fact.slot.replace('_', ' ')}: {clip(fact.value, 200)}"
