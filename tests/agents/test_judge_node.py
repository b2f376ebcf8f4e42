from datetime import UTC, datetime, timedelta

import pytest
from fakes import note, noted
from langgraph.graph import START, MessagesState, StateGraph

from najimi.agents import judge_node
from najimi.scripts.disk import found_on_disk

PROMISE = "We will send a locksmith by Friday."


class State(MessagesState):
    verdict: str


def run(memory, messages, state=State):
    graph = StateGraph(state).add_node("judge", judge_node(memory)).add_edge(START, "judge")
    return graph.compile().invoke({"messages": messages}, context={"customer_id": "u"})


def test_the_agents_promise_is_kept_in_one_call_and_only_once(memory, model, monkeypatch):
    calls, generate = [], type(model)._generate
    monkeypatch.setattr(
        type(model), "_generate", lambda *given, **more: calls.append(1) or generate(*given, **more)
    )
    due = datetime.now(UTC).date() + timedelta(3)
    model.verdicts.append(noted(note("problem", "My lock is stuck.")))
    model.on_support.append(noted(note("promise", PROMISE, due=str(due))))
    state = run(memory, [("human", "My lock is stuck."), ("ai", PROMISE)])
    assert (state["verdict"], len(calls)) == ("stored", 1)

    model.on_support.append(noted(note("promise", PROMISE)))
    run(memory, [*state["messages"], ("human", "Thanks."), ("ai", "Bye.")])
    (case,) = memory.cases("u")
    assert ([(it.text, it.due) for it in case.entries], len(calls)) == ([(PROMISE, due)], 2)


def test_a_question_with_no_id_is_not_taken_in_twice(memory):
    messages = [("human", "Hello."), ("ai", "Which door?")]
    run(memory, messages, dict)
    run(memory, [*messages, ("human", "The front one.")], dict)
    assert [it.text for it in memory.transcript("u")] == ["Hello.", "Which door?", "The front one."]


@pytest.mark.parametrize("wish", ["private", "off_record"])
def test_a_private_message_and_its_reply_are_never_written(memory, model, data_dir, wish):
    model.requests[said := "Between us, my job is falconry."] = wish
    state = run(memory, [("human", said), ("ai", "Ah, falconry!")])
    assert state["verdict"] == "discarded"
    run(memory, [*state["messages"], ("human", "Anyway.")])
    assert found_on_disk(data_dir, [b"falconry"]) == {}
