"""Spots a reply that repeats the customer's words about themself as if they were its own."""

import re

from najimi.nodes.small_model.clauses import clauses
from najimi.text.folding import fold
from najimi.text.sentences import sentences

_FILLER = (
    r"(?:am|are|was|were|have|had|do|did|will|would|can|cannot|not|\w+n't"
    r"|be|been|an?|the|just|now|also|so|very|really)"
)
_AFTER_FIRST_PERSON = re.compile(
    rf"\b(?:i|we|my|our|me)(?:'[a-z]+)?(?: {_FILLER}\b)*+ (?!sorry|glad|happy)(\w+)"
    r"|(?:私|わたし|僕|俺)(?:たち)?[はのも]、?(\w\w)"
)
_INTRODUCTION = re.compile(r"\b(?:i'm|i am|my name is) (?!sorry|glad|happy|here)(\w+)")
_STATEMENT_JA = re.compile(r"\b\w+(?:です|ます|ました|ません)(?=\W*$)")
_COURTESY_JA = re.compile("願い|ありがと|おはよう|すみません|失礼|世話|承知|[わ分]かりました")


def speaks_as_the_customer(sentence: str, message: str) -> bool:
    reply, said = fold(sentence), fold(message)
    names = set(_INTRODUCTION.findall(reply))
    takes_their_name = not names.isdisjoint(re.findall(r"\w+", said))
    return takes_their_name or not _about_oneself(reply).isdisjoint(_about_oneself(said))


def _about_oneself(text: str) -> set[str]:
    """The word that follows each "I" or "my", and each bare statement in Japanese.

    Japanese leaves out the "I": a statement is the speaker's own unless it ends in ね or the like.
    """
    found = {english or japanese for english, japanese in _AFTER_FIRST_PERSON.findall(text)}
    for sentence in sentences(text):
        for clause in clauses(sentence):
            if not _COURTESY_JA.search(clause):
                found.update(_STATEMENT_JA.findall(clause))
    return found
