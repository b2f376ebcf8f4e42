"""Follows what is purged to where it came from and where it went. It changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from najimi.stores.case_records import Case, Entry
from najimi.stores.db.ledger import value_key
from najimi.stores.forgetting.purge_scope import Aim, Held, Scope
from najimi.stores.forgetting.purged_words import PurgedWords
from najimi.stores.forgetting.remains import Quotes, Remains, only_repeats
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
    reworded: list[tuple[Record, Record]] = field(default_factory=list)
    """What stays, before and after: a fact loses purged words, a message or case a speaker."""
    signed_notes: list[Note] = field(default_factory=list)
    """They stay, without their author."""
    similar: list[Hit] = field(default_factory=list)
    """It has the same words and no link, so it stays."""

    def __post_init__(self) -> None:
        self.fact_ids = {it.id for it in self.facts}
        self._texts = {it.text for it in self.messages if it.text}

    @property
    def records(self) -> list[Record]:
        whole_cases = [case for case, left in self.cases if left is None]
        return [*self.facts, *self.episodes, *self.messages, *whole_cases]

    @property
    def open_promises(self) -> list[Entry]:
        """Those that go, with their case or out of it."""
        staying = {it.id for _, left in self.cases if left for it in left.entries}
        return [it for case, _ in self.cases for it in case.open_promises if it.id not in staying]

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
    chosen = [it for it in held.records if it.id in aim.ids and not isinstance(it, Case)]
    quotes = _quotes_of_cases(held.cases, aim.ids, spared)
    said = [it.text for it in chosen if isinstance(it, Message)]
    facts = _facts_reached(held, chosen, quotes, spared)
    # Other facts may hold the very same phone number or address, and lead to more messages.
    words = PurgedWords([*facts.values()], said, aim.words)
    facts |= {
        it.id: it for it in held.facts if it.id not in spared and words.is_a_contact(it.value)
    }
    words = PurgedWords([*facts.values()], said, aim.words)

    ids = {key for it in chosen if not isinstance(it, Fact) for key in it.source_ids}
    ids |= {*filter(None, quotes)}
    ids |= {it.id for fact in facts.values() for it in _own_sources(fact) if it.id}
    ids |= {it.source_id for it in held.messages if _says_it_again(it, words, held.unjudged)}
    ids = _with_replies(held, _with_files(held.messages, ids), facts, words, spared)
    traces = Traces(
        words, [*facts.values()], [it for it in held.messages if it.source_id in ids], ids
    )

    named = _origins([it for it in chosen if it.id in aim.named], facts, quotes)
    # An answer from a purged fact may give it away in other words altogether.
    answers = {it.source_id for it in traces.messages if facts.keys() & it.answered_from}
    in_full = [it.text for it in traces.messages if it.source_id in named]
    aimed_at = [it for it in traces.facts if it.id in aim.ids or not only_repeats(it, quotes)]
    remains = Remains(
        words,
        aimed_at=PurgedWords(aimed_at, in_full, aim.words),
        quotes=quotes,
        fact_ids=traces.fact_ids,
        message_ids=ids,
        wholly_gone=(_with_files(held.messages, named) | answers) & ids,
        chosen=aim.ids,
        spared=spared,
    )
    # A customer could otherwise delete a note by guessing a word of it.
    _add_notes(
        traces, held, remains, PurgedWords(traces.facts, said) if scope.by_customer else words
    )
    _add_what_was_drawn(traces, held, remains)
    traces.similar = _similar(traces, held, spared)
    return traces


def _quotes_of_cases(cases: Sequence[Case], chosen: set[str], spared: set[str]) -> Quotes:
    quotes: dict[str | None, list[str]] = {}
    for case in cases:
        for it in case.said():
            key = it.id if isinstance(it, Entry) else case.id
            if it.message_id and key not in spared and (key in chosen or case.id in chosen):
                quotes.setdefault(it.message_id, []).append(it.text)
    return quotes


def _origins(chosen: Sequence[Record], facts: Mapping[str, Fact], quotes: Quotes) -> set[str]:
    """The messages that take with them what was drawn from them.

    Not one that goes for a fact or a case in it: forgetting a phone number keeps the name that
    came with it.
    """
    ids = {key for it in chosen if not isinstance(it, Fact) for key in it.source_ids}
    return ids.difference(quotes, (it.id for fact in facts.values() for it in fact.sources))


def _facts_reached(
    held: Held, chosen: Sequence[Record], quotes: Quotes, spared: set[str]
) -> dict[str, Fact]:
    gone = {it.id: it for it in chosen if isinstance(it, Fact)}
    origins = _origins(chosen, gone, quotes)
    rest = [it for it in held.facts if it.id not in spared]
    gone |= {it.id: it for it in rest if not origins.isdisjoint(it.source_ids)}
    gone |= {it.id: it for it in rest if only_repeats(it, quotes)}
    same = {(it.slot, it.about, value_key(it.value)) for it in gone.values()}
    gone |= {it.id: it for it in rest if (it.slot, it.about, value_key(it.value)) in same}
    stated = {(it.id, it.quote) for fact in gone.values() for it in _own_sources(fact)}
    said = {key for key, _ in stated if key}.union(origins, filter(None, quotes))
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
    return words.unmistakable_in(message.text)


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


def _add_notes(traces: Traces, held: Held, remains: Remains, words: PurgedWords) -> None:
    threads = {it.thread for it in traces.messages}

    def is_reached(note: Note) -> bool:
        if note.thread in threads:
            return words.used_in(note.text, shared_words=2)
        return words.unmistakable_in(note.text)

    for note in (it for it in held.notes if it.id not in remains.spared):
        if note.id in remains.chosen or is_reached(note):
            traces.notes.append(note)
        elif words.unmistakable_in(note.author or ""):
            traces.signed_notes.append(note)


def _add_what_was_drawn(traces: Traces, held: Held, remains: Remains) -> None:
    chosen, spared = remains.chosen, remains.spared
    traces.episodes = [
        it
        for it in held.episodes
        if it.id not in spared and (it.id in chosen or traces.reaches_episode(it))
    ]
    for case in (it for it in held.cases if it.id not in spared):
        if (left := remains.of_case(case)) != case:
            traces.cases.append((case, left and remains.unsigned(left)))
        elif (unsigned := remains.unsigned(case)) != case:
            traces.reworded.append((case, unsigned))
    for fact in (it for it in held.facts if it.id not in spared and it.id not in traces.fact_ids):
        if (after := remains.of_fact(fact)) != fact:
            traces.reworded.append((fact, after))
    for it in held.messages:
        stays = it.source_id not in traces.message_ids and it.id not in spared
        if stays and remains.is_signed_with_it(it):
            traces.reworded.append((it, it.replace(speaker=None)))


def _similar(traces: Traces, held: Held, spared: set[str]) -> list[Hit]:
    """Of the records as the purge leaves them, so that none that keeps the words goes unlisted."""
    settled = spared | {it.id for it in traces.records} | {it.id for it in traces.notes}
    changed = {after.id: after for _, after in (*traces.cases, *traces.reworded) if after}
    rest = [Hit.of(changed.get(it.id, it), 0) for it in held.records if it.id not in settled]
    rest += [it.as_hit() for it in held.notes if it.id not in settled]
    return [it for it in rest if traces.words.alike_in(it.text)]
