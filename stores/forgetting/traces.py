"""Follows what is purged to where it came from and where it went. It changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from najimi.stores.case_records import Case, Said
from najimi.stores.db.ledger import value_key
from najimi.stores.forgetting.purge_scope import Aim, Held, Scope
from najimi.stores.forgetting.purged_words import REMOVED, PurgedWords
from najimi.stores.layers import case_history
from najimi.stores.layers.notes import Note
from najimi.stores.layers.transcript import reply_id, sent_with
from najimi.stores.records import Episode, Fact, Hit, Message, Record, Source
from najimi.text.folding import fold


@dataclass
class Traces:
    words: PurgedWords
    facts: list[Fact]
    messages: list[Message]
    message_ids: set[str]
    """Also of messages whose retention has ended, and which other records still name."""
    episodes: list[Episode] = field(default_factory=list)
    cases: list[tuple[Case, Case | None]] = field(default_factory=list)
    """Each that is reached, and what is left of it."""
    notes: list[Note] = field(default_factory=list)
    reworded: list[tuple[Fact, Fact]] = field(default_factory=list)
    """Facts that stay, before and after they lose the purged words that they quote."""
    similar: list[Hit] = field(default_factory=list)
    """It has the same words and no link, so it stays."""

    def __post_init__(self) -> None:
        self.fact_ids = {it.id for it in self.facts}
        self._texts = {it.text for it in self.messages if it.text}

    @property
    def records(self) -> list[Record]:
        whole_cases = [case for case, left in self.cases if left is None]
        return [*self.facts, *self.episodes, *self.messages, *whole_cases]

    def has_a_value_in(self, details: object) -> bool:
        """Whether plain JSON, such as a task's details, holds a purged value."""
        values = values_in(details)
        return any(map(self.words.is_a_value, values)) or self.words.unmistakable_in(
            "\n".join(values)
        )

    def reaches_task(self, task: Mapping[str, Any] | None) -> bool:
        if not task:
            return False
        # A task from version 0.1 has no sources, and holds whole messages instead.
        values = values_in({**task, "definition": None, "workflow": None, "waiting_for": None})
        is_linked = not self.message_ids.isdisjoint(task.get("sources", ()))
        return is_linked or not self._texts.isdisjoint(values) or self.has_a_value_in(values)

    def reaches_episode(self, episode: Episode) -> bool:
        if not self.message_ids.isdisjoint(episode.message_ids):
            return True
        # Its text is what the reply said.
        replied = not self.message_ids.isdisjoint(map(reply_id, episode.message_ids))
        told = [episode.text, *episode.grounds]
        return self.has_a_value_in([told, episode.details]) or (
            replied and self.words.used_in(episode.text)
        )


