"""Third question: how does a new statement stand to a memory?"""

from najimi.models.interpreter import SmallModel
from najimi.models.prompts import FewShot, likeliest
from najimi.text.length import clip

QUESTION = FewShot.load("relations", __package__)

RELATIONS = ("same", "changed", "ended", "separate")
# Acting on a memory by mistake costs more than keeping two.
ACT_FROM = 0.6
LONGEST_MEMORY = 160


def relation_of(model: SmallModel, statement: str, memory: str) -> str:
    # The statement comes first, so that the model reads it once for all the memories.
    shown = f"New: {' '.join(statement.split())}\nOld: {clip(memory, LONGEST_MEMORY)}"
    odds = QUESTION.odds(model, shown, RELATIONS)
    relation = likeliest(odds)
    return relation if odds[relation] >= ACT_FROM else "separate"
