"""How well each record answers a query, one signal at a time. A record's score is their sum.

The weights were fitted on LoCoMo, LongMemEval, JSQuAD and BEAM together, and rounded.
"""

from datetime import datetime

import numpy as np

from najimi.stores.search.corpus import Corpus
from najimi.stores.search.record_arrays import LAYERS, NONE, Table
from najimi.stores.vectors.chroma import Vectors
from najimi.text.date_mentions import mentions
from najimi.text.terms import terms

MEANING = 0.5
KEYWORDS = 0.5
THREAD = 0.25
AFTER_A_QUESTION = 0.5
TWO_BEFORE = 0.28
OF_A_BOTS_ANSWER = 0.75
OF_A_BOTS_QUESTION = 0.25
SPEAKER = 0.1
SAID_THEN = 0.2
HAPPENED_THEN = 0.1
OPENING = 0.11
BY_A_BOT = -0.2

DAYS_OF_SLACK = 4
BOTS_SHARE_OF_A_THREAD = 0.3


def measure(corpus: Corpus, text: str, meaning: Vectors | None, at: datetime) -> dict[str, Vectors]:
    """`meaning` is `Corpus.similarities`, scaled to 0 for unrelated texts and 1 for the same."""
    table, wanted = corpus.columns.table, set(terms(text))
    named = [it for it in corpus.columns.speakers.values() if it[1] and it[1] <= wanted]
    # A speaker is found by what they said, not by who greeted them.
    matches = corpus.keywords.match(wanted.difference(*(name for _, name in named)))
    signals = {"keywords": KEYWORDS * matches.scores()}
    own = signals["keywords"]
    if meaning is not None:
        direct, widened = MEANING * meaning
        # Among messages it also lifts other conversations on the topic, over the one that is meant.
        widened = np.where(table.layer == LAYERS.index("transcript"), direct, widened)
        signals |= {"meaning": direct, "resemblance": widened - direct}
        own = own + widened
    # The extra 0 at the end is what NONE, as an index, finds.
    stands_out = np.append(np.maximum(own - own.mean(), 0), np.float32(0))
    signals["neighbours"] = _neighbours(table, stands_out)
    voice = np.where(table.by_a_bot, BOTS_SHARE_OF_A_THREAD, 1)
    signals["thread"] = THREAD * matches.of_groups(table.group, corpus.columns.groups, voice)
    signals["standing"] = np.asarray(OPENING * table.opens_group + BY_A_BOT * table.by_a_bot)
    if len(named) == 1:
        signals["speaker"] = SPEAKER * (table.speaker == named[0][0])
    if (
        dated := _dates(table, text, at if at.utcoffset() else at + corpus.columns.offset)
    ) is not None:
        signals["dates"] = dated
    return signals


def _neighbours(table: Table, stands_out: Vectors) -> Vectors:
    lent = AFTER_A_QUESTION * stands_out[table.question] + TWO_BEFORE * stands_out[table.two_before]
    # A bot spells out what it was asked about, so its answer is the best sign of the question's.
    # The other way round counts for less, or each exchange would take two places among the hits.
    answers = np.flatnonzero(table.prompt != NONE)
    lent[answers] = OF_A_BOTS_QUESTION * stands_out[table.question[answers]]
    lent[table.prompt[answers]] = OF_A_BOTS_ANSWER * stands_out[answers]
    return np.asarray(lent)


def _dates(table: Table, text: str, at: datetime) -> Vectors | None:
    """Said in a period that the query names or near it, or speaking of a day in it."""
    each = []
    for mention in mentions(text, at.date(), "past")[:4]:
        first, last = mention.first_day.toordinal(), mention.day_after.toordinal() - 1
        days_off = np.maximum(np.maximum(first - table.day, table.day - last), 0)
        happened = (first <= table.event_day) & (table.event_day <= last)
        each.append(SAID_THEN * np.exp(-days_off / DAYS_OF_SLACK) + HAPPENED_THEN * happened)
    return np.max(each, axis=0) if each else None
