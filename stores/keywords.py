"""Keyword search (BM25) that needs no spaces in Japanese. It lives in memory only."""

import math
import re
import threading
from array import array
from collections import Counter

import numpy as np
import snowballstemmer
from numpy.typing import NDArray

from najimi.stores.text import JAPANESE, fold

_K1 = 1.2
_B = 0.6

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

_stemmer = snowballstemmer.stemmer("english")
_stemmer_lock = threading.Lock()


def terms(text: str, stems: dict[str, str]) -> list[str]:
    """Word stems, ids with and without their hyphen, and Japanese character pairs.

    `stems` is the caller's cache, so that no word outlives the customer who wrote it.
    """
    found: list[str] = []
    for japanese, word in _RUN.findall(_JAPANESE_STOP.sub(" ", fold(text))):
        if japanese:
            found += (japanese[start : start + 2] for start in range(len(japanese) - 1))
            found += _KANJI.findall(japanese)
        elif any(map(str.isdigit, word)):
            parts = _LETTERS_OR_DIGITS.findall(word)
            found += dict.fromkeys(["".join(parts), *parts])
        elif word not in _ENGLISH_STOP:
            if word not in stems:
                with _stemmer_lock:
                    stems[word] = _stemmer.stemWord(word)
            found.append(stems[word])
    return found


class KeywordIndex:
    def __init__(self) -> None:
        self._postings: dict[str, array[int]] = {}  # document, count, document, count, ...
        self._lengths = array("i")
        self._stems: dict[str, str] = {}

    def add(self, text: str) -> None:
        counts = Counter(terms(text, self._stems))
        for term, count in counts.items():
            self._postings.setdefault(term, array("i")).extend((len(self._lengths), count))
        self._lengths.append(counts.total())

    def scores(self, query: str) -> NDArray[np.float32]:
        """About the share of the query that each document holds, rare terms counting most."""
        lengths = np.array(self._lengths, dtype=np.float32)
        scores = np.zeros_like(lengths)
        if not lengths.any():
            return scores
        damping = _K1 * (1 - _B + _B * lengths / lengths.mean())
        attainable = 0.0
        for term in set(terms(query, {})):
            documents, counts = np.array(self._postings.get(term, ()), np.int32).reshape(-1, 2).T
            holders = max(len(documents), 1)
            weight = math.log(1 + (len(lengths) - holders + 0.5) / (holders + 0.5))
            attainable += weight
            scores[documents] += weight * counts * (_K1 + 1) / (counts + damping[documents])
        return scores / np.float32(attainable or 1)
