"""Finding known phrases in a text as whole words, in time that is linear however many there are."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from najimi.text.language import JAPANESE
from najimi.text.spelling import narrow

_LETTER = rf"[^\W_{JAPANESE}]"
# "gluten-free" and an email address are one word each. Japanese is taken a character at a time.
_WORD = re.compile(rf"{_LETTER}++(?:[-@._+]{_LETTER}++)*+|[{JAPANESE}]")
_DIGITS = re.compile(r"\+?\(?\d(?:[\s().\-ー]{0,2}\d){5,}+", re.ASCII)
_PHONE_DIGITS = 9  # at the least, without a country code or a leading zero
_MOST_GROUPS = 7
_KANJI, _KATAKANA = re.compile("[々㐀-鿿]"), re.compile("[ァ-ヺー]")
_ENDS_A_PLACE = "都道府県市区町村郡"
_AFTER_A_NAME = "様氏殿君"
_LONGEST = 24  # words; the rest of a longer phrase is known by a checksum

Span = tuple[int, int]


class _End(NamedTuple):
    words: int
    checksum: int


class Phrases:
    """The name Will is not in "I will", nor Free in "gluten-free", nor 京都 in 東京都.

    With `loosely`, letter case and the edges of Japanese words do not count.
    """

    def __init__(self, phrases: Iterable[str], *, loosely: bool = False) -> None:
        self._loosely = loosely
        self._tree: dict[str, Any] = {}
        self._numbers: set[str] = set()
        self._numbers_at_home: set[str] = set()
        for phrase in {unicodedata.normalize("NFKC", it).strip(" .。") for it in phrases}:
            if _DIGITS.fullmatch(phrase):
                self._numbers.add(_number(groups := re.findall(r"\d+", phrase)))
                self._numbers_at_home.update(_without_country_code(groups))
            elif words := _WORD.findall(phrase):
                node = self._tree
                for word in words[:_LONGEST]:
                    node = node.setdefault(word.casefold(), {})
                is_a_name = len(words) == 1 and words[0].isalpha() and words[0].istitle()
                end = _End(len(words), sum(hash(it.casefold()) for it in words))
                needs_capital = node.setdefault("", {})
                needs_capital[end] = is_a_name and needs_capital.get(end, not loosely)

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
            if any(map(self._is_a_known_number, _numbers_in(run[0]))):
                yield run.span()
        words = list(_WORD.finditer(text))
        keys = [it[0].casefold() for it in words]
        sums = [0, *accumulate(map(hash, keys))]
        for first, word in enumerate(words):
            node, at = self._tree, first
            while at < len(keys) and (node := node.get(keys[at], {})):
                at += 1
                for end, needs_capital in node.get("", {}).items():
                    last = min(first + end.words, len(words))
                    span = word.start(), words[last - 1].end()
                    if (
                        sums[last] - sums[first] == end.checksum
                        and not (needs_capital and word[0].islower())
                        and (self._loosely or _stands_alone(text, *span))
                    ):
                        yield span

    def _is_a_known_number(self, groups: list[str]) -> bool:
        number = _number(groups)
        return number in self._numbers_at_home or not self._numbers.isdisjoint(
            [number, *_without_country_code(groups)]
        )


def _numbers_in(run: str) -> Iterator[list[str]]:
    """Two numbers may stand side by side, so any groups of digits in a row can be one."""
    groups = re.findall(r"\d+", run)
    for end in range(1, len(groups) + 1):
        yield from (groups[start:end] for start in range(max(end - _MOST_GROUPS, 0), end))


def _number(groups: list[str]) -> str:
    """A phone number is grouped in many ways. The postcode 530-0001 is not the order 5300001."""
    digits = "".join(groups).lstrip("0")
    return digits if len(digits) >= _PHONE_DIGITS else "-".join(groups)


def _without_country_code(groups: list[str]) -> list[str]:
    digits = "".join(groups).removeprefix("00")
    cuts = (digits[length:].lstrip("0") for length in (1, 2, 3))
    return [] if digits.startswith("0") else [it for it in cuts if len(it) >= _PHONE_DIGITS]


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
