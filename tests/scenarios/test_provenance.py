"""A purge follows links, and takes nothing that only looks alike."""

import random
import sqlite3
from contextlib import closing
from itertools import count

import pytest
from fakes import ScriptedModel, WordEmbeddings, command, insert, proposal
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from najimi import Assistant
from najimi.scripts.disk import found_on_disk
from najimi.stores.db import databases, tables
from najimi.stores.desk import hand_overs
from najimi.stores.queues import actions
from najimi.stores.queues.actions import Action
from najimi.text.phrases import Phrases

# What is said, its slot and value, and a message that only looks like it.
LOOKALIKES = [
    ("金と申します。", "name", "金", "金属アレルギーです。"),
    ("Call me Will.", "name", "Will", "I will need wheelchair access."),
    ("I am on Free.", "plan", "Free", "I only eat gluten-free."),
    ("京都に住んでいます。", "address", "京都", "職場は東京都です。"),
    ("I am on Gold.", "plan", "Gold", "I surf on the Gold Coast."),
    ("I live in York.", "address", "York", "My sister loves New York."),
]


def say(assistant, text, thread="t", **options):
    (turn := assistant.send("u", text, thread, **options)).verdict()
    return turn


def tell(assistant, model, text, slot=None, value="", reply="Noted.", thread="t"):
    model.verdicts.append(proposal(insert(text, slot, value)))
    model.replies.append(reply)
    model.readings[text] = []
    (change,) = say(assistant, text, thread).verdict().changes
    return change.fact_id


def texts(assistant):
    return [it.text for it in assistant.memory.transcript("u")]


@pytest.mark.parametrize("by", ["id", "slot"])
@pytest.mark.parametrize(("said", "slot", "value", "alike"), LOOKALIKES)
def test_what_only_looks_alike_stays(assistant, model, data_dir, said, slot, value, alike, by):
    gone = tell(assistant, model, said, slot, value)
    kept = tell(assistant, model, alike, reply=f"Noted: {alike}")
    before = assistant.memory.why("u", kept).fact
    assistant.memory.purge("u", *[gone][: by == "id"], topic=slot if by == "slot" else None)
    assert assistant.memory.facts("u") == [before]
    assert texts(assistant) == [alike, f"Noted: {alike}"]
    assert found_on_disk(data_dir, [said.encode()]) == {}


@pytest.mark.parametrize(("said", "slot", "value", "alike"), LOOKALIKES[:4])
def test_a_topic_is_whole_words(assistant, model, said, slot, value, alike):
    tell(assistant, model, said, slot, value)
    tell(assistant, model, alike)
    assistant.memory.purge("u", topic=value)
    assert [it.text for it in assistant.memory.facts("u")] == [alike]


@pytest.mark.parametrize(
    ("said", "slot", "value", "asked", "reply"),
    [
        ("I am Mika Tanaka.", "name", "Mika Tanaka", "Morning", "Good morning, Mika."),
        ("田中美香と申します。", "name", "田中美香", "おはよう", "田中様、おはようございます。"),
        ("I am a vegetarian.", None, "", "Any vegetarian dish?", "As you skip meat, try soup."),
    ],
)
def test_a_reply_that_was_shown_a_fact_and_used_it_goes(
    assistant, model, data_dir, said, slot, value, asked, reply
):
    fact = tell(assistant, model, said, slot, value)
    model.replies.extend([reply, "We open at nine."])
    model.readings["Opening hours"] = []
    say(assistant, asked, "later")
    say(assistant, "Opening hours", "later")
    assistant.memory.purge("u", fact)
    assert texts(assistant) == [asked, "Opening hours", "We open at nine."]
    assert found_on_disk(data_dir, [reply.encode()]) == {}


@pytest.mark.parametrize(
    ("said", "slot", "value", "reply"),
    [
        ("I keep bees.", None, "", "Please keep your receipt."),
        ("I am on Gold.", "plan", "Gold", "Our Gold Coast shop opens at nine."),
        ("Call me Will.", "name", "Will", "Will you come by car?"),
        ("I am allergic to nuts.", "needs", "allergic to nuts", "Mind your allergy."),
        ("大阪市北区梅田に住んでいます。", "address", "大阪市北区梅田", "梅田のお店が便利です。"),
    ],
)
def test_a_reply_that_only_shares_a_word_is_offered(assistant, model, said, slot, value, reply):
    fact = tell(assistant, model, said, slot, value)
    model.replies.extend([reply, "Goodbye."])
    say(assistant, "Morning")
    say(assistant, "Bye")
    preview = assistant.memory.purge("u", fact, preview=True)
    assert [hit.text for hit in preview.similar] == [reply]
    assistant.memory.purge("u", fact, plan=preview.plan)
    assert texts(assistant) == ["Morning", reply, "Bye", "Goodbye."]


