"""The graph."""

from collections.abc import Callable
from typing import Any, Literal

from langgraph.errors import GraphInterrupt
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from najimi.nodes import Services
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
from najimi.nodes.state import Context, Input, State, plain, typed
from najimi.nodes.understand import understand
from najimi.nodes.write_memory import write_memory
from najimi.stores.incoming import Admitted, Decided

Builder = StateGraph[State, Any, Any, State]
Node = Callable[[State, Services], State]
ServicesFor = Callable[[Any], Services]
"""Gives the services for a run's context."""
ArrivalFor = Callable[[State, Any], Admitted | Decided]

RECALLS = (recall_short_term, recall_profile, recall_episodes, recall_procedures)
_RECALL_NAMES = [node.__name__ for node in RECALLS]


def turn_graph(services_for: ServicesFor, arrival_for: ArrivalFor, *, in_studio: bool) -> Builder:
    """Studio runs a whole turn. `Assistant` stops at the reply, and queues the rest."""

    def start(state: State, runtime: Runtime[Any]) -> dict[str, Any]:
        arrival = arrival_for(state, runtime.context)
        with (services := services_for(runtime.context)).tracing.span("intake"):
            return plain(intake(state, services, arrival, in_studio))

    graph: Builder = StateGraph(State, Context if in_studio else None, input_schema=Input)
    graph.add_node("intake", start)
    _add(graph, services_for, *RECALLS, understand, run_workflow, respond, gate)
    graph.add_edge(START, "intake")
    graph.add_conditional_edges("intake", after_intake, [*_RECALL_NAMES, END])
    for name in _RECALL_NAMES:
        graph.add_edge(name, "understand")
    graph.add_edge("understand", "run_workflow")
    graph.add_edge("run_workflow", "respond")
    if in_studio:
        _add_judging(graph, services_for)
        graph.add_edge("respond", "should_store")
    graph.add_conditional_edges("log_episode" if in_studio else "respond", after_the_turn)
    graph.add_edge("gate", "intake")
    return graph


def judge_graph(services_for: ServicesFor) -> Builder:
    """The turn's second half alone, for messages taken from the judge's queue."""
    graph: Builder = StateGraph(State)
    _add_judging(graph, services_for)
    graph.add_edge(START, "should_store")
    graph.add_edge("log_episode", END)
    return graph


def after_intake(state: State) -> list[str]:
    return [END] if state["repeated"] or state["held"] else _RECALL_NAMES


def after_the_turn(state: State) -> Literal["gate", "__end__"]:
    action = typed(state)["action"]
    return "gate" if action and action.status in ("asked", "needs_approval") else "__end__"


def after_judging(state: State) -> Literal["write_memory", "discard", "log_episode"]:
    """A judge that failed has proposed nothing, which is not the same as nothing to store."""
    if (proposal := typed(state).get("proposal")) is None:
        return "log_episode"
    return "write_memory" if proposal.keeps_anything else "discard"


def _add_judging(graph: Builder, services_for: ServicesFor) -> None:
    _add(graph, services_for, should_store, write_memory, discard, log_episode)
    graph.add_conditional_edges("should_store", after_judging)
    graph.add_edge("write_memory", "log_episode")
    graph.add_edge("discard", "log_episode")


def _add(graph: Builder, services_for: ServicesFor, *nodes: Node) -> None:
    for node in nodes:

        def run(state: State, runtime: Runtime[Any], node: Node = node) -> dict[str, Any]:
            services = services_for(runtime.context)
            with services.tracing.span(node.__name__, expected=(GraphInterrupt,)):
                return plain(node(typed(state), services))

        graph.add_node(node.__name__, run)
