"""The things that a tool returned, and which of them a customer's words name."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from najimi.errors import InputError
from najimi.text.folding import fold
from najimi.text.language import Language
from najimi.text.terms import terms

MOST_OPTIONS = 50
_PLACES = {
    0: r"first|former|oldest|earliest|最初|前者|[1一](?:つ目|番目?)",
    1: r"second|[2二](?:つ目|番目?)",
    2: r"third|[3三](?:つ目|番目?)",
    -1: r"last(?! (?:week|month|year|night|time))|latter|latest|newest|most recent"
    r"|最後|後者|最新|直近",
}
_ALL = re.compile(r"\b(everything|all of (it|them)|all (\w+ ){0,3}items|whole order)\b|全部|すべて")
_BUT = re.compile(r"\b(except|but|apart from|other than)\b|以外")


class Option(NamedTuple):
    value: Any
    label: str


def options_of(returned: object, language: Language) -> list[Option]:
    """Each is plain text, or has a `value` and a `label`."""

    def option(item: object) -> Option:
        if not isinstance(item, Mapping):
            return Option(item, str(item))
        label = item["label"]
        return Option(item["value"], str(label[language] if isinstance(label, Mapping) else label))

    try:
        if not isinstance(returned, list):
            raise KeyError
        return list(map(option, returned))
    except KeyError:
        raise InputError("`among` needs a list of texts, or of a `value` and a `label`") from None


def named_in(words: str, options: Sequence[Option]) -> list[Option]:
    """Those whose whole label is in the words. "10G" does not name "0G", nor 東京都 京都."""
    rest, found = fold(words), []
    for option in sorted(options, key=lambda it: -len(it.label)):
        whole = rf"(?<![a-z\d]){re.escape(fold(option.label))}(?![a-z\d])"
        rest, count = re.subn(whole, "\0", rest)
        found += [option] * bool(count)
    return found


def pick(words: str, options: Sequence[Option], *, many: bool = False) -> list[Option]:
    """What the words leave no doubt about, or nothing. The customer is then asked."""
    if many and _ALL.search(fold(words)):
        _, *excepted = _BUT.split(fold(words), maxsplit=1)
        left_out = pick(excepted[-1], options, many=True) if excepted else []
        return [it for it in options if it not in left_out] if left_out or not excepted else []
    said, held = set(terms(words)), [set(terms(f"{it.label} {it.value}")) for it in options]
    holders = Counter(term for each in held for term in each)
    shared = [{it for it in said & each if holders[it] < len(options)} for each in held]
    if many:
        # Of "blue kettle" and "red kettle", "the blue kettle" names the one that it says more of.
        best = [n for n, it in enumerate(shared) if it and not any(it < other for other in shared)]
        is_clear = all(sum(shared[n] == it for it in shared) == 1 for n in best)
        if best:
            return [options[n] for n in best] if is_clear else []
    elif any(shared):
        scores = [sum(math.log(1 + len(options) / holders[it]) for it in each) for each in shared]
        first, second = sorted(scores)[:-3:-1]
        if first > second + 0.5:
            return [options[scores.index(first)]]
        options = [it for it, score in zip(options, scores, strict=True) if score > first - 0.5]
    return by_place(words, options)


def by_place(words: str, options: Sequence[Option]) -> list[Option]:
    """As in "the second one", or "my last order" of orders that are listed oldest first."""
    places = [
        n for n, it in _PLACES.items() if re.search(f"(?<![a-z])({it})(?![a-z])", fold(words))
    ]
    if number := re.fullmatch(r"\W*([1-9]\d?)\W*", fold(words)):
        places = [int(number[1]) - 1]
    return [options[places[0]]] if len(places) == 1 and places[0] < len(options) and options else []
