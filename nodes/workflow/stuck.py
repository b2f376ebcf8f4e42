"""Ways out for a customer who cannot answer a workflow's question."""

from najimi.errors import ModelError
from najimi.nodes import Services
from najimi.nodes.recall.preferences import reply_language
from najimi.nodes.state import State
from najimi.packs.engine import Progress
from najimi.packs.pack import Pack
from najimi.packs.wording import Wording
from najimi.stores.layers.short_term import Task
from najimi.text.language import language_of

MISSES_BEFORE_OFFER = 2
MOST_REPEATS = 3

_OFFER = Wording(
    en='To reach a person, say "{request}"',
    ja="担当者をご希望の場合は「{request}」とお送りください。",
)


def count_misses(before: Task, progress: Progress) -> int:
    """How many messages in a row have left the same question open."""
    asked = progress.position.waiting_for
    return before.get("misses", 0) + 1 if asked and asked == before["waiting_for"] else 0


def has_moved_on(state: State, services: Services, misses: int) -> bool:
    """Any remark is tried as the answer to an open question, which must not be asked for ever."""
    if misses <= MOST_REPEATS:
        return False
    text = state["incoming"]["text"]
    try:
        asked_for = services.router.route(
            text, services.store.index.embed_query(text), None
        ).workflow
    except ModelError:
        return False
    return asked_for is None


def offer_of_a_person(state: State, pack: Pack, misses: int) -> str | None:
    """It quotes an example of the workflow that hands over, since that is sure to reach it."""
    if misses < MISSES_BEFORE_OFFER:
        return None
    language = reply_language(state)
    examples = (text for it in pack.workflows.values() if it.hands_over for text in it.examples)
    request = min(examples, key=lambda text: language_of(text) != language, default=None)
    return request and _OFFER.render({"request": request}, language)
