"""The words of what is purged. A link says where to look, and these say whether it was used."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from najimi.stores.layers.slots import find_slot
from najimi.stores.records import ANSWERED, Fact
from najimi.text.folding import fold
from najimi.text.length import count_tokens
from najimi.text.phrases import Phrases
from najimi.text.spelling import narrow
from najimi.text.terms import terms

REMOVED = "[removed]"
_COMMON = ("true", "false", "none", "concise", "detailed", "yes", "no")
_COMMON_IN_JAPANESE = ("はい", "いいえ", "あり", "なし")
_CONTACT = re.compile(
    r"\d(?:[ ()-]{0,2}\d){8,20}|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}",
    re.ASCII,
)
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_NAME_OR_FIGURE = re.compile(r"\b[A-Z][A-Za-z]+\b|\d{3,}", re.ASCII)
_SMALL_WORD = re.compile(r"(?<![\w-])[a-z]{3,}+(?![\w-])", re.ASCII)
_JAPANESE_WORD = re.compile("[々㐀-鿿]{2,}?(?=[都道府県市区町村郡]|[^々㐀-鿿]|$)|[ァ-ヺー]{2,}")
_DISTRICT = re.compile("(?<=[市区町村郡])(?:(?![市区町村郡])[々㐀-鿿]){2,}")
_WHOLE_SENTENCE = 6  # tokens
_ROOT = 6  # letters, which "allergic" and "allergy" share


class PurgedWords:
    """Of these facts, and of the messages that were named for the purge themselves.

    The weaker a text's link to them, the surer the match that is asked of it. With no link it
    takes `unmistakable_in`. With one, `used_in` is enough. `alike_in` only offers a text.
    """

    def __init__(self, facts: Sequence[Fact], said: Sequence[str] = (), topic: str = "") -> None:
        values = [it.value for it in facts if _is_telling(it)]
        quotes = [
            source.quote
            for fact in facts
            for source in fact.sources
            if source.kind == "states" and source.reason != ANSWERED and not fact.derived
        ]
        undated = (_DATE.sub("/", narrow(it)) for it in (*values, *said))
        contacts = [*chain(*map(_CONTACT.findall, undated))]
        names = [part for it in facts if _is_a_name(it) for part in _parts_of(it)]
        sentences = [it for it in quotes if count_tokens(it) >= _WHOLE_SENTENCE]
        unique = [it.value for it in facts if _is_unique(it)]
        self._values = {fold(it) for it in values}
        self._contacts = Phrases(contacts)
        self._names = Phrases([*names, *(it.value for it in facts if _is_a_name(it))], loosely=True)
        self._certain = Phrases([*contacts, *sentences, *unique, topic])
        self._whole = Phrases([*contacts, *sentences, *values, topic])
        self._loose = Phrases([*contacts, *values, *names, topic], loosely=True)
        self._to_strike = Phrases([*contacts, *sentences, *values, *names, topic])
        self._parts = {*chain(*map(_parts_of, facts), *(_parts(it) for it in said))}
        self._any_part = Phrases(self._parts)
        self._roots = {root for it in (*values, *said) for root in _roots(it)}

    def has_a_contact(self, text: str) -> bool:
        return self._contacts.found_in(text)

    def has_a_name(self, text: str) -> bool:
        """Or any part of one."""
        return self._names.found_in(text)

    def is_a_contact(self, text: str) -> bool:
        return self.has_a_contact(text) and not any(
            map(str.isalnum, self._contacts.strike(text, " "))
        )

    def unmistakable_in(self, text: str) -> bool:
        """A phone number, a full name or a whole sentence is the thing itself, wherever it is."""
        return self._certain.found_in(text)

    def whole_in(self, text: str) -> bool:
        return self._whole.found_in(text)

    def alike_in(self, text: str) -> bool:
        return self._loose.found_in(text)

    def is_a_value(self, detail: object) -> bool:
        """A budget of 500 and a refund of 500 are only equal by chance."""
        value = fold(str(detail))
        return value in self._values and not re.fullmatch(r"[\d.,]{1,6}", value)

    def used_in(self, text: str, besides: Sequence[str] = (), *, shared_words: int = 1) -> bool:
        """For a text whose writer had seen them: "Mika" uses the name Mika Tanaka.

        `besides` is what else the writer had seen, which may explain a word just as well.
        """
        if self.unmistakable_in(text):
            return True
        longer = (it for it in besides if self.whole_in(it) and not self.is_a_value(it))
        if self.whole_in(text := Phrases(longer).strike(text, " ")):
            return True
        explained = Phrases(part for it in besides for part in _parts(it))
        if self._any_part.found_in(explained.strike(text, " ")):
            return True
        own = _roots(text).difference(*map(_roots, besides))
        return len(own & self._roots) >= shared_words

    def strike(self, text: str) -> str:
        return self._to_strike.strike(text, REMOVED)


def _is_telling(fact: Fact) -> bool:
    """A value like "2" or "yes" gives nothing away outside its own sentence."""
    value = fold(fact.value).strip(".。")
    is_common = value in (*_COMMON, *_COMMON_IN_JAPANESE) or len(value.encode()) < 3
    return _is_a_name(fact) or not is_common


def _is_a_name(fact: Fact) -> bool:
    return find_slot(fact.slot or "").name == "name"


def _is_unique(fact: Fact) -> bool:
    value = fold(fact.value)
    if _is_a_name(fact):
        return " " in value or (len(value) >= 4 and not value.isascii())
    digits = sum(map(str.isdigit, value))
    if find_slot(fact.slot or "").name == "address":
        return len(value) >= 6 and digits > 0
    return " " not in value and len(value) >= 6 and digits >= 4 and not _DATE.match(value)


def _parts_of(fact: Fact) -> Iterator[str]:
    if not _is_telling(fact):
        return
    yield from _parts(f". {fact.value}" if fact.slot is None else f"- {fact.value}")
    if _is_a_name(fact):
        yield from fact.value.split()
        # A Japanese name has no space, so any cut may be the one between its two parts.
        name = "" if fact.value.isascii() or len(fact.value) > 8 else fact.value
        cuts = (it for at in range(1, len(name)) for it in (name[:at], name[at:]))
        yield from (it for it in cuts if len(it) > 1)
        yield from (name[0] + title for title in ("様", "さん", "さま") if name)


def _parts(text: str) -> Iterator[str]:
    """Names and figures. A capital that only opens a sentence makes no name."""
    text = narrow(text)
    for it in _NAME_OR_FIGURE.finditer(text):
        opens = text[max(it.start() - 2, 0) : it.start()].strip() in ("", ".", "!", "?")
        if it[0].isdigit() or not opens:
            yield it[0]
    yield from _JAPANESE_WORD.findall(text) + _DISTRICT.findall(text)


def _roots(text: str) -> set[str]:
    return {stem[:_ROOT] for stem in terms(" ".join(_SMALL_WORD.findall(text)))}
