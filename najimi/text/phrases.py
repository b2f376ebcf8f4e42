"""Finding known phrases in a text as whole words, in time that is linear however many there are."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from najimi.text.language import JAPANESE
from najimi.text.spelling import narrow

_LETTER = rf"[^\W_{JAPANESE}]"
# "gluten-free" and an email address are one word each. Japanese is taken a character at a time.
_WORD = re.compile(rf"{_LETTER}++(?:[-@._+]{_LETTER}++)*+|[{JAPANESE}]")
_DIGITS = re.compile(r"\+?\(?\d(?:[\s().\-ー]{0,2}\d){5,}+", re.ASCII)
_SAME_NUMBER = 9  # The last nine digits are the same with a country code and without.
_KANJI, _KATAKANA = re.compile("[々㐀-鿿]"), re.compile("[ァ-ヺー]")
_ENDS_A_PLACE = "都道府県市区町村郡"
_AFTER_A_NAME = "様氏殿君"
_LONGEST = 24  # words; a longer phrase is known by its start

Span = tuple[int, int]


class _End(NamedTuple):
    words: int
    needs_capital: bool


class Phrases:
    """The name Will is not in "I will", nor Free in "gluten-free", nor 京都 in 東京都.

    With `loosely`, letter case and the edges of Japanese words do not count.
    """

    def __init__(self, phrases: Iterable[str], *, loosely: bool = False) -> None:
        self._loosely = loosely
        self._tree: dict[str, Any] = {}
        self._numbers: set[str] = set()
        for phrase in {unicodedata.normalize("NFKC", it).strip(" .。") for it in phrases}:
            if _DIGITS.fullmatch(phrase):
                self._numbers.add(re.sub(r"\D", "", phrase)[-_SAME_NUMBER:])
            elif words := _WORD.findall(phrase):
                node = self._tree
                for word in words[:_LONGEST]:
                    node = node.setdefault(word.casefold(), {})
                is_a_name = len(words) == 1 and words[0].isalpha() and words[0].istitle()
                known = node.get("", _End(0, needs_capital=not loosely))
                node[""] = _End(len(words), is_a_name and known.needs_capital)

    def found_in(self, text: str) -> bool:
        if not (self._tree or self._numbers):
            return False
        return any(self._spans(narrow(unicodedata.normalize("NFKC", text))))

    def strike(self, text: str, blank: str) -> str:
        pieces, position = [], 0
        for start, end in sorted(self._spans(narrow(text)), key=lambda it: (it[0], -it[1])):
            pieces += [text[position:start], blank] if start >= position else []
            position = max(position, end)
        left = "".join(pieces) + text[position:]
        # Half-width kana are found only once they are widened, which moves the positions.
        return blank if self.found_in(left.replace(blank, " ")) else left

    def _spans(self, text: str) -> Iterator[Span]:
        for run in _DIGITS.finditer(text) if self._numbers else ():
            if not self._numbers.isdisjoint(_numbers_in(run[0])):
                yield run.span()
        words = list(_WORD.finditer(text))
        keys = [it[0].casefold() for it in words]
        for first, word in enumerate(words):
            node, at = self._tree, first
            while at < len(keys) and (node := node.get(keys[at], {})):
                at += 1
                if (end := node.get("")) and not (end.needs_capital and word[0].islower()):
                    span = word.start(), words[min(first + end.words, len(words)) - 1].end()
                    if self._loosely or _stands_alone(text, *span):
                        yield span


def _numbers_in(run: str) -> Iterator[str]:
    """Two numbers may stand side by side, so one can end with any group of digits."""
    groups, digits = re.findall(r"\d+", run), ""
    for last, group in enumerate(groups):
        digits = (digits + group)[-_SAME_NUMBER:]
        yield digits
        shorter = ("".join(groups[first : last + 1]) for first in range(max(last - 3, 0), last + 1))
        yield from (it for it in shorter if len(it) < _SAME_NUMBER)


def _stands_alone(text: str, start: int, end: int) -> bool:
    before, after = text[start - 1 : start], text[end : end + 1]
    if _KATAKANA.match(text[start]) and _KATAKANA.match(before):
        return False
    if _KATAKANA.match(text[end - 1]) and _KATAKANA.match(after):
        return False
    if not _KANJI.match(text[start]):
        return True
    if _KANJI.match(before) and before not in _ENDS_A_PLACE:
        return False
    # Two kanji are still a word in 京都在住. One is not in 金属, nor in お金.
    runs_on = _KANJI.match(after) and after not in _AFTER_A_NAME
    return end - start > 1 or not (runs_on or before in ("お", "ご"))
