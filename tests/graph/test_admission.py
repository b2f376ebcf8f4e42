"""Every way in meets the same checks."""

import asyncio
import threading

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from najimi import InputError
from najimi.agents import judge_node
from najimi.graph import admission, studio
from najimi.scripts.disk import found_on_disk

PRIVATE = "Don't remember this: my diagnosis is gout."


@pytest.fixture
def in_studio(memory, monkeypatch):
    monkeypatch.setattr(studio, "_store", lambda: memory.services.store)
    monkeypatch.setattr(studio, "_services", lambda *_: memory.services)
    graph = studio.graph.copy({"checkpointer": InMemorySaver()})

    def run(text, thread="t", key=None, how=graph.invoke):
        message = {"role": "user", "content": text, "id": key}
        config = {"configurable": {"thread_id": thread}}
        return how({"messages": [message]}, config, context={"customer_id": "u"})

    run.graph = graph
    return run


def test_studio_answers_a_repeat_with_the_first_reply(in_studio, model, memory):
    model.replies += ["First.", "Second."]
    in_studio("My password is hunter22", key="a")
    in_studio("Hello", key="b")
    for thread in ("t", "another"):
        state = in_studio("My password is hunter22", thread, key="a")
        assert state["reply"] == "First."
        assert "hunter22" not in str(state["messages"])
    assert (len(model.prompts), len(memory.transcript("u"))) == (2, 4)
    with pytest.raises(InputError, match="already names another message"):
        in_studio("Something else", "third", key="a")


@pytest.mark.parametrize("is_async", [False, True])
def test_studio_holds_the_customers_lock_for_a_run(in_studio, model, memory, is_async, eventually):
    def take():
        with memory.services.store.customer_lock("u"):
            taken.set()

    def reply(_):
        threading.Thread(target=take).start()
        return "Taken meanwhile." if taken.wait(0.3) else "Held."

    def on_a_loop(*args, **options):
        return asyncio.run(in_studio.graph.ainvoke(*args, **options))

    taken, model.reply = threading.Event(), reply
    state = in_studio("Hello", how=on_a_loop if is_async else in_studio.graph.invoke)
    assert state["reply"] == "Held."
    eventually(taken.is_set)


def test_a_message_is_masked_once(assistant, monkeypatch):
    seen, mask = [], admission.mask
    monkeypatch.setattr(admission, "mask", lambda *given: seen.append(given[0]) or mask(*given))
    assistant.send("u", "My password is hunter22")
    assert seen == ["My password is hunter22"]
    assert assistant.memory.transcript("u")[0].text == "My password is [password]"


def test_ingest_and_the_judge_node_honour_a_wish_for_privacy(memory, model, data_dir):
    model.requests[PRIVATE] = "private"
    said = [("user", PRIVATE), ("assistant", "Sorry about the gout."), ("user", "My name is Mika.")]
    verdicts = memory.ingest("u", [{"role": role, "content": text} for role, text in said])
    assert [it.outcome for it in verdicts] == ["discarded", "discarded", "stored"]
    assert "asked for it not to be kept" in verdicts[0].reason

    graph = StateGraph(dict).add_node("judge", judge_node(memory)).add_edge(START, "judge")
    state = graph.compile().invoke({"messages": [PRIVATE]}, context={"customer_id": "u"})
    assert state["verdict"] == "discarded"
    assert found_on_disk(data_dir, [b"gout"]) == {}


def test_an_import_counts_what_was_off_the_record_and_carries_out_no_old_request(
    memory, model, tmp_path
):
    model.requests |= {"Off the record please": "off_record", "Forget my name": "forget"}
    model.to_forget = "Mika"
    rows = ["a,My name is Mika", "a,Forget my name", "b,Off the record please", "b,My job is spy"]
    (path := tmp_path / "old.csv").write_text(
        "thread,content,role\n" + "".join(f"{row},user\n" for row in rows)
    )
    report = memory.import_file(path, "u")
    assert (report.messages, report.private, report.known) == (2, 2, 0)
    assert [fact.value for fact in memory.facts("u")] == ["Mika"]


def test_an_operators_decision_is_no_message_of_the_customers(library, open_assistant):
    assistant = open_assistant(pack=library)
    for text in ("Please waive my late fee on LN-200.", "Yes"):
        action = assistant.send("u_001", text).action
    turn = assistant.decide(action.id, True)
    transcript = assistant.memory.transcript("u_001")
    assert [it.role for it in transcript] == ["user", "assistant", "user", "assistant", "assistant"]
    assert transcript[-1].text == turn.reply == "The fee on LN-200 is waived."
    assert [it.outcome for it in assistant.memory.episodes("u_001")] == ["waived"]
