"""Najimi's memory, for other agents: a LangGraph store, two nodes, and an MCP server."""

from najimi.agents.nodes import judge_node, recall_node
from najimi.agents.store import MemoryStore

__all__ = ["MemoryStore", "judge_node", "recall_node"]
