"""A small model misreads articles, so it only picks the passage, and code quotes that."""

import re
from collections.abc import Iterator, Sequence

from najimi.nodes.recall.notes import fills_a_slot
from najimi.nodes.reply.links import as_plain_text
from najimi.nodes.reply.not_knowing import DONT_KNOW
from najimi.nodes.small_model.asking import FewShot, SmallModel
from najimi.nodes.state import State
from najimi.stores.records import Hit
from najimi.stores.search.ranking import RELEVANT
from najimi.text.language import Language
from najimi.text.length import clip, within_tokens
from najimi.text.sentences import sentences
from najimi.text.terms import terms

ABOUT, ANSWERS = FewShot.load("about"), FewShot.load("answers")
LEAD = {"en": "Our help centre says:", "ja": "ヘルプ記事には、次のように書かれています。"}
ON_RECORD = {"en": ' I do have this on record: "{}"', "ja": "なお、「{}」と記録しております。"}
_OF_THEMSELF = re.compile(r"\b(?:I|me|my|our|us)\b|私|僕|うちの", re.IGNORECASE)

MOST_READ = 2
LONGEST_PASSAGE = 300  # tokens
# The model takes most passages on the subject for an answer, so search has to be sure as well.
ANSWERS_FROM, FOUND_FROM = 0.99, 0.7
ABOUT_THE_COMPANY_FROM = 0.5
SAME_ADVICE_FROM = 0.5


def is_about_the_company(model: SmallModel, question: str) -> bool:
    odds = ABOUT.odds(model, clip(question, 300), ("company", "customer", "chat"))
    return odds["company"] >= ABOUT_THE_COMPANY_FROM


def passage_that_answers(model: SmallModel, state: State, question: str) -> Hit | None:
    def odds(hit: Hit) -> float:
        text = " ".join(within_tokens(f"{hit.title}: {hit.text}", LONGEST_PASSAGE).split())
        shown = f"Text: {text}\nQuestion: {clip(question, 300)}"
        return ANSWERS.odds(model, shown, ("covered", "missing"))["covered"]

    # Search has seen the conversation, so its order decides among those that would do.
    close = (hit for hit in _without_failed_advice(state) if hit.score >= FOUND_FROM)
    return next((hit for hit in close if odds(hit) >= ANSWERS_FROM), None)


def quotation(passage: Hit, language: Language) -> str:
    return f"{LEAD[language]}\n{as_plain_text(passage.text).strip()}"


def no_answer(state: State, question: str, language: Language) -> str:
    """The model cannot tell whether their own detail is the answer, so code quotes it."""
    details = (it for it in state["recalled"] if fills_a_slot(it) and it.relevance >= RELEVANT)
    closest = max(details, key=lambda it: it.relevance, default=None)
    if closest is None or not _OF_THEMSELF.search(question):
        return DONT_KNOW[language]
    return DONT_KNOW[language] + ON_RECORD[language].format(clip(closest.text, 200))


def _without_failed_advice(state: State) -> Iterator[Hit]:
    entries = (entry for recalled in state["cases"] for entry in recalled.case.entries)
    failed = [set(terms(entry.text)) for entry in entries if entry.result == "failed"]
    for hit in state["passages"][:MOST_READ]:
        if text := "".join(it for it in sentences(hit.text) if not _advises(it, failed)):
            yield hit.replace(text=text)


def _advises(sentence: str, advice: Sequence[set[str]]) -> bool:
    words = set(terms(sentence))
    return any(len(words & tried) >= SAME_ADVICE_FROM * max(len(tried), 1) for tried in advice)
