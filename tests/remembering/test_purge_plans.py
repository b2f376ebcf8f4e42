"""A preview lists all that goes, and the purge does exactly that or nothing."""

import asyncio
import json

import pytest
from fakes import insert, note, proposal
from mcp.server.mcpserver.exceptions import ToolError

from najimi import ChangedError, InputError, StoreError
from najimi.agents.mcp import build
from najimi.scripts.disk import found_on_disk
from najimi.stores.checkpoints.threads import Threads
from najimi.stores.db import tables
from najimi.stores.layers import lessons
from najimi.stores.queues import actions

PHONE = "070-1111-2222"


def say(assistant, text, thread="t"):
    (turn := assistant.send("u", text, thread)).verdict()
    return turn


def on_disk(data_dir, *texts):
    return found_on_disk(data_dir, [text.encode() for text in texts])


def learn_from(memory, message_id):
    drawn = {"title": "Call back", "description": "A call is asked for", "content": "Offer a time"}
    lesson = lessons.Lesson(pack="p", status="approved", sources={"u": [message_id]}, **drawn)
    with memory.services.store.ledger.transaction() as connection:
        lessons.put(connection, lesson)
    return lesson


def plant_refund(desk, name, said, status, **arguments):
    desk.model.verdicts.append(proposal(insert(name, "name", name)))
    desk.memory.ingest("u", [{"role": "user", "content": said, "thread": "t"}])
    (message,) = desk.memory.transcript("u")
    refund = actions.Action(
        customer="u",
        thread="t",
        message_id=message.source_id,
        status=status,
        description=f"Refund ORD-1001 to {name}?",
        tool="refund",
        arguments={"order": "ORD-1001", "amount": 40, **arguments},
        task={"workflow": "refund", "definition": {}, "details": arguments, "request": said},
    )
    with desk.memory.services.store.ledger.edit("u") as edit:
        actions.add(edit, refund)
    return refund


def stored_actions(memory):
    with memory.services.store.ledger.read("u") as reader:
        return actions.find(reader)


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_lesson_is_listed_and_can_be_kept(assistant, is_kept):
    say(assistant, f"My phone is {PHONE}.")
    memory = assistant.memory
    lesson = learn_from(memory, memory.transcript("u")[0].source_id)
    preview = memory.purge("u", topic="phone", preview=True)
    assert lesson.id in [hit.id for hit in preview.preview]
    assert "Call back" not in preview.for_the_customer().model_dump_json()
    memory.purge("u", topic="phone", keep=[lesson.id] if is_kept else [])
    with memory.services.store.ledger.connect() as connection:
        assert len(lessons.of_pack(connection, "p")) == is_kept


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Mika Tanaka", "This is Mika Tanaka, please refund ORD-1001"),
        ("田中美香", "田中美香です。ORD-1001を返金してください"),
    ],
)
def test_the_record_of_an_action_stays_without_the_value(desk, data_dir, name, said):
    refund = plant_refund(desk, name, said, "done", payee=name)
    preview = desk.memory.purge("u", topic="name", preview=True)
    assert [(hit.id, hit.text) for hit in preview.trimmed] == [
        (refund.id, "Refund ORD-1001 to [removed]?")
    ]
    desk.memory.purge("u", topic="name", plan=preview.plan)
    (left,) = stored_actions(desk.memory)
    assert left.status == "done"
    assert left.arguments == {"order": "ORD-1001", "amount": 40, "payee": "[removed]"}
    assert on_disk(data_dir, name) == {}


def test_an_action_loses_the_words_that_it_took_from_a_purged_message(desk, data_dir):
    said = "Bo here. Refund ORD-1001, as I had pneumonia"
    plant_refund(desk, "Bo", said, "done", reason="had pneumonia")
    desk.memory.purge("u", desk.memory.transcript("u")[0].id)
    assert stored_actions(desk.memory)[0].arguments["order"] == "ORD-1001"
    assert on_disk(data_dir, "pneumonia") == {}


@pytest.mark.parametrize("needs_it", [False, True])
def test_a_request_waits_on_unless_it_needs_the_purged_value(desk, data_dir, needs_it):
    arguments = {"payee": "Mika Tanaka"} if needs_it else {}
    refund = plant_refund(desk, "Mika Tanaka", "Mika Tanaka here", "needs_approval", **arguments)
    preview = desk.memory.purge("u", topic="name", preview=True)
    assert (refund.id in [hit.id for hit in preview.preview]) == needs_it
    desk.memory.purge("u", topic="name")
    assert len(stored_actions(desk.memory)) == (not needs_it)
    assert on_disk(data_dir, "Tanaka") == {}


@pytest.mark.conformance
@pytest.mark.parametrize("erases", [False, True])
def test_what_came_after_the_preview_stops_the_purge(desk, erases):
    memory = desk.memory

    def forget(**how):
        return memory.erase("u", **how) if erases else memory.purge("u", topic=PHONE, **how)

    memory.add("u", PHONE, "phone")
    plan = json.loads(json.dumps(forget(preview=True).plan))
    assert "1111" not in str(plan)
    desk.customer(said := f"Call {PHONE}, my card was charged twice", note("problem", said))
    with pytest.raises(ChangedError, match="cases, from 0 to 1"):
        forget(plan=plan)
    assert len(memory.facts("u")) == len(memory.cases("u")) == 1
    assert forget(plan=forget(preview=True).plan).counts["cases"] == 1


