"""Run the chosen workflow's tools and conditions. No model takes part in the decision."""

import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage

from najimi.nodes.desk import Desk
from najimi.nodes.prompt import reply_language, wants_short_replies
from najimi.nodes.requests import ANSWERED_BY_CODE
from najimi.nodes.requests.acting import carry_out
from najimi.nodes.state import Handling, Json, State, extend_window, sent_at
from najimi.packs import engine
from najimi.packs.tools import ToolCall, ToolContext
from najimi.stores.records import new_id
from najimi.stores.secrets import mask
from najimi.stores.short_term import Task


def run_workflow(state: State, desk: Desk) -> Json:
    if state["request"] in ANSWERED_BY_CODE:
        return carry_out(state, desk)
    if (name := state["workflow"]) is None:
        return {}
    task = state.get("task")
    progress = engine.run(
        desk.pack,
        desk.pack.workflows[name],
        message=state["incoming"]["text"],
        details=task["details"] if task else {},
        language=reply_language(state),
        context=ToolContext(
            customer=state["customer"],
            now=sent_at(state),
            folder=desk.store.folder / "packs" / desk.pack.name,
            options=desk.settings.pack_options,
        ),
    )
    return extend_window(state, _as_messages(progress.calls), desk.settings.window) | {
        "task": Task(workflow=name, details=progress.details, waiting_for=progress.waiting_for),
        "handling": Handling(
            instructions=list(progress.instructions),
            statement=(wants_short_replies(state) and progress.brief) or progress.statement,
            outcome=progress.outcome,
            grounds=list(progress.grounds),
        ),
    }


def _as_messages(calls: Sequence[ToolCall]) -> list[AnyMessage]:
    if not calls:
        return []
    by_id = {new_id(): call for call in calls}
    requests = [{"id": key, "name": call.name, "args": call.args} for key, call in by_id.items()]
    results = (
        ToolMessage(
            mask(json.dumps(call.result, ensure_ascii=False)),
            tool_call_id=key,
            name=call.name,
            id=new_id(),
        )
        for key, call in by_id.items()
    )
    return [AIMessage("", tool_calls=requests, id=new_id()), *results]