def test_a_reply_from_before_links_were_kept_goes_only_on_whole_words(assistant, model):
    fact = tell(assistant, model, "I am Will Hart.", "name", "Will Hart")
    model.replies.extend(["Hello, Will.", "It will be a hearty chart."])
    say(assistant, "Hello", "a")
    say(assistant, "Go on", "b")
    with assistant.services.store.ledger.transaction() as connection:
        connection.execute(tables.messages.update().values(was_shown=None))
    assistant.memory.purge("u", fact)
    assert texts(assistant) == ["Hello", "Go on", "It will be a hearty chart."]


def test_a_preview_offers_lookalikes_and_anything_in_it_can_be_kept(assistant, model):
    fact, memory = tell(assistant, model, "I live in Kobe.", "address", "Kobe"), assistant.memory
    say(assistant, "Do you sell Kobe beef", "other")
    preview = memory.purge("u", fact, preview=True)
    assert [it.text for it in preview.similar] == ["Do you sell Kobe beef"]
    (reply,) = (it for it in preview.preview if it.text == "Noted.")
    memory.purge("u", fact, preview.similar[0].id, keep=[reply.id])
    assert (memory.facts("u"), texts(assistant)) == ([], ["Noted."])


def test_a_promise_that_does_not_use_the_value_outlives_it(memory):
    said = ["My phone is 090-1111-2222.", "We will send a new router by Friday."]
    memory.ingest(
        "u", [{"role": r, "content": it} for r, it in zip(("user", "agent"), said, strict=True)]
    )
    memory.purge("u", topic="phone")
    assert [it.text for it in memory.transcript("u")] == said[1:]


def test_a_customer_who_waits_for_a_person_keeps_their_place(assistant, model, data_dir):
    fact = assistant.memory.add("u", "falconry", slot="hobbies")
    model.readings["Help"] = [command("person", "Help")]
    assert "falconry" in say(assistant, "Help").action.description
    assistant.memory.purge("u", fact.id)
    assert [it.status for it in assistant.approvals()] == ["handed_over"]
    assert found_on_disk(data_dir, [b"falconry"]) == {}


@pytest.mark.conformance
@pytest.mark.parametrize(("answer", "left"), [("Yes", 0), ("No", 2)])
def test_forgetting_several_memories_in_chat_is_asked_first(open_assistant, model, answer, left):
    model.requests, model.to_forget = {"Forget the bees": "forget"}, "bees"
    one, other = open_assistant(), open_assistant()
    for text in ("keeps bees", "is allergic to bees", "plays chess"):
        one.memory.add("u", text)
    asked = say(one, "Forget the bees").reply
    assert "- keeps bees" in asked and "- is allergic to bees" in asked and "chess" not in asked
    assert len(one.memory.facts("u")) == 3
    say(other, answer)
    assert len(one.memory.facts("u")) == 1 + left


_FOLDERS = count()


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(LOOKALIKES), min_size=1, unique_by=lambda it: it[1]), st.randoms())
def test_after_any_purge_every_unrelated_memory_is_as_it_was(tmp_path, rows, chance):
    model, folder = ScriptedModel(), tmp_path / str(next(_FOLDERS))
    told = [*(row[:3] for row in rows), *((row[3], None, "") for row in rows)]
    chance.shuffle(told)
    with Assistant.open(folder, model, WordEmbeddings()) as assistant:
        ids = [tell(assistant, model, *it, thread=chance.choice("ab")) for it in told]
        before = assistant.memory.export("u")
        assistant.memory.purge("u", gone := chance.choice(ids))
        after = assistant.memory.export("u")
    (fact,) = (it for it in before["facts"] if it["id"] == gone)
    own = [(key := fact["sources"][0]["id"]), f"{key}:reply"]
    assert after["facts"] == [it for it in before["facts"] if it is not fact]
    assert after["messages"] == [it for it in before["messages"] if it["source_id"] not in own]
    assert found_on_disk(folder, [fact["text"].encode()]) == {}


