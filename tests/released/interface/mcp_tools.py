"""The MCP server's tools, and what they take and give."""

import asyncio

from interface import json_schema
from najimi.agents.mcp import build


def describe(assistant):
    found = {}
    for tool in asyncio.run(build(assistant.memory, "u_001").list_tools()):
        found[f"{tool.name}()"] = json_schema.input_fields(tool.input_schema)
        result = tool.output_schema or {}
        found[f"result of {tool.name}"] = json_schema.output_fields(result)
        for name, schema in result.get("$defs", {}).items():
            found[name] = json_schema.output_fields(schema)
    return found
