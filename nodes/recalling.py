"""The search that the recall nodes share."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace

from najimi.errors import NajimiError
from najimi.nodes.desk import Desk
from najimi.nodes.state import State, sent_at
from najimi.stores.records import Hit, Record
from najimi.stores.search import RELEVANT, Query

log = logging.getLogger(__name__)

_ABOUT_THE_PAST = re.compile(
    r"\b(before|previous(ly)?|former(ly)?|used to|earlier|old|last time|in the past|originally)\b"
    r"|以前|前[のはに回]|昔|かつて|過去|旧|この前|先日",
    re.IGNORECASE,
)


def about_the_past(state: State) -> bool:
    return bool(_ABOUT_THE_PAST.search(state["incoming"]["text"]))


def relevant(state: State, desk: Desk, k: int, accept: Callable[[Record], bool]) -> list[Hit]:
    incoming = state["incoming"]
    query = Query(
        text=incoming["text"],
        vector=desk.store.index.embed_query(incoming["text"]) if incoming["embedded"] else None,
        at=sent_at(state),
        k=k,
        with_history=about_the_past(state),
        least_score=RELEVANT,
        accept=accept,
    )
    try:
        return desk.store.search(state["customer"], query)
    except NajimiError as error:
        log.warning("Recalling by keyword alone: %s", error)
        return desk.store.search(state["customer"], replace(query, vector=None))
