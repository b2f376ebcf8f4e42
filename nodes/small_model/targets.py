"""Which memories a request to forget is about, asked of one memory at a time."""

from collections.abc import Sequence

from najimi.nodes.privacy.targets import as_note
from najimi.nodes.small_model.asking import FewShot, SmallModel
from najimi.stores.records import Hit
from najimi.stores.search.ranking import RELEVANT
from najimi.text.length import clip

QUESTION = FewShot.load("targets")
MOST_CANDIDATES = 6
SHARE_OF_THE_BEST = 0.7


def which_are_meant(model: SmallModel, request: str, hits: Sequence[Hit]) -> list[Hit]:
    def is_meant(hit: Hit) -> bool:
        shown = f"Request: {clip(request, 300)}\nNote: {clip(as_note(hit), 200)}"
        return QUESTION.odds(model, shown, ("yes", "no"))["yes"] >= 0.5

    # A small model says yes too readily for what cannot be undone, so search must agree.
    hits = hits[:MOST_CANDIDATES]
    least = max(RELEVANT, SHARE_OF_THE_BEST * max(hit.relevance for hit in hits))
    return [hit for hit in hits if hit.relevance >= least and is_meant(hit)]
