"""Carries out what a customer asked of the memory, and words the answer."""

import logging

from langchain_core.messages import AnyMessage, HumanMessage

from najimi.errors import NajimiError
from najimi.nodes import Services
from najimi.nodes.privacy import targets
from najimi.nodes.privacy.words import SLOTS_IN_JAPANESE, WORDS
from najimi.nodes.recall.preferences import reply_language
from najimi.nodes.state import Forgetting, State, removals, saying, sent_at
from najimi.stores.case_records import Case
from najimi.stores.desk import audit
from najimi.stores.forgetting.copies import without
from najimi.stores.forgetting.purge_scope import Held, Scope
from najimi.stores.forgetting.purged_words import REMOVED
from najimi.stores.forgetting.traces import Traces, trace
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
    if request == "forget_all":
        return _ask(state, Scope(), WORDS[request][language])
    try:
        with services.store.ledger.read(state["customer"]) as reader:
            held = Held.read(reader)
        if (scope := _scope(state, services, held)) is None:
            return _say(WORDS["not_found"][language])
        traces = trace(held, scope)
        memories = _memories(traces, scope, language)
        if request != "erase" and (len(memories) > 1 or traces.open_promises):
            listed = [WORDS["would_go"][language], *_as_a_list(memories, language)]
            return _ask(state, scope, "\n".join([*listed, WORDS["forget_these"][language]]))
        update = _purge(state, services, scope, traces, memories)
    except NajimiError as error:
        log.error("A customer's request to forget failed: %s", error)
        return _say(WORDS["failed"][language])
    return update | _say(WORDS["erase"][language] if scope.everything else _done(traces, language))


def _done(traces: Traces, language: Language) -> str:
    """What keeps the same words is named, or the customer would take it for erased."""
    hits = [it for it in traces.similar if it.layer != "note"]
    lines = [line for it in hits for line in it.text.splitlines() if traces.words.alike_in(line)]
    staying = list(dict.fromkeys(clip(it, 200) for it in lines))
    told = [WORDS["similar_stays"][language], *_as_a_list(staying, language, MOST_SIMILAR)]
    return "\n".join([WORDS["forgotten"][language], *(told if staying else ())])


def _ask(state: State, scope: Scope, question: str) -> State:
    pending = Forgetting(ids=list(scope.ids), at=sent_at(state).isoformat())
    return _say(question) | {"forgetting": pending}


def _say(text: str) -> State:
    return {"handling": saying(text)}


def _scope(state: State, services: Services, held: Held) -> Scope | None:
    if state["request"] == "erase" and not state["to_forget"]:
        return Scope()
    if state["request"] == "erase":
        ids = list({it.id for it in held.records}.intersection(state["to_forget"]))
    elif state["request"] == "forget":
        ids = targets.find(state, services)
    else:
        previous = [turn[0].id for turn in short_term.turns(state["messages"])][-2:-1]
        ids = [it.id for it in held.messages if it.source_id in previous]
    return Scope(ids=tuple(ids)) if ids else None


def _memories(traces: Traces, scope: Scope, language: Language) -> list[str]:
    """What the customer would call the things that go. The rest are only traces of these."""
    facts = [it for it in traces.facts if not (it.derived or it.void)]
    cases = [case for case, left in traces.cases if left is None]
    told = {key for it in (*facts, *cases) for key in it.source_ids}
    named = [it for it in (*traces.messages, *traces.episodes) if it.id in scope.ids]
    others = [it for it in named if told.isdisjoint(it.source_ids)]
    lines = [_describe(it, language) for it in facts]
    lines += [clip(it.text, 200) for it in (*cases, *others)]
    promise = WORDS["promise"][language]
    lines += [promise.format(text=clip(it.text, 200)) for it in traces.open_promises]
    return list(dict.fromkeys(lines))


def _as_a_list(lines: list[str], language: Language, most: int = MOST_LISTED) -> list[str]:
    more = WORDS["more"][language].format(count=len(lines) - most)
    return [f"- {it}" for it in (*lines[:most], *[more] * (len(lines) > most))]


def _purge(
    state: State, services: Services, scope: Scope, traces: Traces, memories: list[str]
) -> State:
    """Purge, and return the update that takes the same things out of this run's state."""
    with audit.acting_as(audit.CUSTOMER):
        services.purge(state["customer"], scope)
    *earlier, request = state["messages"]
    thread = {} if scope.everything else {**state, "messages": earlier}
    left = without(thread, traces)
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
