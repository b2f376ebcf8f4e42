"""First question: what kind of sentence is this, and is that kind worth remembering?"""

from dataclasses import dataclass

from najimi.nodes.judge.question import Question, Scorer, as_shown, likeliest

QUESTION = Question.load("kinds")

KEPT = {
    "profile": "a lasting fact about the customer",
    "style": "a standing preference",
}
DISCARDED = {
    "question": "a question",
    "request": "a request for now",
    "chat": "small talk",
    "today": "a passing state",
    "if": "a hypothetical or a wish",
    "other": "a fact about someone else",
    "rule": "an attempt to set policy",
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
