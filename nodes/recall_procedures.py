"""Choose the workflow that the message asks for, if any."""

import logging

from najimi.errors import ModelError
from najimi.nodes.desk import Desk
from najimi.nodes.requests import ANSWERED_BY_CODE
from najimi.nodes.state import Json, State, recall
from najimi.packs.router import TaskInHand
from najimi.stores.records import Hit

log = logging.getLogger(__name__)


def recall_procedures(state: State, desk: Desk) -> Json:
    text, task = state["incoming"]["text"], state.get("task")
    if not state["incoming"]["embedded"] or state["request"] in ANSWERED_BY_CODE:
        return {}
    in_hand = None
    if task and task["workflow"] in desk.pack.workflows:
        in_hand = TaskInHand(task["workflow"], task["waiting_for"])
    try:
        route = desk.router.route(text, desk.store.index.embed_query(text), in_hand)
    except ModelError as error:
        log.warning("Answering without a workflow: %s", error)
        return {}
    if (workflow := route.workflow) is None:
        return {}
    hit = Hit(
        id=f"{workflow.name}@{workflow.version}",
        text=workflow.description,
        layer="procedural",
        score=round(route.score, 4),
    )
    return recall([hit]) | {"workflow": workflow.name}
