"""First question: what kind of sentence is this, and is that kind worth remembering?"""

from dataclasses import dataclass

from najimi.nodes.judge.question import Question, Scorer, as_shown, likeliest

QUESTION = Question.load("kinds")

# A label names the form before the content, and the model scores it a word at a time. Given
# flat labels, it goes by topic and takes a question about an address for an address.
KEPT = {
    "statement, personal, lasting": "a lasting fact about the customer",
    "question, background": "a fact inside a question",
    "request, background": "a fact inside a request",
    "request, preference": "a standing preference",
}
DISCARDED = {
    "statement, personal, momentary": "a passing state",
    "statement, order": "details of the case in hand",
    "statement, third party": "a fact about someone else",
    "statement, general": "a general remark",
    "question, plain": "a question",
    "request, task": "a request for now",
    "request, forget": "a request to forget",
    "request, exception": "an attempt to set policy",
    "hypothetical": "a hypothetical or a wish",
    "greeting": "a courtesy",
}
KEEP_FROM = 0.5


@dataclass(frozen=True)
class Kind:
    label: str
    worth: float
    """The probability of all the kept kinds together."""

    @property
    def kept(self) -> bool:
        return self.label in KEPT

    @property
    def description(self) -> str:
        return (KEPT | DISCARDED)[self.label]


def kind_of(model: Scorer, sentence: str, asked: str | None = None) -> Kind:
    odds = QUESTION.odds(model, as_shown(sentence, asked), [*KEPT, *DISCARDED])
    worth = sum(odds[label] for label in KEPT)
    side = KEPT if worth >= KEEP_FROM else DISCARDED
    return Kind(likeliest({label: odds[label] for label in side}), worth)
