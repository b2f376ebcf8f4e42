"""A purge takes what it is aimed at, and spares what only shared a message or a speaker with it."""

import asyncio
import json

import pytest
from fakes import insert, note, proposal

from najimi.agents.mcp import build
from najimi.scripts.disk import found_on_disk

# A name, its problem, a greeting and the promise that follows it.
OWED = [
    ("Mika Tanaka", "You charged me twice.", "Hi Mika. ", "We will credit $40 by Friday."),
    ("田中美香", "二重に請求されました。", "田中様、", "金曜までに返金いたします。"),
]
# Two problems, and an allergy with its value.
MIXED = [
    ("The blender is broken.", "The lamp is broken too.", "I'm allergic to peanuts.", "peanuts"),
    ("ミキサーが壊れました。", "照明も壊れました。", "卵アレルギーです。", "卵アレルギー"),
]


def tell(desk, text, facts=(), notes=(), thread="t", **more):
    desk.model.verdicts.append(
        json.dumps({"reason": text, "operations": [*facts], "case_notes": [*notes]})
    )
    desk.memory.ingest("u", [{"role": "user", "content": text, "thread": thread, **more}])


def owe(desk, name, problem, greeting, promise):
    desk.model.verdicts.append(proposal(insert(name, "name", name)))
    desk.memory.ingest("u", [{"role": "user", "content": name, "thread": "t", "at": desk.day(-1)}])
    desk.customer(problem, note("problem", problem))
    desk.support(greeting + promise, note("promise", promise, case=0, due="2026-03-06"))
    return desk.memory.cases("u")[0]


def ask_to_forget(desk, words, request="Forget it", day=1):
    desk.model.requests[request], desk.model.to_forget = "forget", words
    return desk.ask(request, day).reply


def on_disk(data_dir, *texts):
    return found_on_disk(data_dir, [it.encode() for it in texts])


@pytest.mark.parametrize(
    ("name", "speaker", "agent"),
    [("Mika Tanaka", "Mika Tanaka", "Mika"), ("田中美香", "田中 美香", "田中")],
)
def test_a_purged_name_leaves_the_messages_that_it_signed(desk, data_dir, name, speaker, agent):
    desk.memory.add("u", name, "name")
    tell(desk, "My wifi drops.", notes=[note("problem", "My wifi drops.")], speaker=speaker)
    others = [("assistant", "Try a cable.", agent), ("note", "Old line.", name)]
    desk.memory.ingest("u", [{"role": r, "content": it, "speaker": by} for r, it, by in others])
    receipt = desk.memory.purge("u", topic="name")
    assert (receipt.total, receipt.reworded) == (1, 3)
    assert [it.speaker for it in desk.memory.transcript("u")] == [None, agent]
    assert len(desk.memory.cases("u")) == len(desk.memory.notes("u")) == 1
    assert on_disk(data_dir, name, speaker) == {}


@pytest.mark.parametrize("row", OWED)
@pytest.mark.parametrize("how", ["chat", "topic"])
def test_a_promise_outlives_the_greeting_before_it(desk, data_dir, row, how):
    case, called = owe(desk, *row), row[2].strip("Hi 様、.")
    if how == "chat":
        ask_to_forget(desk, "name:")
    else:
        desk.memory.purge("u", topic=called)
    assert desk.memory.cases("u")[0].entries == case.entries
    assert on_disk(data_dir, called) == {}


@pytest.mark.parametrize(
    ("row", "promise", "asking"),
    [
        (OWED[0], "We will credit Mika by Friday.", "Forget my name"),
        (OWED[1], "田中様に金曜までに返金いたします。", "名前を忘れてください"),
    ],
)
def test_the_customer_is_asked_before_an_open_promise_goes(desk, data_dir, row, promise, asking):
    owe(desk, *row[:2], "", promise)
    assert promise in ask_to_forget(desk, "name:", asking)
    assert len(desk.memory.overdue_promises()) == 1
    desk.ask("Yes", 1)
    assert desk.memory.overdue_promises() == []
    assert on_disk(data_dir, promise) == {}


@pytest.mark.parametrize(("problem", "other", "allergy", "value"), MIXED)
@pytest.mark.parametrize("quotes_it_all", [False, True])
def test_a_purged_case_spares_its_neighbours(
    desk, data_dir, problem, other, allergy, value, quotes_it_all
):
    text = problem + other + allergy
    facts = [insert(text if quotes_it_all else allergy, "needs", value), insert(problem)]
    problems = [problem, problem + other if quotes_it_all else other]
    things = ("blender", "lamp") if text.isascii() else ("ミキサー", "照明")
    notes = [note("problem", it, subject=thing) for it, thing in zip(problems, things, strict=True)]
    tell(desk, text, facts, notes)
    (case,) = (it for it in desk.memory.cases("u") if it.text == problem)
    desk.memory.purge("u", case.id)
    assert [it.value for it in desk.memory.facts("u")] == [value]
    assert [it.text.endswith(other) for it in desk.memory.cases("u")] == [True]
    assert on_disk(data_dir, problem[:-1]) == {}


@pytest.mark.parametrize(
    ("value", "problem", "asking", "stays"),
    [
        ("diabetes", "My diabetes test strips never came", "Forget my illness", "I still have"),
        ("糖尿病", "糖尿病の試験紙が届きません", "持病のことは忘れてください", "残っています"),
    ],
)
def test_the_reply_says_what_keeps_the_same_words(desk, data_dir, value, problem, asking, stays):
    desk.memory.add("u", value, "needs", desk.day(-1))
    desk.customer(problem, note("problem", problem))
    desk.memory.ingest("u", [{"role": "note", "content": f"{value}? Doubtful."}])
    reply = ask_to_forget(desk, "needs:", asking)
    assert stays in reply and reply.count(problem) == 1 and "Doubtful" not in reply

    assert stays not in ask_to_forget(desk, problem, f"{asking} {problem}")
    desk.ask("Hello", 1)
    assert problem not in desk.model.last_prompt
    assert on_disk(data_dir, problem) == {}


@pytest.mark.parametrize(
    ("topic", "full", "short", "other"),
    [
        ("Hana", "daughter Hana", "daughter", "son"),
        ("daughter", "daughter Hana", "Hana", "son"),
        ("娘", "娘の花子", "花子", "息子"),
    ],
)
def test_a_topic_reaches_a_subject_under_each_of_its_names(desk, topic, full, short, other):
    for about, what in ((full, "Elm School"), (short, "epilepsy"), (other, "tuba")):
        tell(desk, text := f"{about}: {what}", [insert(text, about=about)])
    desk.memory.purge("u", topic=topic)
    assert [it.about for it in desk.memory.facts("u")] == [other]
    assert len(desk.memory.transcript("u")) == 1


@pytest.mark.parametrize("row", OWED)
def test_a_promise_is_purged_by_its_own_id(desk, data_dir, row):
    desk.memory.purge("u", owe(desk, *row).entries[0].id)
    assert [(it.text, it.entries) for it in desk.memory.cases("u")] == [(row[1], ())]
    assert on_disk(data_dir, row[3]) == {}


def test_mcp_keeps_a_promise_out_of_the_purge_of_its_case(desk):
    case = desk.promise_a_credit()
    asked = {"id": case.id, "keep": [case.entries[0].id]}
    asyncio.run(build(desk.memory, "u").call_tool("forget", asked))
    assert [(it.text, it.entries) for it in desk.memory.cases("u")] == [("[removed]", case.entries)]
