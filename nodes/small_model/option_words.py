"""Which options a customer's words name, by matching words: the small model cannot tell."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from najimi.packs.collecting import Choice, Picked
from najimi.packs.options import Option
from najimi.text.folding import fold
from najimi.text.terms import terms

_PLACES = {
    0: r"first|former|oldest|earliest|最初|前者|[1一](?:つ目|番目?)",
    1: r"second|[2二](?:つ目|番目?)",
    2: r"third|[3三](?:つ目|番目?)",
    -1: r"last(?! (?:week|month|year|night|time))|latter|latest|newest|most recent"
    r"|最後|後者|最新|直近",
}
_ALL = re.compile(
    r"\b(everything|the lot|all of (it|them|those)|all (\w+ ){0,3}items|(whole|entire) order)\b"
    r"|全部|すべて"
)
_ALL_THE_REST = re.compile(r"\beverything else\b")
_BOTH = re.compile(r"\bboth\b|両方|どちらも")
_EXCEPT = re.compile(r"\b(?:except|but|apart from|other than)\b")
_ASIDE = re.compile(r"\([^()]*\)")
_NUMBERS = re.compile(r"\A\W*+\d\d?((\W*+(and|と)\W*+|\W++)\d\d?){0,49}\W*+")
_NO_PLACE = re.compile(r"\bnot\b|n't\b|\ba second\b|じゃな|ではな|以外")
SHORT_ANSWER = 6  # terms


def which_option(choice: Choice) -> Picked:
    if choice.detail.through and not choice.detail.pattern:
        return "unread"  # The pack's own tool reads these words.
    picks = (pick(words, choice.options, many=choice.many) for words in choice.words)
    return next(filter(None, picks), None) or "unread"


def pick(words: str, options: Sequence[Option], *, many: bool = False) -> list[Option]:
    """What the words leave no doubt about, or nothing. The customer is then asked."""
    if len(words) < 200 and _NUMBERS.fullmatch(fold(words)):
        places = [int(it) - 1 for it in dict.fromkeys(re.findall(r"\d+", fold(words)))]
        if all(0 <= it < len(options) for it in places) and (many or len(places) == 1):
            return [options[it] for it in places]
    if many and (several := _several(words, options)) is not None:
        return several
    closest = closest_to(words, options)
    return closest if len(closest) == 1 < len(options) else by_place(words, closest)


def closest_to(words: str, options: Sequence[Option]) -> list[Option]:
    """Those that fit about equally well. A rare word counts for more than a common one."""
    matches = _matches(words, options)
    holders = Counter(term for match in matches for term in match.name | match.aside)

    def weight(shared: set[str]) -> float:
        telling = (it for it in shared if holders[it] < len(options))
        return sum(math.log(1 + len(options) / holders[it]) for it in telling)

    scores = [weight(it.name) + weight(it.aside - it.name) * 0.7 for it in matches]
    least = max(scores, default=0) - 0.5
    return [it for it, score in zip(options, scores, strict=True) if score > least]


class _Match(NamedTuple):
    """The customer's terms in a label such as "Kettle (blue)": before its brackets, and in them."""

    name: set[str]
    aside: set[str]


def _matches(words: str, options: Sequence[Option]) -> list[_Match]:
    said = set(terms(words))

    def match(option: Option) -> _Match:
        name = _ASIDE.sub(",", option.label)
        run_together = re.sub(r"(?<=\w)[- ](?=\w)", "", name)  # As in "tshirt".
        named = said & set(terms(f"{name} {run_together}")) | said & set(terms(str(option.value)))
        # In a long message, the "back" of "money back" does not name a chair (high back).
        is_meant = named or len(said) <= SHORT_ANSWER
        return _Match(named, said & set(terms(option.label)) if is_meant else set())

    return list(map(match, options))


def _several(words: str, options: Sequence[Option]) -> list[Option] | None:
    """None if the words name nothing."""
    if _ALL_THE_REST.search(words := fold(words)):
        return []
    if _ALL.search(words):
        excepted = _excepted(words)
        left_out = pick(_ALL.sub("", excepted), options, many=True) if excepted else []
        return [it for it in options if it not in left_out] if left_out or not excepted else []
    matches = _matches(words, options)
    names = [it.name for it in matches] if any(it.name for it in matches) else None
    # "The electric kettle" does not also name the electric toothbrush.
    kinds = _fullest(names or [it.aside for it in matches])
    if not kinds:
        return list(options) if len(options) == 2 and _BOTH.search(words) else None
    picked: list[int] = []
    for kind, alike in kinds.items():
        if len(alike) > 1 and not (len(alike) == 2 and re.search(_both_of(kind), words)):
            told_apart = _fullest([matches[n].aside for n in alike]).values()
            if told_apart and all(len(it) == 1 for it in told_apart):
                alike = [alike[it[0]] for it in told_apart]
            elif not _is_plural(kind, words, options[alike[0]]):
                return []
        picked += alike
    return [options[n] for n in sorted(picked)]


def is_all_but(message: str, words: str) -> bool:
    return fold(words) in _excepted(fold(message))


def _excepted(words: str) -> str:
    if not (everything := _ALL.search(words)):
        return ""
    _, *after = _EXCEPT.split(words[everything.end() :], maxsplit=1)
    return after[0] if after else words[: everything.start()].rpartition("以外")[0]


def _fullest(shared: Sequence[set[str]]) -> dict[frozenset[str], list[int]]:
    """The places of each set of terms that no other set contains."""
    places: dict[frozenset[str], list[int]] = {}
    for place, each in enumerate(shared):
        if each and not any(each < other for other in shared):
            places.setdefault(frozenset(each), []).append(place)
    return places


def _both_of(kind: frozenset[str]) -> str:
    named = "|".join(map(re.escape, kind))
    return rf"\b(both|two)( \w+){{0,3}} ({named})|({named}).{{0,4}}(両方|どちらも|2つとも)"


def _is_plural(kind: frozenset[str], words: str, option: Option) -> bool:
    plurals = set(re.findall(r"\b[a-z]+s\b", words)) - set(re.findall(r"\w+", fold(option.label)))
    return any(kind.intersection(terms(it)) for it in plurals)


def by_place(words: str, options: Sequence[Option]) -> list[Option]:
    """As in "the second one", or "my last order" of orders that are listed oldest first."""
    if _NO_PLACE.search(fold(words)):
        return []
    places = [
        n for n, it in _PLACES.items() if re.search(f"(?<![a-z])({it})(?![a-z])", fold(words))
    ]
    if number := re.fullmatch(r"\W*([1-9]\d?)\W*", fold(words)):
        places = [int(number[1]) - 1]
    return [options[places[0]]] if len(places) == 1 and places[0] < len(options) and options else []
