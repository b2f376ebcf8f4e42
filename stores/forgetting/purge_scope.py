"""Works out everything that a purge has to reach. It changes nothing."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from najimi.errors import InputError
from najimi.stores.case_records import Case, Said
from najimi.stores.db.ledger import TABLES, Reader
from najimi.stores.layers import case_history
from najimi.stores.layers.slots import find_slot, names_for
from najimi.stores.layers.transcript import reply_id, sent_with
from najimi.stores.records import ANSWERED, Episode, Fact, Frozen, Message, Record
from najimi.text.folding import fold
from najimi.text.spelling import narrow
from najimi.text.terms import terms

REMOVED = "[removed]"
_DIGITS_OF_A_NUMBER = 6
_COMMON = ("true", "false", "none", "concise", "detailed", "はい", "いいえ", "あり", "なし")
_CONTACT = re.compile(r"\d(?:[ ()-]{0,2}\d){8,}|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", re.ASCII)


class Scope(Frozen):
    """What to purge of one customer. With neither ids nor a topic, everything."""

    ids: tuple[str, ...] = ()
    topic: str | None = None
    spared: tuple[str, ...] = ()
    """Facts that stay as they are, even if they hold a purged value."""

    @property
    def everything(self) -> bool:
        return not self.ids and self.topic is None


class Values:
    """Finds purged values in other text, whatever their width, case or digit grouping."""

    def __init__(self, values: Iterable[str]) -> None:
        wanted = sorted({value.strip(" .。") for value in values} - {""}, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_as_pattern, wanted)) or "(?!)", re.IGNORECASE)

    def found_in(self, text: str) -> bool:
        return bool(self._pattern.search(narrow(text)) or self._pattern.search(fold(text)))

    def strike(self, text: str) -> str:
        for match in reversed(list(self._pattern.finditer(narrow(text)))):
            text = f"{text[: match.start()]}{REMOVED}{text[match.end() :]}"
        return REMOVED if self.found_in(text.replace(REMOVED, " ")) else text


def _as_pattern(value: str) -> str:
    value = fold(value)
    digits = re.sub(r"\D", "", value)
    if len(digits) >= _DIGITS_OF_A_NUMBER and re.fullmatch(r"[\d\s()+.\-]+", value):
        # The last nine digits are the same with a country code and without.
        gap = r"[\s().\-ー]{0,2}"
        return f"(?:{gap.join(digits[:-9])}{gap})?" * bool(digits[:-9]) + gap.join(digits[-9:])
    # "Al" is not in "also", nor "42" in "1420"; Japanese has no such edges.
    start = r"(?<![a-z0-9])" if re.match("[a-z0-9]", value) else ""
    end = r"(?![a-z0-9])" if re.search("[a-z0-9]$", value) else ""
    return start + r"\s+".join(map(re.escape, value.split())) + end


@dataclass(frozen=True)
class Traces:
    facts: list[Fact]
    episodes: list[Episode]
    messages: list[Message]
    mentioning: list[Fact]
    """Other facts, which stay, but quote a purged value and lose those words."""
    values: Values
    message_ids: frozenset[str]
    cases: list[tuple[Case, Case | None]]
    """Each that is reached, and what is left of it."""

    def reaches(self, task: Mapping[str, Any] | None) -> bool:
        """A task from an earlier release has no sources, and holds whole messages instead."""
        if task and not self.message_ids.isdisjoint(task.get("sources", ())):
            return True
        words = words_in({**(task or {}), "definition": None})
        quotes = (f"\n{it.text}\n" in f"\n{words}\n" for it in self.messages if it.text)
        return self.values.found_in(words) or any(quotes)


def trace(reader: Reader, scope: Scope) -> Traces:
    facts, episodes, messages = reader.find(Fact), reader.find(Episode), reader.find(Message)
    cases = reader.find(Case)
    if scope.everything:
        whole: list[tuple[Case, Case | None]] = [(it, None) for it in cases]
        return Traces(facts, episodes, messages, [], Values(()), frozenset(), whole)
    records: list[Record] = [*facts, *episodes, *cases, *messages]
    # A fused fact stands for its originals when named, and gives way to them otherwise.
    ids = {*scope.ids}
    ids |= {it.id for it in facts if it.fused and ids & {by.replaced_by for by in it.sources}}
    names = names_for(scope.topic or "", {it.slot for it in facts if it.slot})
    chosen = [it for it in records if it.id in ids or _is_about(it, scope.topic, names)]
    # A correction's wrong version is nearly the same text. Each may have had one of its own.
    for fact in sorted((it for it in facts if it.void), key=lambda it: it.learned_at, reverse=True):
        if {by.replaced_by for by in fact.sources} & {it.id for it in chosen}:
            chosen.append(fact)
    # What was drawn from a purged message goes with it. A purged fact's neighbours in the same
    # message do not: forgetting a phone number keeps the name that came with it.
    origins = {key for it in chosen if not isinstance(it, Fact) for key in it.source_ids}
    origins -= {key for it in chosen if isinstance(it, Fact) for key in _all_sources(it)}
    gone = {it.id: it for it in chosen if isinstance(it, Fact)}
    gone |= {fact.id: fact for fact in facts if not origins.isdisjoint(fact.source_ids)}
    # The judge may have missed a phone number or an email address, or not have seen it yet.
    contacts = (_CONTACT.findall(narrow(it.text)) for it in chosen if isinstance(it, Message))
    certain = [scope.topic or "", *chain(*contacts)]
    certain += (found for it in gone.values() for found in _CONTACT.findall(narrow(it.value)))
    values, unmistakable = Values(chain(certain, *map(_words, gone.values()))), Values(certain)
    # "Gold" the plan is not the Gold Coast, so another slot's value is a fact of its own.
    slots = {None, *(it.slot for it in gone.values())}
    apart = [it for it in facts if it.slot not in slots and values.found_in(it.value)]
    spared = {it.id for it in apart if not unmistakable.found_in(it.value)} | {*scope.spared}
    for fact in (fact for fact in facts if fact.id not in spared):
        is_named = values.found_in(f"{fact.value}\n{fact.about or ''}")
        if is_named or (fact.derived and _mentions(fact, values)):
            gone[fact.id] = fact
    gone |= {fact.id: fact for fact in _left_nameless(facts, gone)}
    said = {key for it in chosen for key in it.source_ids}
    said.update(key for fact in gone.values() for key in _all_sources(fact, derived=False))
    said.update(it.source_id for it in messages if values.found_in(it.document))
    files = {it.attachment for it in messages if it.attachment and it.source_id in said}
    said.update(it.source_id for it in messages if it.attachment in files)
    said.update(it.source_id for it in messages if it.attachment and sent_with(it) in said)
    said.update(sent_with(it) for it in messages if it.attachment and it.source_id in said)
    said.update([reply_id(key) for key in said])
    said.update(_imported_replies(messages, said))
    said.update([it.source_id for it in messages if not said.isdisjoint(it.drawn_from)])
    return Traces(
        facts=list(gone.values()),
        episodes=[
            episode
            for episode in episodes
            if not said.isdisjoint(episode.message_ids)
            or episode in chosen
            or values.found_in(
                " ".join([episode.text, *episode.grounds, *episode.details.values()])
            )
        ],
        messages=[message for message in messages if message.source_id in said],
        mentioning=[
            fact
            for fact in facts
            if fact.id not in gone and fact.id not in spared and _mentions(fact, values)
        ],
        values=values,
        message_ids=frozenset(said),
        cases=[
            (case, left)
            for case in cases
            if (left := None if case in chosen else _left_of(case, said, values)) != case
        ],
    )


def _left_nameless(facts: list[Fact], gone: Mapping[str, Fact]) -> list[Fact]:
    """ "She is vegan" has borrowed its subject's name, and goes with the last fact to say it."""
    saying = [it for it in facts if it.about and fold(it.about) in fold(it.text)]
    lost = {it.about for it in saying if it.id in gone}
    lost -= {it.about for it in saying if it.id not in gone}
    return [it for it in facts if it.about in lost]


