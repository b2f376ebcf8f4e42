"""Third question: how does a new statement stand to a memory?"""

from najimi.nodes.small_model.asking import FewShot, SmallModel, likeliest
from najimi.text.length import clip

QUESTION = FewShot.load("relations")

RELATIONS = ("same", "changed", "ended", "separate")
# Acting on a memory by mistake costs more than keeping two.
ACT_FROM = 0.6
CHANGED_FROM = 0.9
"""Any two pieces of news about one person look somewhat like a change."""
GONE_FROM = 0.95
LONGEST_MEMORY = 160


def relation_of(model: SmallModel, statement: str, memory: str, *, ends_it: bool = False) -> str:
    """`ends_it` if the statement reads as an ending, and shares a word with the memory."""
    # The statement comes first, so that the model reads it once for all the memories.
    shown = f"New: {' '.join(statement.split())}\nOld: {clip(memory, LONGEST_MEMORY)}"
    odds = QUESTION.odds(model, shown, RELATIONS)
    # The model splits its odds on an ending between these two.
    if ends_it and odds["changed"] + odds["ended"] >= GONE_FROM:
        return "ended"
    relation = likeliest(odds)
    least = CHANGED_FROM if relation == "changed" else ACT_FROM
    return relation if odds[relation] >= least else "separate"
