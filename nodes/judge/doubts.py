"""A doubtful change to an important fact is held, put to the customer, and then settled."""

from collections.abc import Iterable, Mapping, Sequence

from najimi.nodes import Services
from najimi.nodes.judge.checks import CheckedOperation
from najimi.nodes.judge.consent import consent
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit, value_key
from najimi.stores.layers import profile
from najimi.stores.records import ANSWERED, Change, Doubt, Fact, Message, Source
from najimi.text.language import Language
from najimi.text.length import clip
from najimi.text.sentences import question_in

IMPORTANT_FROM = 0.9

REPLACE = {
    "en": 'Just to check: should I change "{old}" to "{new}" in your details?',
    "ja": "確認ですが、ご登録の「{old}」を「{new}」に変更してよろしいですか？",
}
END = {
    "en": 'Just to check: should I take "{old}" out of your details?',
    "ja": "確認ですが、「{old}」をご登録内容から外してよろしいですか？",
}


def hold(edit: Edit, step: CheckedOperation, fact: Fact) -> Change | None:
    """Keep the fact aside if it would end an important one. None if it would not."""
    if step.action == "repeat":
        return None
    fact = profile.in_known_slot(edit, fact)
    target = edit.first(Fact, id=step.target_id) if step.target_id else None
    if target is None and fact.slot and not fact.many:
        rivals = edit.find(Fact, slot=fact.slot)
        target = next((it for it in reversed(rivals) if it.true_at(fact.at)), None)
    if target is None or not (target.pinned or target.importance >= IMPORTANT_FROM):
        return None
    ends = step.action == "delete"
    if not ends and value_key(target.value) == value_key(fact.value):
        return None
    held = fact.replace(doubt=Doubt(target_id=target.id, ends_target=ends))
    edit.add([held])
    return Change.of("ask", held, step.quote)


def next_question(
    facts: Iterable[Fact], current: Sequence[Fact], language: Language
) -> tuple[str, str] | None:
    """The held fact's id, and the question. A doubt is raised once,
    and only while the fact that it would end still stands.
    """
    standing = {fact.id: fact for fact in current}
    for fact in facts:
        if fact.doubt and not fact.doubt.question and (old := standing.get(fact.doubt.target_id)):
            template = (END if fact.doubt.ends_target else REPLACE)[language]
            question = template.format(old=_short(old.value), new=_short(fact.value))
            return fact.id, question
    return None


def mark_asked(edit: Edit, fact_id: str, reply: str) -> None:
    if (fact := edit.first(Fact, id=fact_id)) and fact.doubt:
        edit.update(fact, fact.replace(doubt=fact.doubt.replace(question=question_in(reply))))


def answers_in(message: Message, asked: str | None, services: Services) -> dict[str, bool]:
    if asked is None:
        return {}
    with services.store.ledger.read(message.customer) as reader:
        held = reader.find(Fact, tables.facts.c.doubt.is_not(None))
    ids = [it.id for it in held if it.doubt and it.doubt.question == asked and not it.void]
    agreed = consent(services.interpreter, asked, message.text) if ids else None
    return {} if agreed is None else dict.fromkeys(ids, agreed)


def settle(edit: Edit, answers: Mapping[str, bool], message: Message) -> list[Change]:
    changes = []
    for fact_id, agreed in answers.items():
        held = edit.first(Fact, id=fact_id)
        if held is None or held.doubt is None:
            continue
        answer = Source(
            id=message.source_id,
            quote=clip(message.text, 200),
            at=message.at,
            effective_at=held.valid_from,
            confidence=0.95,
            origin="judge",
            thread=message.thread,
            reason=ANSWERED,
        )
        if not agreed:
            denied = profile.add_source(edit, held, answer.replace(kind="voids"))
            changes.append(Change.of("delete", denied, answer.quote))
            continue
        edit.remove([held])
        # We believe it only from now on.
        said = held.sources[0].replace(learned_at=answer.learned_at)
        fact = held.replace(doubt=None, sources=(said, answer))
        target = edit.first(Fact, id=held.doubt.target_id)
        if not held.doubt.ends_target:
            fact = profile.supersede(edit, target, fact) if target else profile.state(edit, fact)
            changes.append(Change.of("update", fact, answer.quote))
        elif target:
            changes.append(Change.of("delete", profile.end(edit, target, said), answer.quote))
    return changes


def _short(value: str) -> str:
    return clip(value, 60).rstrip(".。")
