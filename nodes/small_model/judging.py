"""The judge as a chain of small questions, for local models that cannot fill in a Proposal."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from najimi.nodes.judge.proposal import CaseNote, Nearby, Operation, Proposal, ToJudge
from najimi.nodes.small_model import deadlines, periods
from najimi.nodes.small_model.asking import FewShot, SmallModel, as_shown
from najimi.nodes.small_model.case_notes import case_notes
from najimi.nodes.small_model.clauses import clauses, pieces
from najimi.nodes.small_model.facts import SLOT_OF, Claim, in_a_packs_slot, read_facts
from najimi.nodes.small_model.junk import (
    IN_PASSING,
    is_only_a_remark,
    may_hold_a_fact,
    without_junk,
)
from najimi.nodes.small_model.kinds import Kind, kind_of
from najimi.nodes.small_model.relations import relation_of
from najimi.stores.layers import subjects
from najimi.stores.layers.slots import find_slot
from najimi.text.folding import fold
from najimi.text.length import clip, count_tokens
from najimi.text.sentences import is_negative, question_in, sentences, trim
from najimi.text.terms import terms

SUBJECT = FewShot.load("subject")

LINKED_FROM = 0.7
LONGEST_BARE_ANSWER, LONGEST_ANSWER = 6, 24  # tokens
CLEAR_FROM = 0.7
EXTRA_FROM = 0.03
OWN_CLAUSE_FROM = 0.15
FACT_CLAUSE_FROM = 0.85
MOST_FACT_CLAUSES = 2
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|i|we)\b|私|(?:ので|ですが|ますが|まして)$")
"""Only clauses that match are read by themselves, to save time."""
CONTACT_DETAILS = ("home", "phone", "email")
_QUALIFIERS = re.compile(r"^(?:(?:new|current|full|postal|mailing|delivery) |新しい|今の)+")
MOST_COMPARISONS = 3
# Clauses of these kinds are left out of a quote. Others may hold its date or its subject.
AROUND_A_FACT = ("question", "task", "greeting", "exception")
FREE_FACT_IMPORTANCE = 0.75

Read = Callable[[str, str | None], Kind]


def propose(model: SmallModel, given: ToJudge) -> Proposal:
    operations: list[Operation] = []
    kinds: list[tuple[str, Kind]] = []
    read = cache(partial(kind_of, model))
    # A yes at a gate says nothing of the customer, nor of how things went.
    parts = [] if given.read_as_empty else pieces(given.message)
    for position, sentence in enumerate(parts):
        asked = _question_answered(read, given, sentence) if position == 0 else None
        kinds.append((sentence, kind := read(sentence, asked)))
        subject = _other_subject(model, sentence, kind)
        # A small model cannot weigh a precedent, so for a lone sentence the nearest one decides.
        ruled = given.precedents[0][1] if given.precedents and len(parts) == 1 else None
        if ruled is False or (ruled and subject is None and not may_hold_a_fact(kind)):
            kept = [Operation(quote=sentence, action="insert", importance=FREE_FACT_IMPORTANCE)]
            return Proposal(
                reason="An operator ruled on a message like it.", operations=kept[:ruled]
            )
        if subject is not None:
            about = subject or _last_subject(operations)
            operations += _about_another(model, sentence, about, kind, given)
        elif kind.kept and kind.lasting < CLEAR_FROM and (told := _fact_clauses(read, sentence)):
            for clause in told:
                operations += _operations(model, read, clause, None, given)
        elif may_hold_a_fact(kind) and not asks_about_a_thing(sentence, kind.label):
            operations += _operations(model, read, sentence, asked, given)
    operations = [_dated(operation, given) for operation in _each_once(operations)]
    notes = case_notes(model, given, kinds)
    for note in notes:
        note.subject = next((it.value for it in operations if it.slot == "devices"), None)
        if note.kind == "promise":
            note.due = deadlines.due(note.quote, given.sent, given.hours)
    reason = _reason([kind for _, kind in kinds], operations, notes)
    return Proposal(reason=reason, operations=operations, case_notes=notes)


def asks_about_a_thing(sentence: str, label: str) -> bool:
    """To ask whether the monthly plan has a fee is not to have that plan."""
    is_only_a_question = question_in(sentence) is not None and len(clauses(sentence)) <= 1
    return label in IN_PASSING and is_only_a_question and not _FIRST_PERSON.search(sentence)


def _dated(operation: Operation, given: ToJudge) -> Operation:
    until = periods.last_day(operation.quote, given.sent)
    if until is None and operation.slot is None and operation.action == "insert":
        until = periods.last_day_of_a_plan(operation.quote, given.sent)
    since = periods.first_day(operation.quote, given.sent)
    return operation.model_copy(update={"since": since, "until": until})


def _each_once(operations: Sequence[Operation]) -> list[Operation]:
    """Drops a new fact with no slot if another operation has the same quote."""
    taken = {it.quote for it in operations if it.slot}
    kept = []
    for it in operations:
        if it.slot or it.action != "insert" or it.quote not in taken:
            kept.append(it)
            taken.add(it.quote)
    return kept


def _fact_clauses(read: Read, sentence: str) -> list[str]:
    """The clauses that tell a fact inside a request or a complaint: "..., because I'm blind"."""
    parts = [trim(it) for it in clauses(sentence)]
    if len(parts) <= 1:
        return []
    own = [clause for clause in parts if _FIRST_PERSON.search(clause)][:MOST_FACT_CLAUSES]
    kinds = {clause: read(clause, None) for clause in own}
    return [it for it in own if kinds[it].lasting * kinds[it].worth >= FACT_CLAUSE_FROM]


def _reason(
    kinds: Sequence[Kind], operations: Sequence[Operation], notes: Sequence[CaseNote]
) -> str:
    found = ["news of a case"] if notes else []
    if operations:
        found[:0] = [it.description for it in kinds if it.kept] or ["a lasting fact"]
    found = found or [it.description for it in kinds if not it.kept] or ["nothing to keep"]
    return f"The message holds {', '.join(dict.fromkeys(found))}."


def _other_subject(model: SmallModel, sentence: str, kind: Kind) -> str | None:
    """Whom or what the sentence is about: empty for a pronoun, and None for the customer."""
    if kind.roles["linked"] < LINKED_FROM or not (kind.kept or kind.label == "third_party"):
        return None
    named = subjects.bare(model.copy_span(SUBJECT.about(as_shown(sentence, None)), sentence))
    # To the ROLES head, "our address" looks like "our dog". But it names the customer's own slot.
    names_the_slot = find_slot(_QUALIFIERS.sub("", named)).name == SLOT_OF.get(kind.label)
    return None if names_the_slot and kind.label in CONTACT_DETAILS else named


def _last_subject(before: Sequence[Operation]) -> str | None:
    """ "She" is whoever the sentence before was about."""
    return next((operation.about for operation in reversed(before) if operation.about), None)


def _about_another(
    model: SmallModel, sentence: str, about: str | None, kind: Kind, given: ToJudge
) -> Iterator[Operation]:
    if about:
        operation = Operation(
            quote=sentence,
            action="insert",
            about=about,
            confidence=round((1 + kind.lasting) / 2, 2),
            importance=FREE_FACT_IMPORTANCE,
        )
        claim = Claim("ended" if kind.label == "ended" else "other", None, sentence)
        yield _against_memories(model, operation, claim, given.nearby)


def _question_answered(read: Read, given: ToJudge, sentence: str) -> str | None:
    """The question misleads the model about a sentence that speaks for itself."""
    length = count_tokens(sentence)
    if not given.asked or length > LONGEST_ANSWER:
        return None
    is_bare = length <= LONGEST_BARE_ANSWER and len(sentence.split()) <= 3
    if not is_bare and _is_clear(read(sentence, None)):
        return None
    return clip(sentences(given.asked)[-1], 120)


def _is_clear(kind: Kind) -> bool:
    return max(kind.odds.values()) >= CLEAR_FROM or (kind.kept and kind.lasting >= CLEAR_FROM)


def _operations(
    model: SmallModel, read: Read, sentence: str, asked: str | None, given: ToJudge
) -> Iterator[Operation]:
    kind = read(sentence, asked)
    claims = read_facts(model, sentence, asked, kind)
    facts = _supported_facts(read, sentence, claims.facts)
    for claimed in facts:
        if (fact := without_junk(model, claimed, kind)) is None:
            continue
        fact = in_a_packs_slot(model, sentence, fact, given.slots)
        if is_only_a_remark(fact, kind, sentence, asked):
            continue
        slot = find_slot(fact.slot) if fact.slot else None
        operation = Operation(
            quote=_quote(read, sentence, fact, facts),
            action="insert",
            slot=fact.slot,
            many=slot.many if slot else False,
            # With no slot to say what it is, a few words of the quote would not stand alone.
            value=fact.value if slot else "",
            # Passing the first question is itself evidence, so its odds count by half.
            confidence=round(min((1 + kind.worth) / 2, claims.certainty), 2),
            importance=slot.importance if slot else FREE_FACT_IMPORTANCE,
        )
        yield _against_memories(model, operation, fact, given.nearby)


def _supported_facts(read: Read, sentence: str, facts: list[Claim]) -> list[Claim]:
    """Once the model lists facts it tends to go on, so each must show in its own clause."""
    if len(facts) == 1:
        return facts
    parts = [trim(part) for part in clauses(sentence)]
    kept: dict[Claim, str] = {}
    for fact in facts:
        # A reply style is the one value that is not copied from the sentence.
        homes = [part for part in parts if fact.value in part or fact.label == "length"]
        if clause := max(homes, key=lambda part: read(part, None).odds[fact.label], default=""):
            kind, is_extra = read(clause, None), clause in kept.values()
            least = EXTRA_FROM if is_extra else OWN_CLAUSE_FROM
            if kind.kept and (kind.odds[fact.label] >= least if fact.slot else not is_extra):
                kept[fact] = clause
    return [*kept] or facts[:1]


def _quote(read: Read, sentence: str, fact: Claim, facts: Sequence[Claim]) -> str:
    """The clause with the value, grown until it meets another fact or a request."""
    parts = clauses(sentence)
    home = next((index for index, part in enumerate(parts) if fact.value in part), None)
    if home is None:
        return sentence

    def belongs(part: str) -> bool:
        if any(other.value in part for other in facts if other.value != fact.value):
            return False
        return read(trim(part), None).label not in AROUND_A_FACT

    start, end = home, home + 1
    while start > 0 and belongs(parts[start - 1]):
        start -= 1
    while end < len(parts) and belongs(parts[end]):
        end += 1
    return trim("".join(parts[start:end]))


def _against_memories(
    model: SmallModel, operation: Operation, fact: Claim, nearby: Sequence[Nearby]
) -> Operation:
    for target, memory in _candidates(fact, operation.about, nearby):
        named = not set(terms(fact.value)).isdisjoint(terms(memory.text))
        relation = relation_of(model, operation.quote, memory.text, ends_it=fact.ended and named)
        # A small model overlooks a "not" among many words that are the same.
        is_opposite = is_negative(operation.quote) != is_negative(memory.text)
        if is_opposite and set(terms(operation.quote)) == set(terms(memory.text)):
            relation = "changed"
        if fact.ended and (relation == "ended" or (relation == "changed" and named)):
            action = "delete"
        elif relation == "same" and _may_be_the_same(fact, memory, named):
            action = "repeat"
        elif relation == "changed" and not fact.slot:
            action = "update"
        else:
            continue
        adds_detail = fold(memory.value) in fold(fact.value) != fold(memory.value)
        return operation.model_copy(
            update={"action": action, "target": target, "adds_detail": adds_detail}
        )
    return operation


def _candidates(
    fact: Claim, about: str | None, nearby: Sequence[Nearby]
) -> list[tuple[int, Nearby]]:
    def may_be_meant(memory: Nearby) -> bool:
        if about or memory.about:
            return subjects.may_be_one(about or fact.value, memory.about or "")
        return fact.ended or find_slot(memory.slot or "").name == (fact.slot or "")

    if fact.slot == "reply_style":
        return []
    return [pair for pair in enumerate(nearby) if may_be_meant(pair[1])][:MOST_COMPARISONS]


def _may_be_the_same(fact: Claim, memory: Nearby, named: bool) -> bool:
    """A small model takes one more device for the same one, so one language needs a shared word."""
    one_of_many = find_slot(fact.slot or "").many and fact.value.isascii() == memory.value.isascii()
    return (named or not one_of_many) and _digits(fact.value) == _digits(memory.value)


def _digits(value: str) -> str:
    """A small model overlooks one changed digit, so code compares them."""
    return re.sub(r"\D", "", fold(value))
