"""A way out for a customer who cannot answer a workflow's question."""

from dataclasses import replace

from najimi.packs.engine import Progress
from najimi.packs.pack import Pack
from najimi.packs.wording import Wording
from najimi.packs.workflow import HandOver
from najimi.stores.short_term import Task
from najimi.stores.text import Language, language_of

UNANSWERED = "unanswered"
MISSES_BEFORE_OFFER = 2
MISSES_BEFORE_LEAVING = 3

_LEAVE = Wording(
    en="I can't go on without that, so let's leave it for now. Ask me again when you have it.",
    ja="その情報がないと先に進めないため、この件はいったん終了します。分かりましたら、改めてお申し付けください。",
)
_OFFER = Wording(
    en='To reach a person, say "{request}"',
    ja="担当者をご希望の場合は「{request}」とお送りください。",
)


def count_misses(before: Task, progress: Progress) -> int:
    """How many messages in a row have left the same question open."""
    asked = progress.case.waiting_for
    return before.get("misses", 0) + 1 if asked and asked == before["waiting_for"] else 0


def way_out(pack: Pack, progress: Progress, misses: int, language: Language) -> Progress | None:
    """The progress to report instead, when asking again is not enough."""
    if misses < MISSES_BEFORE_OFFER:
        return None
    # A detail with no pattern takes any remark for its answer, so its question would never end.
    if misses >= MISSES_BEFORE_LEAVING and not pack.details[str(progress.case.waiting_for)].pattern:
        case = replace(progress.case, waiting_for=None)
        statement = _LEAVE.render({}, language)
        progress = replace(progress, case=case, statement=statement, outcome=UNANSWERED)
    if request := _request_for_a_person(pack, language):
        offer = _OFFER.render({"request": request}, language)
        return replace(progress, statement=f"{progress.statement}\n\n{offer}")
    return progress if progress.outcome else None


def _request_for_a_person(pack: Pack, language: Language) -> str | None:
    """Words that are sure to reach a workflow that does nothing but hand over."""
    examples = [
        example
        for workflow in pack.workflows.values()
        if isinstance(first := workflow.steps[0], HandOver) and not first.condition
        for example in workflow.examples
    ]
    return min(examples, key=lambda it: language_of(it) != language, default=None)
