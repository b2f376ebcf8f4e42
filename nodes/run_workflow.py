"""Carry out the reading's commands, with tools, conditions and gates. No model takes part."""

from najimi.concurrency import aside, in_thread
from najimi.nodes import Services
from najimi.nodes.privacy.carrying_out import carry_out
from najimi.nodes.state import Handling, State, saying
from najimi.nodes.understanding.commands import Reading
from najimi.nodes.understanding.privacy import ANSWERED_BY_CODE
from najimi.nodes.workflow import gated, words
from najimi.nodes.workflow.repairs import obey
from najimi.nodes.workflow.work import Work
from najimi.stores.layers.short_term import is_unfinished


async def run_workflow(state: State, services: Services) -> State:
    if state["request"] in ANSWERED_BY_CODE:
        return await in_thread(carry_out, state, services) | {"workflow": None}
    # A wait for a slow tool must not hold one of the threads that all customers share.
    return await aside(_work_on_tasks, state, services)


def _work_on_tasks(state: State, services: Services) -> State:
    work, reading = Work(state, services), state["reading"] or Reading()
    if state["decided_action"]:
        _tell_of_a_decision(work, state["decided_action"])
    else:
        obey(work, reading)
    return work.update() | {"handling": _handling(work, reading)}


def _tell_of_a_decision(work: Work, action_id: str) -> None:
    in_hand, parked = work.task, work.parked
    if action := gated.waiting_action(work.state, work.services, action_id):
        work.carry_on(action)
    # A decision on another task leaves the one in hand be.
    if (
        is_unfinished(in_hand)
        and in_hand.get("action") != action_id
        and not is_unfinished(work.task)
    ):
        work.task, work.parked = in_hand, [it for it in parked if it.get("action") != action_id]


def _handling(work: Work, reading: Reading) -> Handling | None:
    """One reply out of each task's part, with room for the model to answer a question."""
    parts, state = work.said, work.state
    only_asks = bool(parts) and not (parts[0]["outcome"] or parts[0]["instructions"])
    if (
        reading.by == "fallback"
        and only_asks
        and not any(it.quote == "" for it in reading.commands)
    ):
        parts = [saying(work.word(words.MODEL_DOWN)), *parts]
    elif reading.all("unserved") and not _may_be_served(state, work.services):
        parts = [saying(work.word(words.UNSERVED)), *parts]
    elif reading.all("ask", "unserved") and only_asks and not state["request"]:
        # The answer comes first, so that the open question is still the last thing said.
        parts = [Handling(instructions=[], statement=None, outcome=None, grounds=[]), *parts]
    if not parts:
        return None
    handling, *rest = parts
    handling["instructions"] += [it for part in rest for it in part["instructions"]]
    if closing := " ".join(part["statement"] for part in rest if part["statement"]):
        handling["closing"] = closing
    if asked := " ".join(it.quote for it in reading.all("ask")):
        handling["question"] = asked
    return handling


def _may_be_served(state: State, services: Services) -> bool:
    """By an article, a lesson, or a tool that the model may call outside any workflow."""
    return bool(services.pack.offer) or any(hit.title for hit in state["recalled"])
