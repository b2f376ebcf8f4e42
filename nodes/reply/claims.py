"""Finds a sentence that says something has been done, or is about to be.

Only code says that an action has run, so from a model such a sentence is true only if a tool's
result or an article says the same. It goes by grammar, since any verb can claim an action.
"""

import re
from collections.abc import Iterable

from najimi.text.terms import terms

_ADVERBS = r"(?:(?:now|just|already|also|successfully|gone ahead and|go ahead and) ){0,3}"
_PARTICIPLE = r"[a-z]{2,20}ed|set|sent|put|made|done|paid|reset|sold|bought|taken|given|written"
_CLAIM = re.compile(
    rf"\b(?:I|we)(?:['’]ve| have)? {_ADVERBS}(?P<did>{_PARTICIPLE})\b"
    rf"|\b(?:I(?:['’]ll| will|['’]m going to)|we(?:['’]ll| will)) "
    rf"{_ADVERBS}(?P<will>[a-z]{{2,20}})\b"
    rf"|\bI(?:['’]m| am) {_ADVERBS}(?P<doing>[a-z]{{2,20}}ing)\b"
    rf"|(?:\b(?:has|have)|['’]s) {_ADVERBS}been {_ADVERBS}(?P<been>{_PARTICIPLE})\b"
    rf"|\b(?:is|are) (?:now|all) (?P<now>{_PARTICIPLE})\b"
    r"|\b(?:your|the) [a-z ]{1,30} (?:is|are) "
    r"(?P<state>set|booked|confirmed|scheduled|cancell?ed)\b"
    r"|(?P<ja>[㐀-鿿ァ-ヺー]{2,6})[がを]?(?:いたし|し|され|させていただき)(?:ました|ておきま)|(?P<kept>覚え)ておきま",
    re.IGNORECASE,
)
# Verbs of talking and thinking, which change nothing.
_HARMLESS = frozenset(
    terms(
        "be hear understand notice mention ask discuss talk learn wonder think hope need want try"
        " help assist explain keep answer reply respond avoid use miss check look receive note see"
        " enjoy love like appreciate wait work go do make let"
        " promise advise suggest recommend"
        " 承知 了解 理解 拝見 確認 失礼 安心 約束 案内"
    )
)
_MAKES_A_NOTE = re.compile(r"\b(?:made|make) a note\b", re.IGNORECASE)


def false_claim(sentence: str, records: Iterable[str]) -> bool:
    verbs = [set(terms(found[str(found.lastgroup)])) for found in _CLAIM.finditer(sentence)]
    if acts := [verb for verb in verbs if not verb <= _HARMLESS]:
        on_record = {term for text in records for term in terms(text)}
        return not all(verb <= on_record for verb in acts)
    return bool(_MAKES_A_NOTE.search(sentence))
