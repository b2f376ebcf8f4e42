"""The graph of a turn, and the way through its second half for a message that was queued."""

from collections.abc import Awaitable, Callable
from inspect import iscoroutinefunction
from typing import Any, cast

from langgraph.errors import GraphInterrupt
from langgraph.graph import END, START, StateGraph

from najimi.concurrency import in_thread
from najimi.nodes import Services
from najimi.nodes.discard import discard
from najimi.nodes.gate import gate
from najimi.nodes.log_episode import log_episode
from najimi.nodes.recall_episodes import recall_episodes
from najimi.nodes.recall_procedures import recall_procedures
from najimi.nodes.recall_profile import recall_profile
from najimi.nodes.recall_short_term import recall_short_term
from najimi.nodes.respond import respond
from najimi.nodes.run_workflow import run_workflow
from najimi.nodes.should_store import should_store
from najimi.nodes.state import Context, Input, Packed, State, packed, typed, unpacked
from najimi.nodes.understand import understand
from najimi.nodes.write_memory import write_memory

Builder = StateGraph[Any, Any, Any, Any]
Node = Callable[[State, Services], State | Awaitable[State]]
Bind = Callable[[Node], Any]
"""Turns one of our nodes into one that LangGraph can call, by giving it the services."""
Route = Callable[[State], str | list[str]]

RECALLS = (recall_short_term, recall_profile, recall_episodes, recall_procedures)
_RECALL_NAMES = [node.__name__ for node in RECALLS]
_KEEP: dict[str, Node] = {"write_memory": write_memory, "discard": discard}


def turn_graph(bind: Bind, intake: Node, *, in_studio: bool = False) -> Builder:
    """Studio runs a whole turn. `Assistant` stops at the reply, and queues the rest."""
    schemas, edge = ((State, Context), _from_json) if in_studio else ((Packed, None), _on_the_loop)
    graph: Builder = StateGraph(*schemas, input_schema=Input)
    graph.add_node("intake", bind(intake))
    graph.add_node("recall_short_term", bind(recall_short_term))
    graph.add_node("recall_profile", bind(recall_profile))
    graph.add_node("recall_episodes", bind(recall_episodes))
    graph.add_node("recall_procedures", bind(recall_procedures))
    graph.add_node("understand", bind(understand))
    graph.add_node("run_workflow", bind(run_workflow))
    graph.add_node("respond", bind(respond))
    graph.add_node("gate", bind(gate))

    graph.add_edge(START, "intake")
    graph.add_conditional_edges("intake", edge(after_intake), [*_RECALL_NAMES, END])
    for recall in _RECALL_NAMES:
        graph.add_edge(recall, "understand")
    graph.add_edge("understand", "run_workflow")
    graph.add_edge("run_workflow", "respond")
    if in_studio:
        _add_judge(graph, bind)
    last = "log_episode" if in_studio else "respond"
    graph.add_conditional_edges(last, edge(after_the_turn), ["gate", END])
    graph.add_edge("gate", "intake")
    return graph


def _add_judge(graph: Builder, bind: Bind) -> None:
    graph.add_node("should_store", bind(should_store))
    graph.add_node("write_memory", bind(write_memory))
    graph.add_node("discard", bind(discard))
    graph.add_node("log_episode", bind(log_episode))

    graph.add_edge("respond", "should_store")
    graph.add_conditional_edges("should_store", _from_json(after_judging), [*_KEEP, "log_episode"])
    graph.add_edge("write_memory", "log_episode")
    graph.add_edge("discard", "log_episode")


async def judge(state: State, services: Services) -> State:
    """The same nodes in the same order. With nothing to save or stream, they need no runner."""
    state = state | await run_node(should_store, state, services)
    if keep := _KEEP.get(after_judging(state)):
        state |= await run_node(keep, state, services)
    return state | await run_node(log_episode, state, services)


def after_intake(state: State) -> list[str]:
    return [END] if state["repeated"] or state["held"] else _RECALL_NAMES


def after_the_turn(state: State) -> str:
    action = state["action"]
    return "gate" if action and action.status in ("asked", "needs_approval") else END


def after_judging(state: State) -> str:
    """A judge that failed has proposed nothing, which is not the same as nothing to store."""
    if (proposal := state.get("proposal")) is None:
        return "log_episode"
    return "write_memory" if proposal.keeps_anything else "discard"


def _from_json(route: Route) -> Any:
    return lambda state: route(typed(state))


def _on_the_loop(route: Route) -> Any:
    """LangGraph would give a plain function a thread."""

    async def choose(state: Packed) -> str | list[str]:
        return route(unpacked(state))

    return choose


def bound_to(services: Services) -> Bind:
    def bind(node: Node) -> Callable[[Packed], Awaitable[Packed]]:
        async def run(state: Packed) -> Packed:
            return packed(await run_node(node, unpacked(state), services))

        return run

    return bind


async def run_node(node: Node, state: State, services: Services) -> State:
    """Trace the node, and keep a plain function off the event loop."""
    with services.tracing.span(node.__name__.lstrip("_"), expected=(GraphInterrupt,)):
        is_async = iscoroutinefunction(node)
        update: Any = node(state, services) if is_async else in_thread(node, state, services)
        return cast(State, await update)