def _left_of(case: Case, message_ids: set[str], values: Values) -> Case | None:
    def goes(it: Said) -> bool:
        return it.message_id in message_ids or values.found_in(f"{it.speaker or ''}\n{it.text}")

    if not (any(map(goes, case.said())) or values.found_in(case.subject or "")):
        return case
    # Nothing records which message named the subject.
    return case_history.without(case.replace(subject=None), goes, REMOVED)


def words_in(value: object) -> str:
    """All the values inside plain JSON, as they were written."""
    if isinstance(value, Mapping):
        value = list(value.values())
    return "\n".join(map(words_in, value)) if isinstance(value, list) else str(value or "")


def check_scope(reader: Reader, scope: Scope) -> None:
    for key in scope.ids:
        if not any(reader.first(kind, id=key) for kind in TABLES):
            raise InputError(f"This customer has no memory with the id {key!r}.")
    if scope.topic is not None and not any(map(str.isalnum, scope.topic)):
        raise InputError("A topic needs a letter or a digit.")


def _imported_replies(messages: Iterable[Message], said: set[str]) -> list[str]:
    follows_a_trace: dict[str | None, bool] = {}
    replies = []
    for message in messages:
        if message.role == "user":
            follows_a_trace[message.thread] = message.source_id in said
        elif follows_a_trace.get(message.thread) and not message.reply_to:
            replies.append(message.source_id)
    return replies


def _is_about(record: Record, topic: str | None, names: set[str]) -> bool:
    """A topic is a slot, a workflow, or words that must all be there."""
    if topic is None:
        return False
    if isinstance(record, Fact) and record.slot in names:
        return True
    if isinstance(record, Episode) and record.topic in names:
        return True
    if isinstance(record, Fact) and record.derived:
        return False
    about = record.about if isinstance(record, Fact) else None
    texts = record.parts if isinstance(record, Case) else [f"{record.text} {about or ''}"]
    return bool(wanted := set(terms(topic))) and any(wanted <= set(terms(it)) for it in texts)


def _words(fact: Fact) -> Iterator[str]:
    """What gives the fact away elsewhere. A value like "2" or "yes" does so only in its quote."""
    telling = find_slot(fact.slot or "").name == "name" or _is_telling(fact.value)
    if telling:
        yield fact.value
    quotes = (it.quote for it in fact.sources if it.reason != ANSWERED and not fact.derived)
    # A repeat's quote may put the value in other words, or another language.
    yield from (
        it for it in quotes if _is_telling(it) and not (telling and fold(fact.value) in fold(it))
    )


def _is_telling(text: str) -> bool:
    return len(fold(text).strip(".。").encode()) >= 4 and fold(text) not in _COMMON


def _all_sources(fact: Fact, *, derived: bool = True) -> list[str]:
    return [it.id for it in fact.sources if it.id and (derived or it.origin != "consolidation")]


def _mentions(fact: Fact, values: Values) -> bool:
    texts = [fact.text, *(f"{source.quote}\n{source.reason or ''}" for source in fact.sources)]
    return any(map(values.found_in, texts))
