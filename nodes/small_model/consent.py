"""Whether a customer's answer to a yes-or-no question is yes, no, or neither."""

from najimi.nodes.judge.consent import MEANS
from najimi.nodes.small_model.asking import FewShot, SmallModel, as_shown, likeliest
from najimi.text.length import clip

QUESTION = FewShot.load("consent")
SURE_FROM = 0.7


def did_they_agree(model: SmallModel, question: str, answer: str) -> bool | None:
    shown = as_shown(clip(answer, 300), clip(question, 160))
    odds = QUESTION.odds(model, shown, ("yes", "no", "other"))
    return MEANS.get(likeliest(odds)) if max(odds.values()) >= SURE_FROM else None
