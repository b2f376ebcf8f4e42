"""Keyword search (BM25) that needs no spaces in Japanese. It lives in memory only."""

import re
import threading
from array import array
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import Stemmer
from numpy.typing import NDArray

from najimi.stores.text import JAPANESE, fold

_K1 = 0.5
_B = 0.75

_RUN = re.compile(rf"([{JAPANESE}]+)|([^\W_{JAPANESE}]+(?:(?:'|-(?=\d))[^\W_{JAPANESE}]+)*)")
_LETTERS_OR_DIGITS = re.compile(r"\d+|[^\W\d]+")
_KANJI = re.compile("[㐀-鿿]")
_ENGLISH_STOP = frozenset(
    """a about again also am an and any are as at be been but by can could did do does for from had
    has have he her him his how i i'd i'll i'm i've if in into is it it's its just me my no not of
    on or our please she should so some than that the their them then there these they this to too
    us was we were what what's when where which who why will with would you your""".split()  # noqa: SIM905
)
_JAPANESE_STOP = re.compile(
    "ください|でしょうか|ですか|ますか|ましたか|でしたか|ました|でした|ています|ません|です|ます"
    "|について|私[はのがもをに]"
)

# It keeps no cache, so that no word outlives the customer who wrote it.
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """Word stems, ids with and without their hyphen, and Japanese character pairs."""
    found: list[str] = []
    for japanese, word in _RUN.findall(_JAPANESE_STOP.sub(" ", fold(text))):
        if japanese:
            found += (japanese[start : start + 2] for start in range(len(japanese) - 1))
            found += _KANJI.findall(japanese)
        elif not word.isalpha() and any(map(str.isdigit, word)):
            parts = _LETTERS_OR_DIGITS.findall(word)
            found += dict.fromkeys(["".join(parts), *parts])
        elif word not in _ENGLISH_STOP:
            with _stemmer_lock:
                found.append(_stemmer.stemWord(word))
    return found


@dataclass(frozen=True)
class Matches:
    """An entry for each query term in each document that has it."""

    terms: int
    documents: int
    term: NDArray[np.int64]
    document: NDArray[np.int32]
    strength: NDArray[np.float64]

    def scores(self) -> NDArray[np.float32]:
        """About the share of the query that each document holds, rare terms counting most."""
        return self._shares(self.term, self.document, self.strength, self.documents)

    def of_groups(
        self, group: NDArray[np.int64], groups: int, voice: NDArray[np.float64]
    ) -> NDArray[np.float32]:
        """For each document, the same for its group as a whole. `voice` weighs its part."""
        pairs, pair = np.unique(self.term * groups + group[self.document], return_inverse=True)
        amount = np.bincount(pair, self.strength * voice[self.document])
        return self._shares(pairs // groups, pairs % groups, 2 * amount / (amount + 1), groups)[
            group
        ]

    def _shares(
        self, term: NDArray[np.int64], holder: NDArray[Any], strength: NDArray[Any], count: int
    ) -> NDArray[np.float32]:
        holders = np.maximum(np.bincount(term, minlength=self.terms), 1)
        weight = np.log1p((count - holders + 0.5) / (holders + 0.5))
        shares = np.bincount(holder, weight[term] * strength, count) / (weight.sum() or 1)
        return np.asarray(shares, np.float32)


class KeywordIndex:
    def __init__(self) -> None:
        self._postings: dict[str, array[int]] = {}  # document, count, document, count, ...
        self._lengths = array("i")
        self._total_length = 0

    def add(self, text: str) -> None:
        found, document = terms(text), len(self._lengths)
        for term, count in Counter(found).items():
            if term in self._postings:
                self._postings[term].extend((document, count))
            else:
                self._postings[term] = array("i", (document, count))
        self._lengths.append(len(found))
        self._total_length += len(found)

    def match(self, wanted: Collection[str]) -> Matches:
        postings = [self._postings.get(term, b"") for term in wanted]
        document, count = np.frombuffer(b"".join(postings), np.intc).reshape(-1, 2).T
        term = np.repeat(np.arange(len(wanted)), np.array([len(it) // 2 for it in postings], int))
        length = np.array(self._lengths)[document] * (
            len(self._lengths) / (self._total_length or 1)
        )
        strength = count * (_K1 + 1) / (count + _K1 * (1 - _B + _B * length))
        return Matches(len(wanted), len(self._lengths), term, document, strength)
