"""Interrupt the run while an action waits, and take whatever resumes it as the next message.

What may run is decided from the ledger, in `run_workflow`, and never from the resume value alone.
"""

from langchain_core.messages import HumanMessage
from langgraph.types import interrupt

from najimi.nodes import Services
from najimi.nodes.state import State, decision_mark
from najimi.nodes.workflow import gated
from najimi.stores.queues import actions


def gate(state: State, services: Services) -> State:
    action = gated.waiting_action(state, services)
    for_operator = action is not None and action.status == "needs_approval"
    answer = interrupt(
        {
            "action": action and action.model_dump(include={"id", "tool", "arguments", "plan"}),
            "question": action and action.description,
            "needs": "operator" if for_operator else "customer",
            "resume_with": "true or false" if for_operator else "the customer's answer",
        }
    )
    if isinstance(answer, bool) and action and for_operator:
        actions.move(services.store.ledger, action, "approved" if answer else "rejected")
        return {"messages": [decision_mark(action.id)]}
    if not isinstance(answer, HumanMessage):
        answer = HumanMessage({"True": "Yes", "False": "No"}.get(str(answer), str(answer)))
    return {"messages": [answer]}
