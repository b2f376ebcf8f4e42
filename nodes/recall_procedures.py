"""Recall what belongs to the pack: the workflows that may be asked for, lessons and articles."""

import logging

from najimi.errors import ModelError
from najimi.nodes import Services, learning
from najimi.nodes.state import NO_TASK, State, recall
from najimi.stores.vectors.chroma import Vectors

log = logging.getLogger(__name__)


def recall_procedures(state: State, services: Services) -> State:
    if not (text := state["incoming"]["text"]):
        return State()
    try:
        if state["incoming"]["embedded"]:
            return _recall(state, services, services.store.index.embed_query(text))
    except ModelError as error:
        log.warning("Answering without the router: %s", error)
    return recall(services.library.search(text, None))


def _recall(state: State, services: Services, vector: Vectors) -> State:
    text, task = state["incoming"]["text"], state.get("task") or NO_TASK
    route = services.router.route(text, vector, task["workflow"])
    return recall([*learning.recall(services, vector), *services.library.search(text, vector)]) | {
        "workflow": route.workflow.name if route.workflow else None,
        "rival": route.rival.name if route.rival else None,
        "continues": route.continues,
        "shortlist": list(route.shortlist),
    }