def values_in(value: object) -> list[str]:
    """All the values inside plain JSON, as they were written."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list):
        return [text for it in value for text in values_in(it)]
    return [str(value)] if value else []


def trace(held: Held, scope: Scope) -> Traces:
    if scope.everything:
        traces = Traces(PurgedWords(()), held.facts, held.messages, set(), held.episodes)
        traces.cases, traces.notes = [(it, None) for it in held.cases], held.notes
        return traces
    aim, spared = Aim(held, scope), {*scope.spared}
    chosen = [it for it in held.records if it.id in aim.ids]
    said = [it.text for it in chosen if isinstance(it, Message)]
    facts = _facts_reached(held, chosen, spared)
    # Other facts may hold the very same phone number or address, and lead to more messages.
    words = PurgedWords([*facts.values()], said, aim.words)
    facts |= {
        it.id: it for it in held.facts if it.id not in spared and words.is_a_contact(it.value)
    }
    words = PurgedWords([*facts.values()], said, aim.words)

    ids = {key for it in chosen if not isinstance(it, Fact) for key in it.source_ids}
    ids |= {it.id for fact in facts.values() for it in _own_sources(fact) if it.id}
    ids |= {it.source_id for it in held.messages if _says_it_again(it, words, held.unjudged)}
    ids = _with_replies(held, _with_files(held.messages, ids), facts, words, spared)
    traces = Traces(
        words, [*facts.values()], [it for it in held.messages if it.source_id in ids], ids
    )
    _add_what_was_drawn(traces, held, aim.ids, spared)
    return traces


def _facts_reached(held: Held, chosen: Sequence[Record], spared: set[str]) -> dict[str, Fact]:
    gone = {it.id: it for it in chosen if isinstance(it, Fact)}
    # What was drawn from a purged message goes with it. A purged fact's neighbours in the same
    # message do not: forgetting a phone number keeps the name that came with it.
    origins = {key for it in chosen if not isinstance(it, Fact) for key in it.source_ids}
    origins -= {it.id for fact in gone.values() for it in fact.sources}
    rest = [it for it in held.facts if it.id not in spared]
    gone |= {it.id: it for it in rest if not origins.isdisjoint(it.source_ids)}
    same = {(it.slot, it.about, value_key(it.value)) for it in gone.values()}
    gone |= {it.id: it for it in rest if (it.slot, it.about, value_key(it.value)) in same}
    stated = {(it.id, it.quote) for fact in gone.values() for it in _own_sources(fact)}
    said = {key for key, _ in stated if key} | origins
    for fact in (it for it in rest if it.derived):
        from_episodes = fact.slot and not said.isdisjoint(fact.source_ids)
        if from_episodes or any((it.id, it.quote) in stated for it in fact.sources):
            gone[fact.id] = fact
    return gone | {it.id: it for it in _left_nameless(rest, gone)}


def _own_sources(fact: Fact) -> list[Source]:
    """Not the message that gave the value which replaced it, nor what consolidation copied."""
    return [it for it in fact.sources if it.origin != "consolidation" and not it.replaced_by]


def _left_nameless(facts: Sequence[Fact], gone: Mapping[str, Fact]) -> list[Fact]:
    """ "She is vegan" has borrowed its subject's name, and goes with the last fact to say it."""
    saying = [it for it in facts if it.about and fold(it.about) in fold(it.text)]
    lost = {it.about for it in saying if it.id in gone}
    lost -= {it.about for it in saying if it.id not in gone}
    return [it for it in facts if it.about in lost]


def _says_it_again(message: Message, words: PurgedWords, unjudged: set[str]) -> bool:
    # The judge has yet to link this one, and would learn the value from it again.
    if message.source_id in unjudged:
        return words.whole_in(message.text)
    return words.unmistakable_in(message.document)


def _with_files(messages: Sequence[Message], ids: set[str]) -> set[str]:
    attached = [it for it in messages if it.attachment]
    files = {it.attachment for it in attached if {it.source_id, sent_with(it)} & ids}
    reached = [it for it in attached if it.attachment in files]
    return ids.union(*({it.source_id, sent_with(it)} for it in reached))


def _with_replies(
    held: Held, ids: set[str], facts: Mapping[str, Fact], words: PurgedWords, spared: set[str]
) -> set[str]:
    """Each reply that had seen something purged, and used it. The next may have seen that one."""
    kept_ids = {it.source_id for it in held.messages if it.id in spared}
    gone = (ids | {*map(reply_id, ids)}) - kept_ids
    others = {it.id: it.value for it in held.facts if it.id not in facts}
    others |= {it.source_id: it.text for it in held.messages if it.role == "user"}
    first_known = min((it.learned_at for it in facts.values()), default=None)
    touched: set[str | None] = set()
    last_said: dict[str | None, list[str]] = defaultdict(list)
    # A reply has the time of the message that it answers, so only `learned_at` orders the two.
    for it in held.messages:
        if it.role == "user":
            last_said[it.thread] = [] if it.source_id in gone else [it.text]
        elif it.source_id not in gone and it.source_id not in kept_ids:
            if it.was_shown is None:
                # With no record of its prompt, assume the most, and ask for more shared words.
                own = it.reply_to and first_known and first_known <= it.learned_at
                has_seen, besides, needed = own or it.thread in touched, last_said[it.thread], 2
            else:
                has_seen = any(key in gone or key in facts for key in it.was_shown)
                besides = [others[key] for key in it.was_shown if key in others and key not in gone]
                needed = 1
            is_linked = any(key in gone or key in facts for key in it.drawn_from + it.answered_from)
            if is_linked or (has_seen and words.used_in(it.text, besides, shared_words=needed)):
                gone.add(it.source_id)
        if it.source_id in gone:
            touched.add(it.thread)
    return gone


