"""What a purge takes out of a thread's short-term layer."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from najimi.stores.forgetting.traces import Traces
from najimi.stores.layers import short_term
from najimi.stores.records import Frozen


class ThreadCut(Frozen):
    """It holds no text, so it can wait in the ledger until the thread has been rewritten."""

    everything: bool = False
    message_ids: tuple[str, ...] = ()
    """Of the window's messages and the summary's lines."""
    task: bool = False
    parked: tuple[str | None, ...] = ()
    """The workflows of the parked tasks that go."""
    session: bool = False

    @classmethod
    def of(cls, values: Mapping[str, Any], traces: Traces) -> Self:
        def is_trace(message_id: str | None, text: str) -> bool:
            return message_id in traces.message_ids or traces.words.unmistakable_in(text)

        def is_reached(turn: Sequence[Any]) -> bool:
            # The ledger has no links for a private turn, nor for a tool's call and result.
            is_private = short_term.is_private(turn[0])
            unlinked = [it.text for it in turn if is_private or it.type == "tool"]
            calls = [call["args"] for it in turn for call in getattr(it, "tool_calls", ())]
            if traces.has_a_value_in(calls) or any(map(traces.words.whole_in, unlinked)):
                return True
            return any(is_trace(message.id, message.text) for message in turn)

        turns = filter(is_reached, short_term.turns(values.get("messages", [])))
        lines = [it for it in values.get("summary", []) if is_trace(it["message_id"], it["text"])]
        parked = filter(traces.reaches_task, values.get("parked", []))
        return cls(
            message_ids=(
                *(str(message.id) for turn in turns for message in turn),
                *(line["message_id"] for line in lines),
            ),
            task=traces.reaches_task(values.get("task")),
            parked=tuple(task.workflow for task in parked),
            session=traces.has_a_value_in(values.get("session")),
        )

    def apply(self, values: Mapping[str, Any]) -> dict[str, Any] | None:
        """The values that are left. None if the thread itself goes."""
        if self.everything:
            # A wish not to be recorded outlives the record. Its key is a hash, and names nobody.
            return {"off_the_record": True} if values.get("off_the_record") else None
        left, gone = dict(values), self.message_ids
        if "messages" in left:
            left["messages"] = [it for it in left["messages"] if str(it.id) not in gone]
        if "summary" in left:
            left["summary"] = [line for line in left["summary"] if line["message_id"] not in gone]
        if "parked" in left:
            left["parked"] = [it for it in left["parked"] if it.workflow not in self.parked]
        if self.task:
            left["task"] = None
        if self.session:
            left["session"] = {}
        return left or None
