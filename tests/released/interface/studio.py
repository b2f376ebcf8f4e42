"""The graph that Studio loads: its nodes, their order, and its keys."""

from interface import json_schema
from najimi.graph.studio import graph


def describe(_assistant):
    drawn = graph.get_graph()
    return {
        "leads to": {node: _later_in_the_turn(node, drawn.edges) for node in drawn.nodes},
        "input": json_schema.input_fields(graph.get_input_jsonschema()),
        "context": json_schema.input_fields(graph.get_context_jsonschema()),
        "state": {key: [] for key in graph.get_output_jsonschema()["properties"]},
    }


def _later_in_the_turn(node, edges):
    """By any path. It stops at `intake`, or by way of the next turn all would lead to all."""
    reached, unread = set(), [node]
    while unread:
        source = unread.pop()
        new = {edge.target for edge in edges if edge.source == source} - reached
        reached |= new
        unread += new - {"intake"}
    return sorted(reached)
