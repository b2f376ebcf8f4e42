"""Whether a message asks something of the memory: to show, to forget, or not to keep."""

from collections.abc import Mapping, Sequence
from typing import cast, get_args

from najimi.nodes.small_model import heads
from najimi.nodes.small_model.asking import FewShot, SmallModel, likeliest
from najimi.nodes.small_model.clauses import LONGEST_PIECE, pieces
from najimi.nodes.understanding.privacy import NOT_TO_BE_KEPT
from najimi.stores.incoming import Kind
from najimi.text.sentences import sentences

_UNRECORDED = (*NOT_TO_BE_KEPT, "forget_last")

SECOND_LOOK = FewShot.load("second_look")
ASKING_FROM = 0.8
LEANS_FROM = 0.5
WORTH_A_SECOND_LOOK = 0.05
HARMLESS_FROM = 0.9
MOST_PIECES = 6


def which_are_private(model: SmallModel, texts: Sequence[str]) -> list[Kind | None]:
    # An old "forget my number" is history. Carrying it out could purge what was said since.
    requests = (request_in(model, text, like_a_workflow=True) for text in texts)
    return [it if it in NOT_TO_BE_KEPT else None for it in requests]


def request_in(model: SmallModel, text: str, *, like_a_workflow: bool) -> Kind | None:
    whole = len(text) <= LONGEST_PIECE
    parts = [text] if whole else _ends(pieces(text))
    kinds = (_request_in_piece(model, " ".join(it.split()), like_a_workflow) for it in parts)
    kind = next(filter(None, kinds), None)
    # In a long message, "don't keep this" is about the message itself.
    return "private" if kind == "forget_last" and not whole else kind


def _request_in_piece(model: SmallModel, text: str, like_a_workflow: bool) -> Kind | None:
    """The judge's head reads it first. Where that is in doubt, the model is asked outright."""
    odds = heads.KINDS.odds(model, text)
    asking = {kind: odds[kind] for kind in get_args(Kind)}
    kind, is_sure = cast(Kind, likeliest(asking)), sum(asking.values()) >= ASKING_FROM
    # To the head, "remove my son from the policy" looks much like a request to forget.
    if is_sure and not like_a_workflow:
        return kind
    if not is_sure and sum(asking[it] for it in _UNRECORDED) < WORTH_A_SECOND_LOOK:
        return None
    parts = [it.strip() for it in sentences(text)]
    if not is_sure:  # Only a head that is sure may lead to an erasure.
        leans_private = sum(asking[it] for it in NOT_TO_BE_KEPT) >= LEANS_FROM
        if len(parts) > 1:
            agrees = leans_private and _second_look(model, text)["other"] < 0.5
            return "private" if agrees or _one_withholds(model, parts) else None
        look = _second_look(model, text)
        agrees = leans_private and look["other"] < 0.5
        return "private" if agrees or look["private"] >= ASKING_FROM else None
    is_other = _second_look(model, text)["other"]
    if kind not in NOT_TO_BE_KEPT:
        return kind if is_other < 0.5 else None
    is_meant = is_other < HARMLESS_FROM or (len(parts) > 1 and _one_withholds(model, parts))
    return kind if is_meant else None


def _one_withholds(model: SmallModel, parts: Sequence[str]) -> bool:
    """Asks of each sentence: a whole message misleads the model, in both directions."""
    return any(_request_in_piece(model, it, True) in _UNRECORDED for it in _ends(parts))


def _ends(parts: Sequence[str]) -> Sequence[str]:
    """The first and last few parts, which is where such a wish is made."""
    half = MOST_PIECES // 2
    return [*parts[:half], *parts[-half:]] if len(parts) > MOST_PIECES else parts


def _second_look(model: SmallModel, text: str) -> Mapping[str, float]:
    return SECOND_LOOK.odds(model, text, ("private", "forget", "show", "other"))
