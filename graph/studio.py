"""The graph as `langgraph dev` loads it. The server brings its own checkpointer."""

import logging
import threading
from functools import cache

from najimi.graph.build import turn_graph
from najimi.graph.judging import Judging
from najimi.graph.upkeep import Upkeep
from najimi.models.chat import Chat
from najimi.models.choice import notice
from najimi.models.embedder import Embedder
from najimi.nodes.desk import Desk
from najimi.nodes.state import Context
from najimi.settings import Settings
from najimi.stores.store import Store

log = logging.getLogger(__name__)

_opening = threading.Lock()


def desk_for(context: Context) -> Desk:
    # Called inside the nodes, which run on threads: the server forbids blocking its event loop.
    with _opening:
        return _desk(context.model.strip() or None, context.pack.strip() or None)


@cache
def _desk(model: str | None, pack: str | None) -> Desk:
    store = _store()
    desk = Desk(store, Chat(model, store.settings), pack)
    log.info("%s Pack: %s.", notice(desk.chat.name), desk.pack.name)
    desk.chat.load()
    return desk


@cache
def _store() -> Store:
    settings = Settings.load()
    store = Store(settings, Embedder(None, settings))
    # Verdicts that fail in a run are retried here, with the model from the settings.
    desk = Desk(store, Chat(None, settings))
    Judging(desk).start()
    Upkeep(desk).start()
    return store


graph = turn_graph(desk_for).compile(name="najimi")
