"""Recall what belongs to the pack: the workflow asked for, its lessons and its articles."""

import logging

from najimi.errors import ModelError
from najimi.nodes import Services, learning
from najimi.nodes.privacy.requests import ANSWERED_BY_CODE
from najimi.nodes.state import NO_TASK, State, recall
from najimi.nodes.workflow import tasks
from najimi.packs.router import Route, TaskInHand
from najimi.stores.records import Hit
from najimi.stores.vectors.chroma import Vectors

log = logging.getLogger(__name__)


def recall_procedures(state: State, services: Services) -> State:
    text = state["incoming"]["text"]
    if state["request"] in ANSWERED_BY_CODE or not text:
        return {}
    try:
        if state["incoming"]["embedded"]:
            return _recall(state, services, services.store.index.embed_query(text))
    except ModelError as error:
        log.warning("Answering without a workflow: %s", error)
    return recall(services.library.search(text, None))


def _recall(state: State, services: Services, vector: Vectors) -> State:
    route = _route(state, services, vector)
    hits = [
        *learning.recall(services, vector),
        *services.library.search(state["incoming"]["text"], vector),
    ]
    if (workflow := route.workflow) is None:
        return recall(hits)
    chosen = Hit(
        id=f"{workflow.name}@{workflow.version}",
        text=workflow.description,
        layer="procedural",
        score=round(route.score, 4),
    )
    return recall([chosen, *hits]) | {
        "workflow": workflow.name,
        "rival": route.rival.name if route.rival else None,
    }


def _route(state: State, services: Services, vector: Vectors) -> Route:
    text, task, pack = state["incoming"]["text"], state.get("task") or NO_TASK, services.pack
    if picked := pack.workflows.get(tasks.chosen(task, text) or ""):
        return Route(picked, 1.0)
    # Once the interruption is dealt with, an answer to the earlier question goes back to its task.
    for parked in () if tasks.is_unfinished(task) else state.get("parked", []):
        detail = pack.details.get(parked["waiting_for"] or "")
        if detail and (detail.pattern is None or detail.values_in(text)):
            waiting = TaskInHand(str(parked["workflow"]), parked["waiting_for"])
            route = services.router.route(text, vector, waiting)
            if route.workflow and route.workflow.name == parked["workflow"]:
                return Route(route.workflow, route.score)
    in_hand = TaskInHand(task["workflow"], task["waiting_for"]) if task["workflow"] else None
    route = services.router.route(text, vector, in_hand)
    return Route(route.workflow, route.score) if "choices" in task else route
