"""The graph."""

from collections.abc import Callable
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from najimi.nodes.desk import Desk
from najimi.nodes.discard import discard
from najimi.nodes.gate import gate
from najimi.nodes.intake import intake
from najimi.nodes.log_episode import log_episode
from najimi.nodes.recall_episodes import recall_episodes
from najimi.nodes.recall_procedures import recall_procedures
from najimi.nodes.recall_profile import recall_profile
from najimi.nodes.recall_short_term import recall_short_term
from najimi.nodes.respond import respond
from najimi.nodes.run_workflow import run_workflow
from najimi.nodes.should_store import should_store
from najimi.nodes.state import Context, Input, Json, State
from najimi.nodes.write_memory import write_memory

Builder = StateGraph[State, Context, Any, State]
Node = Callable[[State, Desk], Json]
DeskFor = Callable[[Context], Desk]

RECALLS = (recall_short_term, recall_profile, recall_episodes, recall_procedures)


def turn_graph(desk_for: DeskFor, *, with_judge: bool = True) -> Builder:
    """A whole turn. Without the judge it ends at the reply, and the queue has the rest."""
    graph: Builder = StateGraph(State, Context, input_schema=Input)
    _add(graph, desk_for, intake, *RECALLS, run_workflow, respond, gate)
    graph.add_edge(START, "intake")
    for recall in RECALLS:
        graph.add_edge("intake", recall.__name__)
        graph.add_edge(recall.__name__, "run_workflow")
    graph.add_edge("run_workflow", "respond")
    if with_judge:
        _add_judging(graph, desk_for)
        graph.add_edge("respond", "should_store")
    graph.add_conditional_edges("log_episode" if with_judge else "respond", after_the_turn)
    graph.add_edge("gate", "intake")
    return graph


def judge_graph(desk_for: DeskFor) -> Builder:
    """The turn's second half alone, for messages taken from the judge's queue."""
    graph: Builder = StateGraph(State, Context)
    _add_judging(graph, desk_for)
    graph.add_edge(START, "should_store")
    graph.add_edge("log_episode", END)
    return graph


def after_the_turn(state: State) -> Literal["gate", "__end__"]:
    waits = (state["action"] or {}).get("status") in ("asked", "needs_approval")
    return "gate" if waits else "__end__"


def after_judging(state: State) -> Literal["write_memory", "discard", "log_episode"]:
    """A judge that failed has proposed nothing, which is not the same as nothing to store."""
    if (proposal := state.get("proposal")) is None:
        return "log_episode"
    return "write_memory" if proposal["steps"] or proposal["answers"] else "discard"


def _add_judging(graph: Builder, desk_for: DeskFor) -> None:
    _add(graph, desk_for, should_store, write_memory, discard, log_episode)
    graph.add_conditional_edges("should_store", after_judging)
    graph.add_edge("write_memory", "log_episode")
    graph.add_edge("discard", "log_episode")


def _add(graph: Builder, desk_for: DeskFor, *nodes: Node) -> None:
    for node in nodes:

        def run(state: State, runtime: Runtime[Context], node: Node = node) -> Json:
            return node(state, desk_for(runtime.context or Context()))

        graph.add_node(node.__name__, run)