def test_a_new_note_stops_the_purge_and_an_unrelated_memory_does_not(memory):
    phone = memory.add("u", PHONE, "phone")
    plan = memory.purge("u", phone.id, preview=True).plan
    memory.ingest("u", [{"role": "note", "content": f"{PHONE} is a work line."}])
    with pytest.raises(ChangedError, match="notes"):
        memory.purge("u", phone.id, plan=plan)
    with pytest.raises(InputError, match="not a plan"):
        memory.purge("u", phone.id, plan={})
    plan = memory.purge("u", phone.id, preview=True).plan
    bees = memory.add("u", "keeps bees")
    memory.purge("u", phone.id, plan=plan)
    assert (memory.facts("u"), memory.notes("u")) == ([bees], [])


@pytest.mark.parametrize(
    ("topic", "later"), [("phone", "My hobby is chess."), ("電話番号", "My hobby is 将棋.")]
)
def test_a_later_turn_about_something_else_does_not_stop_the_purge(assistant, topic, later):
    say(assistant, f"My phone is {PHONE}.")
    plan = assistant.memory.purge("u", topic=topic, preview=True).plan
    say(assistant, later)
    assistant.memory.purge("u", topic=topic, plan=plan)
    assert [fact.slot for fact in assistant.memory.facts("u")] == ["hobbies"]


def test_a_plan_cannot_be_worked_out_from_the_ids_that_it_covers(memory):
    for user in ("u", "another"):
        memory.ingest(user, [{"role": "note", "content": "A likely fraudster", "id": "n1"}])
    assert memory.erase("u", preview=True).plan != memory.erase("another", preview=True).plan


@pytest.mark.parametrize(
    ("problem", "paraphrase", "thread"),
    [
        ("You charged me twice.", "Double billing, she says.", "t"),
        ("You charged me twice.", "Look into that charge.", "other"),
        ("二重に請求されました。", "請求の重複について確認中。", "other"),
    ],
)
def test_a_note_that_paraphrases_a_purged_case_is_offered(desk, problem, paraphrase, thread):
    desk.customer(problem, note("problem", problem), thread="t")
    for text, place in ((paraphrase, thread), ("Prefers mornings. 午前を希望。", "other")):
        desk.memory.ingest("u", [{"role": "note", "content": text, "thread": place}])
    (case,) = desk.memory.cases("u")
    assert [it.text for it in desk.memory.purge("u", case.id, preview=True).similar] == [paraphrase]
    desk.memory.purge("u", case.id)
    assert len(desk.memory.notes("u")) == 2


@pytest.mark.parametrize("request_kind", ["forget", "forget_all"])
def test_a_yes_in_chat_is_asked_again_once_more_would_go(assistant, model, request_kind):
    model.requests, model.to_forget = {"Forget it": request_kind}, "hone"
    for slot, value in (("phone", PHONE), ("work phone", "03-5550-0142")):
        assistant.memory.add("u", value, slot)
    assert "cannot be undone" in say(assistant, "Forget it").reply
    say(assistant, f"Call {PHONE} about my card", "other")
    assert "have changed since I asked" in say(assistant, "Yes").reply
    assert len(assistant.memory.facts("u")) == 2
    assert "Done." in say(assistant, "Yes").reply
    assert assistant.memory.facts("u") == assistant.memory.transcript("u") == []


def test_a_reply_with_the_same_word_is_offered_in_chat(assistant, model, data_dir):
    model.requests, model.to_forget = {"Forget my hobby": "forget"}, "hobbies:"
    assistant.memory.add("u", "falconry", "hobbies")
    model.replies.append("How is the falconry?")
    say(assistant, "Morning")
    assert "- How is the falconry?" in say(assistant, "Forget my hobby").reply
    assert assistant.memory.facts("u") == []
    say(assistant, "Yes")
    assert on_disk(data_dir, "falconry") == {}


def test_mcp_carries_out_only_the_plan(memory):
    def forget(**asked):
        return asyncio.run(build(memory, "u").call_tool("forget", {"topic": "bees", **asked}))

    memory.add("u", "keeps bees")
    plan = forget(preview=True).structured_content["plan"]
    memory.add("u", "is allergic to bees")
    with pytest.raises(ToolError, match="facts, from 1 to 2"):
        forget(plan=plan)
    forget(plan=forget(preview=True).structured_content["plan"])
    assert memory.facts("u") == []


def test_the_next_open_rewrites_the_threads_and_takes_nothing_new(
    assistant, open_memory, data_dir, monkeypatch
):
    def fail(*_):
        raise StoreError("cut short")

    say(assistant, "My hobby is falconry.")
    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(Threads, "write", fail)
        assistant.memory.purge("u", topic="hobbies")
    assert on_disk(data_dir, "falconry")
    chess = assistant.memory.add("u", "chess", "hobbies")
    assert open_memory().facts("u") == [chess]
    assert on_disk(data_dir, "falconry") == {}


@pytest.mark.parametrize("topic", ["falconry", None])
def test_a_purge_that_an_earlier_release_noted_is_carried_out(
    assistant, open_memory, data_dir, topic
):
    say(assistant, "My hobby is falconry.")
    noted = {"id": "p", "customer": "u", "scope": {"ids": [], "topic": topic}}
    with assistant.services.store.ledger.transaction() as connection:
        connection.execute(tables.purges.insert(), noted)
    assert open_memory().facts("u") == []
    assert on_disk(data_dir, "falconry") == {}
