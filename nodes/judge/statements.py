"""The checks on a statement, in which the judge words a fact so that it is clear when read alone.

One that fails them is dropped, and the fact keeps the customer's own words.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from najimi.nodes.judge.proposal import Operation
from najimi.stores.records import Hit, Message
from najimi.text.date_mentions import mentions
from najimi.text.figures import Figure, figures
from najimi.text.folding import fold
from najimi.text.language import language_of
from najimi.text.secrets import holds_secret
from najimi.text.sentences import sentences
from najimi.text.spelling import MONTH, NUMBER, WEEKDAY, narrow, number_value, pattern
from najimi.text.terms import terms

LONGEST = 400

_NAME = re.compile(r"(?<!^)(?<![A-Za-z])[a-z]?[A-Z][A-Za-z]+|[ァ-ヺー]{3,}")
_CALENDAR_WORD = pattern(f"{MONTH}|{WEEKDAY}")
_NUMBER = pattern(NUMBER)
_YEAR = re.compile(r"(19|20)\d\d")
_HIRAGANA = re.compile("[ぁ-ゖ]")


class Statement(NamedTuple):
    text: str
    drawn_from: tuple[str, ...]
    """The messages and facts that gave it words which the quote lacks."""


def checked_statement(
    operation: Operation,
    quote: str,
    message: Message,
    before: Sequence[Message],
    nearby: Sequence[Hit],
) -> Statement | None:
    text = " ".join(operation.statement.split())
    if fold(text) in ("", fold(quote)) or len(text) > LONGEST or holds_secret(text):
        return None
    is_translated = language_of(text) not in (language_of(message.text), language_of(quote))
    if is_translated and language_of(quote) and fold(quote) not in fold(text):
        return None
    shown = "\n".join([message.text, *(it.text for it in before), *map(_words_of, nearby)])
    if _has_a_new_name(text, shown):
        return None
    # "Next Friday" is only clear later as a date, which the judge works out.
    days = mentions(shown, message.local_time.date(), "nearest")
    names_a_day = operation.since or operation.until or days
    if any(not (names_a_day and _is_of_the_calendar(it)) for it in _new_figures(text, shown)):
        return None
    return Statement(text, _sources(text, quote, message, before, nearby))


def naming_terms(text: str) -> set[str]:
    """Without Japanese grammar, and lone characters of longer words, which match by chance."""
    found = {term for term in terms(text) if not _HIRAGANA.search(term)}
    in_pairs = "".join(term for term in found if len(term) > 1 and not term.isascii())
    return {term for term in found if len(term) > 1 or term not in in_pairs}


def _words_of(fact: Hit) -> str:
    return f"{fact.text}\n{fact.value or ''}\n{fact.about or ''}"


def _has_a_new_name(text: str, shown: str) -> bool:
    names = (name for sentence in sentences(narrow(text)) for name in _NAME.findall(sentence))
    known = fold(shown)
    return any(fold(name) not in known and not _CALENDAR_WORD.fullmatch(name) for name in names)


def _new_figures(text: str, shown: str) -> list[Figure]:
    known = {figure.value for figure in figures(shown)}
    known |= {f"{number_value(it[0]).normalize():f}" for it in _NUMBER.finditer(narrow(shown))}
    # "A year" may become "one year".
    return [figure for figure in figures(text) if figure.value not in {*known, "1"}]


def _is_of_the_calendar(figure: Figure) -> bool:
    is_a_year = figure.kind == "number" and _YEAR.fullmatch(figure.value)
    return figure.kind in ("date", "weekday") or bool(is_a_year)


def _sources(
    text: str, quote: str, message: Message, before: Sequence[Message], nearby: Sequence[Hit]
) -> tuple[str, ...]:
    """A word is credited to the message if that has it, then to those before, then to a fact."""
    borrowed, own = set(terms(text)) - set(terms(quote)), set(terms(message.text))
    ids = [message.source_id] if borrowed & own else []
    borrowed -= own
    ids += [it.source_id for it in before if borrowed.intersection(terms(it.text))]
    borrowed = borrowed.difference(*(terms(it.text) for it in before)) & naming_terms(text)
    return (*ids, *(it.id for it in nearby if borrowed.intersection(terms(_words_of(it)))))
