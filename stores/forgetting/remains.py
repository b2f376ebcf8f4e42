"""What is left of the records that outlive a purge, but shared a message or a name with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from najimi.stores.case_records import Case, Entry, Said
from najimi.stores.forgetting.purged_words import REMOVED, PurgedWords
from najimi.stores.layers import case_history
from najimi.stores.records import Fact, Message, Source
from najimi.text.folding import find_span

Quotes = Mapping[str | None, Sequence[str]]
"""The words of purged cases and entries, by the id of the message that they quote."""

S = TypeVar("S", bound=Said)

_STOPS = " .!?。！？"


@dataclass(frozen=True)
class Remains:
    words: PurgedWords
    aimed_at: PurgedWords
    """Without the rest of a message that goes for one thing in it."""
    quotes: Quotes
    fact_ids: set[str]
    message_ids: set[str]
    wholly_gone: set[str]
    """The messages that take all that quotes them. The others go only as traces."""
    chosen: set[str]
    spared: set[str]

    def of_case(self, case: Case) -> Case | None:
        def goes(it: Said) -> bool:
            key = it.id if isinstance(it, Entry) else case.id
            is_chosen = key in self.chosen or case.id in self.chosen
            return key not in self.spared and (is_chosen or not self._is_clean(it))

        def unquoted(it: S) -> S:
            if goes(it) or (isinstance(it, Entry) and it.id in self.spared):
                return it
            return it.replace(text=_without(it.text, self.quotes.get(it.message_id, ())))

        left = case.replace(
            entries=tuple(map(unquoted, case.entries)), marks=tuple(map(unquoted, case.marks))
        )
        if left == case and not any(map(goes, case.said())) and self._keeps_its_subject(case):
            return case
        # Nothing records which message named the subject.
        return case_history.without(left.replace(subject=None), goes, REMOVED, self.spared)

    def of_fact(self, fact: Fact) -> Fact:
        fact = fact.in_own_words([*filter(self._loses_its_statement, fact.sources)])
        fact, words = _unquoted(fact, self.quotes), self.words

        def cleaned(source: Source) -> Source:
            is_linked = source.id in self.message_ids or source.replaced_by in self.fact_ids
            if is_linked or words.has_a_contact(source.quote):
                # The judge gave one reason for all that it found in the message.
                reason = source.reason if not words.whole_in(source.reason or "") else None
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
        if fact.doubt and fact.doubt.target_id in self.fact_ids:
            fact = fact.replace(doubt=fact.doubt.replace(question=None))
        pairs = zip(fact.sources, sources, strict=True)
        if not any(old.kind == "states" and old.quote != new.quote for old, new in pairs):
            return fact.replace(sources=sources)
        return fact.replace(sources=sources, text=struck(fact.text), value=struck(fact.value))

    def is_signed_with_it(self, said: Message | Said) -> bool:
        """Part of the name will do for the customer. An agent may be another Mika."""
        is_customers = said.role == "user" if isinstance(said, Message) else said.by == "customer"
        name = said.speaker or ""
        return self.words.unmistakable_in(name) or (is_customers and self.words.has_a_name(name))

    def unsigned(self, case: Case) -> Case:
        def blanked(it: S) -> S:
            return it.replace(speaker=None) if self.is_signed_with_it(it) else it

        return case.replace(
            entries=tuple(map(blanked, case.entries)), marks=tuple(map(blanked, case.marks))
        )

    def _loses_its_statement(self, source: Source) -> bool:
        """Words cannot be struck from a statement, which may put them differently."""
        links = [*source.drawn_from, source.replaced_by]
        if any(key in self.message_ids or key in self.fact_ids for key in links):
            return True
        both = f"{source.quote}\n{source.statement or ''}"
        if source.id in self.message_ids:
            return source.id in self.quotes or self.words.whole_in(both)
        return self.words.has_a_contact(both)

    def _is_clean(self, said: Said) -> bool:
        """ "We will credit $40" outlives the "Hi Mika" that its message is purged for."""
        rest = _without(said.text, self.quotes.get(said.message_id, ())).replace(REMOVED, " ")
        if said.message_id in self.wholly_gone or self.words.unmistakable_in(rest):
            return False
        if said.message_id not in self.message_ids:
            return True
        return any(map(str.isalnum, rest)) and not self.aimed_at.whole_in(rest)

    def _keeps_its_subject(self, case: Case) -> bool:
        subject = case.subject or ""
        if self.words.is_a_value(subject) or self.words.unmistakable_in(subject):
            return False
        return self.message_ids.isdisjoint(case.source_ids) or not self.aimed_at.whole_in(subject)


def only_repeats(fact: Fact, quotes: Quotes) -> bool:
    """A fact outside any slot, with no words but those of a purged case, is not its neighbour."""
    beside = (quote for key in fact.source_ids for quote in quotes.get(key, ()))
    words = fact.own_words.strip(_STOPS)
    return fact.slot is None and any(find_span(it, words) for it in beside)


def _unquoted(fact: Fact, quotes: Quotes) -> Fact:
    if not (beside := [quote for it in fact.sources for quote in quotes.get(it.id, ())]):
        return fact
    value = fact.value if fact.slot else _without(fact.value, beside)

    def rest_of(text: str) -> str:
        """Of "My Vitamix is broken", the fact keeps only its value."""
        rest = _without(text, beside)
        return rest if rest == text or value in rest else value

    sources = tuple(
        it.replace(quote=rest_of(it.quote), reason=None) if it.id in quotes else it
        for it in fact.sources
    )
    return fact.replace(sources=sources, text=rest_of(fact.text), value=value)


def _without(text: str, quotes: Sequence[str]) -> str:
    for quote in quotes:
        if span := find_span(text, quote.strip(_STOPS)):
            text = text.replace(span, REMOVED)
    return text
