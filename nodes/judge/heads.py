"""The fitted heads that label what the local model has read."""

from pathlib import Path

from najimi.models.heads import Head
from najimi.models.prompts import FewShot


def _head(name: str, question: str) -> Head:
    training = Path(__file__).parent / "training" / f"{name}.yaml"
    return Head(FewShot.load(question, __package__), training)


KINDS = _head("kinds", "kinds")
"""What a customer's sentence is about. `understand` uses it too."""
ROLES = _head("roles", "kinds")
"""What part it plays. The prompt is the same, so the sentence is read once for both."""
SUPPORT = _head("support", "support")
STANDS_ALONE = _head("stands_alone", "stands_alone")
