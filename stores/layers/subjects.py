"""The people, things and organisations that facts are about, and the links between them.

A fact keeps the words by which its own message named the subject, and mentions are resolved when
they are read. So a purged message takes its name for the subject with it. A link is a fact that
names another subject, and is true for as long as that fact is.
"""

import re
from collections.abc import Collection, Sequence

from najimi.stores.layers.subject_names import is_short_for
from najimi.stores.records import Fact
from najimi.text.folding import fold
from najimi.text.terms import terms

MOST_LINKS = 2

_WHOSE = re.compile(r"^(?:(?:my|our|the|an?)\s+|(?:私|僕|うち|わが家|我が家)の)", re.IGNORECASE)
_NOBODY = ("customer", "user", "self", "myself", "彼", "彼女", "それ", "あれ", "私", "僕", "自分")


def bare(mention: str) -> str:
    """ "daughter Hana" for "My daughter Hana", and nothing for a pronoun."""
    words = _WHOSE.sub("", mention.strip()).strip(" ,.、。")[:80]
    return words if terms(words) and fold(words) not in _NOBODY else ""


def may_be_one(mention: str, other: str) -> bool:
    return is_short_for(mention, other) or is_short_for(other, mention)


def resolved(facts: Sequence[Fact], among: Sequence[Fact]) -> list[Fact]:
    """Each with its subject's fullest name. "My son" stays as it is when there are two."""
    mentions = sorted({it.about for it in among if it.about})

    def fullest(mention: str) -> str:
        longer = [it for it in mentions if is_short_for(mention, it)]
        best = max(longer, key=len, default=mention)
        return best if all(is_short_for(it, best) for it in longer) else mention

    names = {it: fullest(it) for it in {fact.about for fact in facts} if it}
    return [it.replace(about=names[it.about]) if it.about else it for it in facts]


def linked(texts: Collection[str], facts: Sequence[Fact]) -> list[Fact]:
    """The facts that lie within two links of the texts, nearest and most important first."""
    if not facts:
        return []
    words = {it.id: str(it.about) for it in facts}
    left, found = resolved(facts, facts), list[Fact]()
    for _ in range(MOST_LINKS):
        said = _Words("\n".join(texts))
        reached = {it.about for it in left if said.name(words[it.id]) or said.name(_proper(it))}
        step = [it for it in left if it.about in reached]
        found += sorted(step, key=lambda it: (it.importance, it.at), reverse=True)
        left, texts = [it for it in left if it.about not in reached], [it.text for it in step]
    return found


class _Words:
    def __init__(self, text: str) -> None:
        self._terms, self._folded = set(terms(text.replace("'s", ""))), fold(text)

    def name(self, mention: str) -> bool:
        if not mention.isascii():
            return fold(mention) in self._folded
        return bool(wanted := set(terms(mention))) and wanted <= self._terms


def _proper(fact: Fact) -> str:
    """The name in "daughter Hana" or "娘の花"."""
    about = str(fact.about)
    if about.isascii():
        return " ".join(it for it in about.split() if it[:1].isupper() and "'" not in it)
    return about.rpartition("の")[2]