def test_scrubbing_clears_the_copies_that_moved_rows_leave_behind(tmp_path):
    path, chance = tmp_path / "db", random.Random(1)

    def connect():
        databases.prepare_sqlite(connection := sqlite3.connect(path))
        connection.execute("PRAGMA journal_mode=WAL")
        return closing(connection)

    def write(connection, keys, word):
        rows = [(key, f"{word}{key} " * chance.randrange(1, 30)) for key in keys]
        with connection:
            connection.executemany("INSERT OR REPLACE INTO t VALUES (?, ?)", rows)

    with connect() as one, connect() as other:
        one.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, text TEXT)")
        for word in ("plain", "secret", "plain", "secret"):
            write(one, chance.sample(range(4000), 1500), word)
        with one:
            one.execute("DELETE FROM t WHERE text LIKE 'secret%'")
        one.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        rows = other.execute("SELECT * FROM t").fetchall()
        assert found_on_disk(tmp_path, [b"secret"])
        databases.scrub_sqlite(one)
        assert other.execute("SELECT * FROM t").fetchall() == rows
        for connection in (one, other):  # Neither may write back a page from its cache.
            with connection:
                connection.execute("UPDATE t SET text = upper(text) WHERE id % 9 = 0")
        assert one.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert found_on_disk(tmp_path, [b"secret"]) == {}


def test_a_purge_that_matches_nothing_rewrites_no_file(memory, data_dir):
    memory.add("u", "keeps bees")
    memory.purge("u", topic="falconry")
    files = [data_dir / "ledger.sqlite", *(data_dir / "chroma").rglob("*.*")]
    before = [it.read_bytes()[100:] for it in files]
    assert memory.purge("u", topic="falconry").total == 0
    assert [it.read_bytes()[100:] for it in files] == before


@pytest.mark.parametrize(
    ("value", "text", "found"),
    [
        ("090-1234-5678", "+81 90 1234 5678", True),
        ("+81 3-1234-5678", "03 1234 5678 2026", True),
        ("090-1234-5678", "080-1234-5678", False),
        ("+81 90-1234-5678", "+81 80-1234-5678", False),
        ("530-0001", "order 5300001", False),
        ("so " * 30 + "long", "so " * 30 + "long", True),
        ("so " * 30 + "long", "so " * 30 + "short", False),
    ],
)
def test_a_number_or_a_long_phrase_matches_only_as_a_whole(value, text, found):
    assert Phrases([value]).found_in(text) == found


def test_a_fact_that_holds_a_purged_number_loses_only_the_number(memory):
    phone = memory.add("u", "090-1234-5678", "phone")
    memory.add("u", "Leave parcels at the back, or ring 090-1234-5678", "delivery")
    memory.purge("u", phone.id)
    assert [it.value for it in memory.facts("u")] == [
        "Leave parcels at the back, or ring [removed]"
    ]


def test_a_long_japanese_topic_is_found_inside_a_compound(memory):
    for text in ("母は若年性認知症です", "オンラインで受講しています"):
        memory.add("u", text)
    for topic in ("認知症", "ライン"):
        memory.purge("u", topic=topic)
    assert [it.text for it in memory.facts("u")] == ["オンラインで受講しています"]


@pytest.mark.parametrize(
    ("said", "slot", "value", "reply"),
    [
        ("林美香と申します。", "name", "林美香", "林様、どうぞ。"),
        ("田中 美香です。", "name", "田中 美香", "美香さん、どうぞ。"),
    ],
)
def test_a_reply_that_uses_part_of_a_japanese_name_goes(assistant, model, said, slot, value, reply):
    fact_id = tell(assistant, model, said, slot, value)
    model.replies.append(reply)
    model.readings["こんにちは"] = []
    say(assistant, "こんにちは")
    assistant.memory.purge("u", fact_id)
    assert texts(assistant) == ["こんにちは"]


def test_an_action_cut_short_stays_with_the_operator_without_its_details(memory):
    memory.add("u", "500", "budget")
    address = memory.add("u", "4 Mill Lane", "address")
    common = {"customer": "u", "thread": "t", "message_id": "m", "description": "Go ahead?"}
    with memory.services.store.ledger.edit("u") as edit:
        for status, value in (("running", "4 Mill Lane"), ("needs_approval", 500)):
            actions.add(edit, Action(status=status, tool="send", arguments={"it": value}, **common))
    memory.purge("u", address.id, topic="budget")
    left = hand_overs.for_an_operator(memory.services.store.ledger)
    assert [(it.status, it.arguments) for it in left] == [
        ("running", {"it": "[removed]"}),
        ("needs_approval", {"it": 500}),
    ]
