"""A graph of a turn's shape that does no work of its own, on LangGraph's SQLite checkpointer."""

import sqlite3
from collections.abc import Callable
from operator import add
from pathlib import Path
from typing import Annotated, Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import RemoveMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from najimi.graph.build import RECALLS

WINDOW = 12


class _State(MessagesState):
    recalled: Annotated[list[str], add]


def bare_turn(folder: Path, model: BaseChatModel, durability: Any) -> Callable[[str], object]:
    """It calls the model twice, as a turn does, and keeps a window of the same length."""

    def intake(state: _State) -> Any:
        return {"messages": [RemoveMessage(str(it.id)) for it in state["messages"][:-WINDOW]]}

    def understand(state: _State) -> None:
        model.invoke(state["messages"][-1:])

    graph, recalls = StateGraph(_State), [it.__name__ for it in RECALLS]
    graph.add_node(intake).add_edge(START, "intake")
    for name in recalls:
        graph.add_node(name, lambda state: {"recalled": []}).add_edge("intake", name)
    graph.add_node(understand).add_edge(recalls, "understand")
    graph.add_node("run_workflow", lambda state: None).add_edge("understand", "run_workflow")
    graph.add_node("respond", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_edge("run_workflow", "respond")
    connection = sqlite3.connect(folder / f"bare-{durability}.sqlite", check_same_thread=False)
    compiled: Any = graph.compile(SqliteSaver(connection))
    config = {"configurable": {"thread_id": "t"}}
    return lambda text: compiled.invoke({"messages": [text]}, config, durability=durability)
