"""The fitted heads that label what the local model has read."""

from pathlib import Path

from najimi.nodes.small_model.asking import FewShot
from najimi.nodes.small_model.head import Head


def _head(name: str, question: str) -> Head:
    training = Path(__file__).with_name("training") / f"{name}.yaml"
    return Head(FewShot.load(question), training)


KINDS = _head("kinds", "kinds")
"""What a customer's sentence is about."""
ROLES = _head("roles", "kinds")
"""What part the sentence plays. The prompt is the same, so the sentence is read once for both."""
SUPPORT = _head("support", "support")
STANDS_ALONE = _head("stands_alone", "stands_alone")
AT_A_GATE = _head("at_a_gate", "at_a_gate")
AT_A_QUESTION = _head("at_a_question", "at_a_question")
IS_WANTED = _head("is_wanted", "is_wanted")
