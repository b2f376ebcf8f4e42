"""The window, and a model that misbehaves."""

import sqlite3
import threading
from collections import deque
from contextlib import closing

import pytest
from fakes import insert, judge_my_x_is_y, proposal
from gemini_server import API_KEY, GeminiServer, hang, rate_limit

from najimi import InputError

REFUND = "Can I get a refund for order ORD-1001?"


def window(assistant, user="u_001"):
    return assistant.memory.snapshot(user).short_term[-1]


def test_a1_the_window_holds_the_newest_six_across_a_restart(open_assistant, model):
    model.reply = lambda prompt: f"Heard {prompt[-1].text}"
    said = []
    for half in (range(10), range(10, 20)):
        with open_assistant(window=6) as assistant:
            for number in half:
                assistant.send("u_001", f"hello {number}")
                said += [f"hello {number}", f"Heard hello {number}"]
                assert [line.text for line in window(assistant).messages] == said[-6:]
                assert len(model.prompts[-1]) <= 1 + 6


def test_what_fell_out_of_the_window_reaches_the_prompt_as_a_summary(open_assistant, model):
    assistant = open_assistant(window=2)
    assistant.send("u_001", "The video freezes at the quiz about gradients.").verdict()
    for number in range(15):
        assistant.send("u_001", f"ok {number}").verdict()
    assert "freezes at the quiz" in model.last_prompt
    assert len(window(assistant).summary) == 6


def test_checkpoints_stay_bounded_and_hold_nothing_recalled(assistant, data_dir):
    assistant.memory.add("u_001", "Zanzibar", slot="address")
    sizes = []
    for number in range(80):
        assistant.send("u_001", f"This is message number {number:03}.")
        with closing(sqlite3.connect(data_dir / "checkpoints.sqlite")) as database:
            (blob,) = [row[0] for row in database.execute("SELECT checkpoint FROM checkpoints")]
        sizes.append(len(blob))
    assert max(sizes[40:]) < sizes[40] * 1.1
    assert b"Zanzibar" not in blob


@pytest.mark.parametrize("size", [2, 4, 6])
def test_a2_a_turn_with_two_tool_calls_stays_whole(open_assistant, size):
    assistant = open_assistant(window=size)
    assistant.send("u_001", "Hello!")
    assistant.send("u_001", "Good morning.")
    assert assistant.send("u_001", REFUND).workflow == "refund"
    roles = [line.role for line in window(assistant).messages]
    assert roles == ["user", "assistant", "tool", "tool", "assistant"]

    assistant.send("u_001", "Thank you!")
    assert [line.role for line in window(assistant).messages] == ["user", "assistant"]


def test_the_task_in_hand_survives_a_restart(open_assistant):
    with open_assistant(window=2) as assistant:
        assistant.send("u_001", REFUND, thread="t")
        assistant.send("u_001", "Thank you!", thread="t")
    assistant = open_assistant(window=2)
    turn = assistant.send("u_001", "When will it arrive?", thread="t")
    assert turn.workflow == "refund_status"
    assert "ORD-1001" in turn.reply
    assert "ORD-1001" not in assistant.send("u_001", "Where is my refund?", thread="new").reply


def test_a3_no_reply_is_blank(assistant, model):
    model.reply = ""
    assert assistant.send("u_001", "Hello?").reply.strip()
    blank = assistant.send("u_001", " \u3000\n")
    assert blank.reply.strip()
    assert blank.verdict().outcome == "discarded"

    model.reply = "We open at nine."
    model.readings["Do you open at nine?"] = []  # By words alone, it is like "open a ticket".
    assert assistant.send("u_001", "Do you open at nine?").reply == "We open at nine."
    assert all(message.text.strip() for message in model.prompts[-1])