def _add_what_was_drawn(traces: Traces, held: Held, chosen: set[str], spared: set[str]) -> None:
    words, threads = traces.words, {it.thread for it in traces.messages}

    def is_reached(note: Note) -> bool:
        if note.thread in threads:
            return words.used_in(note.text, shared_words=2)
        return words.unmistakable_in(note.text)

    traces.notes = [
        it for it in held.notes if it.id not in spared and (it.id in chosen or is_reached(it))
    ]
    traces.episodes = [
        it
        for it in held.episodes
        if it.id not in spared and (it.id in chosen or traces.reaches_episode(it))
    ]
    for case in (it for it in held.cases if it.id not in spared):
        if (left := None if case.id in chosen else _left_of(case, traces)) != case:
            traces.cases.append((case, left))
    for fact in (it for it in held.facts if it.id not in spared and it.id not in traces.fact_ids):
        if (after := _reworded(fact, traces)) != fact:
            traces.reworded.append((fact, after))
    changed: Iterable[Record | Note] = (
        *traces.records,
        *traces.notes,
        *(before for before, _ in (*traces.cases, *traces.reworded)),
    )
    settled = spared | {it.id for it in changed}
    rest = [Hit.of(it, 0) for it in held.records if it.id not in settled]
    rest += [it.as_hit() for it in held.notes if it.id not in settled]
    traces.similar = [it for it in rest if words.alike_in(it.text)]


def _left_of(case: Case, traces: Traces) -> Case | None:
    def goes(it: Said) -> bool:
        is_named = traces.words.unmistakable_in(f"{it.speaker or ''}\n{it.text}")
        return it.message_id in traces.message_ids or is_named

    if not (any(map(goes, case.said())) or traces.has_a_value_in(case.subject)):
        return case
    # Nothing records which message named the subject.
    return case_history.without(case.replace(subject=None), goes, REMOVED)


def _reworded(fact: Fact, traces: Traces) -> Fact:
    words = traces.words

    def cleaned(source: Source) -> Source:
        is_linked = source.id in traces.message_ids or source.replaced_by in traces.fact_ids
        if is_linked or words.has_a_contact(source.quote):
            # The judge gave one reason for all that it found in the message.
            reason = source.reason if not words.used_in(source.reason or "") else None
            return source.replace(quote=struck(source.quote), reason=reason)
        # It was shown the purged fact too, and may have named it.
        return source.replace(reason=None) if words.whole_in(source.reason or "") else source

    def struck(text: str) -> str:
        """Its own value stays whole: the plan Gold is not in the address Gold Coast."""
        is_whole_sentence = fact.slot is None and text == fact.value
        is_struck_too = is_whole_sentence or not fact.value or words.has_a_contact(fact.value)
        own = [text] if is_struck_too else text.split(fact.value)
        return fact.value.join(map(words.strike, own))

    sources = tuple(map(cleaned, fact.sources))
    if fact.doubt and fact.doubt.target_id in traces.fact_ids:
        fact = fact.replace(doubt=fact.doubt.replace(question=None))
    pairs = zip(fact.sources, sources, strict=True)
    if not any(old.kind == "states" and old.quote != new.quote for old, new in pairs):
        return fact.replace(sources=sources)
    return fact.replace(sources=sources, text=struck(fact.text), value=struck(fact.value))
