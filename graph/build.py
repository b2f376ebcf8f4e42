"""The graph."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import iscoroutinefunction
from typing import Any, Literal, cast

from langgraph.errors import GraphInterrupt
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime, get_runtime

from najimi.concurrency import finish, in_thread, is_blocking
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
Node = Callable[[State, Services], State | Awaitable[State]]
ServicesFor = Callable[[Any], Services]
"""Gives the services for a run's context."""
ArrivalFor = Callable[[State, Any], Admitted | Decided]

RECALLS = (recall_short_term, recall_profile, recall_episodes, recall_procedures)
_RECALL_NAMES = [node.__name__ for node in RECALLS]


def turn_graph(
    services_for: ServicesFor, arrival_for: ArrivalFor, *, in_studio: bool, awaited: bool = False
) -> Builder:
    """Studio runs a whole turn. `Assistant` stops at the reply, and queues the rest."""

    async def start(state: State, services: Services) -> State:
        return await intake(state, services, arrival_for(state, get_runtime().context), in_studio)

    graph: Builder = StateGraph(State, Context if in_studio else None, input_schema=Input)
    boxes = _Boxes(graph, services_for, in_studio, awaited)
    boxes.add(start, name="intake")
    for node in (*RECALLS, understand, run_workflow, respond, gate):
        boxes.add(node)
    graph.add_edge(START, "intake")
    boxes.branch("intake", after_intake, [*_RECALL_NAMES, END])
    for name in _RECALL_NAMES:
        graph.add_edge(name, "understand")
    graph.add_edge("understand", "run_workflow")
    graph.add_edge("run_workflow", "respond")
    if in_studio:
        _add_judging(boxes)
        graph.add_edge("respond", "should_store")
    boxes.branch("log_episode" if in_studio else "respond", after_the_turn, ["gate", END])
    graph.add_edge("gate", "intake")
    return graph


def judge_graph(services_for: ServicesFor, *, awaited: bool) -> Builder:
    """The turn's second half alone, for messages taken from the judge's queue."""
    graph: Builder = StateGraph(State)
    _add_judging(_Boxes(graph, services_for, in_studio=False, awaited=awaited))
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


class Runner:
    """Runs a graph in whichever way its caller is being run. See `najimi.concurrency`."""

    def __init__(self, build: Callable[..., Builder], checkpointer: Any) -> None:
        self._build, self._checkpointer = build, checkpointer

    @cached_property
    def blocking(self) -> CompiledStateGraph[State, Any, Any, State]:
        return self._build(awaited=False).compile(self._checkpointer)

    @cached_property
    def _awaited(self) -> CompiledStateGraph[State, Any, Any, State]:
        return self._build(awaited=True).compile(self._checkpointer)

    async def run(self, given: State, **options: Any) -> State:
        if is_blocking():
            return cast(State, self.blocking.invoke(given, **options))
        return cast(State, await self._awaited.ainvoke(given, **options))


@dataclass(frozen=True)
class _Boxes:
    graph: Builder
    services_for: ServicesFor
    in_studio: bool
    awaited: bool

    def add(self, node: Node, name: str | None = None) -> None:
        name, waits_for_a_model = name or node.__name__, iscoroutinefunction(node)

        async def run(state: State, runtime: Runtime[Any]) -> Any:
            services = self.services_for(runtime.context)
            given = (typed(state) if self.in_studio else state, services)
            with services.tracing.span(name, expected=(GraphInterrupt,)):
                work: Any = node(*given) if waits_for_a_model else in_thread(node, *given)
                return plain(await work) if self.in_studio else await work

        def run_here(state: State, runtime: Runtime[Any]) -> Any:
            return finish(run(state, runtime))

        self.graph.add_node(name, run if self.awaited else run_here)

    def branch(self, source: str, choose: Callable[[State], Any], ends: list[str]) -> None:
        async def on_the_loop(state: State) -> Any:  # LangGraph would give it a thread.
            return choose(state)

        self.graph.add_conditional_edges(source, on_the_loop if self.awaited else choose, ends)


def _add_judging(boxes: _Boxes) -> None:
    for node in (should_store, write_memory, discard, log_episode):
        boxes.add(node)
    boxes.branch("should_store", after_judging, ["write_memory", "discard", "log_episode"])
    boxes.graph.add_edge("write_memory", "log_episode")
    boxes.graph.add_edge("discard", "log_episode")
