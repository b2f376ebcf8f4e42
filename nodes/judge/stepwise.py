"""The judge as a chain of small questions, for local models that cannot fill in a Proposal."""

import re
from collections.abc import Iterator, Sequence

from najimi.nodes.judge.clauses import clauses, pieces, trim
from najimi.nodes.judge.facts import Fact, read_facts
from najimi.nodes.judge.kinds import Kind, kind_of
from najimi.nodes.judge.question import Scorer
from najimi.nodes.judge.relations import relation_of
from najimi.nodes.proposal import Case, Nearby, Operation, Proposal
from najimi.stores.slots import find_slot
from najimi.stores.text import clip, count_tokens, fold, sentences

LONGEST_BARE_ANSWER = 24  # tokens
MOST_COMPARISONS = 3
# Clauses of these kinds are left out of a quote. Others may hold its date or its subject.
AROUND_A_FACT = ("question", "task", "greeting", "exception")
FREE_FACT_IMPORTANCE = 0.75


def propose(model: Scorer, case: Case) -> Proposal:
    operations: list[Operation] = []
    kinds: list[Kind] = []
    for position, sentence in enumerate(pieces(case.message)):
        asked = _question_answered(case, sentence) if position == 0 else None
        kinds.append(kind_of(model, sentence, asked))
        if kinds[-1].kept:
            operations += _operations(model, sentence, asked, kinds[-1], case.nearby)
    deciding = [kind for kind in kinds if kind.kept] or kinds
    found = ", ".join(dict.fromkeys(kind.description for kind in deciding)) or "no words"
    return Proposal(reason=f"The message holds {found}.", operations=operations)


def _question_answered(case: Case, sentence: str) -> str | None:
    """A long sentence speaks for itself, and is judged faster without the question."""
    if not case.asked or count_tokens(sentence) > LONGEST_BARE_ANSWER:
        return None
    return clip(sentences(case.asked)[-1], 120)


def _operations(
    model: Scorer, sentence: str, asked: str | None, kind: Kind, nearby: Sequence[Nearby]
) -> Iterator[Operation]:
    reading = read_facts(model, sentence, asked, kind)
    for fact in reading.facts:
        slot = find_slot(fact.slot) if fact.slot else None
        operation = Operation(
            quote=_quote(model, sentence, fact, reading.facts),
            action="insert",
            slot=fact.slot,
            many=slot.many if slot else False,
            value=fact.value,
            # Passing the first question is itself evidence, so its odds count by half.
            confidence=round(min((1 + kind.worth) / 2, reading.certainty), 2),
            importance=slot.importance if slot else FREE_FACT_IMPORTANCE,
        )
        yield _against_memories(model, operation, fact, nearby)


def _quote(model: Scorer, sentence: str, fact: Fact, facts: Sequence[Fact]) -> str:
    """The clause with the value, grown until it meets another fact or a request."""
    parts = clauses(sentence)
    home = next((index for index, part in enumerate(parts) if fact.value in part), None)
    if home is None:
        return sentence

    def belongs(part: str) -> bool:
        if any(other.value in part for other in facts if other != fact):
            return False
        return kind_of(model, trim(part)).label not in AROUND_A_FACT

    start, end = home, home + 1
    while start > 0 and belongs(parts[start - 1]):
        start -= 1
    while end < len(parts) and belongs(parts[end]):
        end += 1
    return trim("".join(parts[start:end]))


def _against_memories(
    model: Scorer, operation: Operation, fact: Fact, nearby: Sequence[Nearby]
) -> Operation:
    for target, memory in _candidates(fact, nearby):
        relation = relation_of(model, operation.quote, memory.text)
        if fact.ended and relation in ("ended", "changed"):
            action = "delete"
        elif relation == "same" and _digits(fact.value) == _digits(memory.value):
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


def _candidates(fact: Fact, nearby: Sequence[Nearby]) -> list[tuple[int, Nearby]]:
    if fact.slot == "reply_style":
        return []
    related = [pair for pair in enumerate(nearby) if fact.ended or pair[1].slot == fact.slot]
    return related[:MOST_COMPARISONS]


def _digits(value: str) -> str:
    """A small model overlooks one changed digit, so code compares them."""
    return re.sub(r"\D", "", fold(value))