def test_a4_an_unusable_verdict_fails_and_is_retried(open_assistant, model, eventually):
    good = proposal(insert("My name is Mika", "name", "Mika"))
    seen = []

    def after_looking(answer):
        def judge(case):
            seen.append(assistant.memory.snapshot("u_001").unjudged[0].outcome)
            return answer

        return judge

    model.verdicts = deque(map(after_looking, [good[:-25], '{"facts": ["Mika"]}', good]))
    model.reply = "Hello Mika! I've saved your name. How can I help?"
    assistant = open_assistant(judge_retry_delay=0.05)
    turn = assistant.send("u_001", "My name is Mika.")

    assert turn.reply == "Hello Mika! How can I help?"
    eventually(lambda: turn.verdict().outcome == "stored")
    assert seen == ["pending", "failed", "failed"]
    (fact,) = assistant.memory.facts("u_001")
    assert (fact.value, fact.source_ids) == ("Mika", [turn.id])


def test_a5_a_rate_limit_then_a_hang_loses_nothing(open_assistant, eventually):
    with GeminiServer() as server:
        for calls in (server.streamed, server.generated):
            calls.add(rate_limit(0.1), hang())
        server.generated.default = proposal(insert("My name is Mika", "name", "Mika"))
        gemini = {"model": "gemini", "gemini_api_key": API_KEY, "gemini_base_url": server.url}

        with open_assistant(**gemini, model_timeout=2, judge_retry_delay=600) as assistant:
            turn = assistant.send("u_001", "My name is Mika.")
            assert turn.reply.startswith("Sorry")
            assert turn.verdict().outcome == "failed"
            assert assistant.memory.profile("u_001") == {}

        memory = open_assistant(**gemini).memory
        assert eventually(lambda: memory.profile("u_001"))["name"].value == "Mika"


def test_a6_replies_do_not_wait_for_the_judge(open_assistant, model):
    may_judge = threading.Event()
    model.judge = lambda case: may_judge.wait(60) and judge_my_x_is_y(case)
    with open_assistant() as assistant:
        first = assistant.send("u_001", "My name is Mika.", thread="a")
        assistant.send("u_001", "My locker is 42.", thread="b")
        asked = assistant.send("u_001", "Who am I, and which locker?", thread="c")

        with pytest.raises(TimeoutError):
            first.verdict(timeout=0)
        assert {hit.layer for hit in asked.recalled if "Mika" in hit.text} == {"short_term"}
        assert "Mika" in model.last_prompt and "42" in model.last_prompt
        may_judge.set()

    profile = open_assistant().memory.profile("u_001")
    assert (profile["name"].value, profile["locker"].value) == ("Mika", "42")


def test_a7_a_judge_that_invents_facts_stores_only_what_was_said(assistant, model):
    invented = insert("My name is Alex", "name", "Alex")
    model.judge = proposal(invented, insert("I own a router R5", "devices", "router R5"))
    messages = ["Hello!", "Thanks a lot.", "こんにちは"] * 10
    messages[14] = "By the way, I own a router R5."
    outcomes = [assistant.send("u_001", text).verdict().outcome for text in messages]

    assert outcomes == ["discarded"] * 14 + ["stored"] + ["discarded"] * 15
    assert [fact.value for fact in assistant.memory.facts("u_001")] == ["router R5"]


def test_a8_the_assistants_words_are_not_evidence(assistant, model):
    assistant.send("u_001", "My plan is Premium.").verdict()
    before = assistant.memory.facts("u_001")
    model.reply = "Your plan is Premium. Anything else?"
    model.judge = proposal({"action": "repeat", "target": 0, "quote": "Your plan is Premium"})
    for _ in range(10):
        assert assistant.send("u_001", "Which plan am I on?").verdict().outcome == "discarded"

    assert [fact.replace(use=None) for fact in assistant.memory.facts("u_001")] == before
    assert [hit.id for hit in assistant.memory.search("u_001", "Premium")] == [before[0].id]


def test_a_message_that_is_too_long_is_refused_whole(assistant):
    with pytest.raises(InputError, match="limit is 8,000"):
        assistant.send("u_001", "x" * 8001)
    assert assistant.memory.customers() == []


def test_an_id_cannot_name_two_messages(assistant):
    assistant.send("u_001", "Hello", message_id="m1")
    with pytest.raises(InputError, match="another message"):
        assistant.send("u_001", "My name is Mika.", message_id="m1")
