"""Najimi's recall and judge, in a graph of your own."""

from langgraph.graph import START, MessagesState, StateGraph

from najimi import Memory
from najimi.agents import judge_node, recall_node


class State(MessagesState):
    memories: str
    verdict: str


with Memory.open() as memory:
    # Your own nodes go between these two, with state["memories"] in their prompt.
    nodes = [("recall", recall_node(memory)), ("judge", judge_node(memory))]
    graph = StateGraph(State).add_sequence(nodes).add_edge(START, "recall").compile()
    for text in ("My name is Mika.", "What is my name?"):
        state = graph.invoke({"messages": [text]}, context={"customer_id": "u_001"})
    print(state["memories"])
