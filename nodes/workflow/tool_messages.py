"""Tool calls and their results, as messages for the thread's window."""

import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

from najimi.packs.tools import ToolCall
from najimi.packs.values import as_json
from najimi.stores.records import new_id
from najimi.text.secrets import mask


def as_messages(calls: Sequence[ToolCall]) -> list[AnyMessage]:
    if not calls:
        return []
    by_id = {new_id(): call for call in calls}
    requests = [
        {"id": key, "name": call.name, "args": as_json(call.args)} for key, call in by_id.items()
    ]
    results = (as_result(key, call.name, call.result) for key, call in by_id.items())
    return [AIMessage("", tool_calls=requests, id=new_id()), *results]


def as_result(call_id: str, name: str, result: object) -> ToolMessage:
    text = mask(json.dumps(as_json(result), ensure_ascii=False))
    return ToolMessage(text, tool_call_id=call_id, name=name, id=new_id())
