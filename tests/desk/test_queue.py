"""Priorities, opening hours, settling promises, searching threads, and what is counted."""

from datetime import UTC, datetime, timedelta

import pytest
from fakes import calling, note, noted

from najimi import HeldError, InputError
from najimi.desk import thread_lists, waiting
from najimi.errors import GoneError
from najimi.scripts.disk import found_on_disk
from najimi.stores.db import tables
from najimi.stores.desk import audit, tallies
from najimi.stores.records import now

REPORT = """
name: report
version: 1.0
description: Report a smell of gas.
examples: [I smell gas.]
steps:
  - {hand_over: gas, priority: urgent}
"""
SATURDAY = datetime(2027, 1, 2, 3, tzinfo=UTC)


@pytest.fixture
def open_desk(open_assistant, tmp_path):
    def open_(hours, **settings):
        (tmp_path / "flats" / "workflows").mkdir(parents=True)
        (tmp_path / "flats" / "workflows" / "report.yaml").write_text(REPORT)
        (tmp_path / "flats" / "pack.yaml").write_text(f"hours: {hours}\noffer: [hand_over]")
        return open_assistant(pack=tmp_path / "flats", timezone="Asia/Tokyo", **settings)

    return open_


def listed(assistant, view, operator=None, offset=0):
    return thread_lists.rows(assistant.services.store.ledger, view, operator, offset, 9)


@pytest.mark.conformance
def test_the_urgent_come_first_and_everybody_hears_when_the_desk_opens(open_desk, model):
    assistant = open_desk('{mon-fri: "09:00-18:00", closed: [2027-01-04]}')

    def send(user, text, at=SATURDAY, **how):
        return assistant.send(user, text, "t", at, **how).reply

    assistant.memory.set_timezone("abroad", "America/New_York")
    assert send("first", "A person.", workflow="person").endswith(
        "is back on January 5, 2027 at 9:00 (JST)."
    )
    assert "January 4, 2027 at 19:00 (EST)" in send("abroad", "A person.", workflow="person")
    assert "2027年1月5日 9:00（JST）" in send(
        "leak", "担当者につないでください。", workflow="person"
    )
    assert "back on" not in send("day", "A person.", SATURDAY - timedelta(2), workflow="person")
    assert "緊急" in send("leak", "ガスのにおいがします。", workflow="report")
    model.replies.append(calling("hand_over", reason="A flood.", is_urgent=True))
    assert "urgent. Our team's usual hours start again on January 5" in send("flood", "Hello")

    assert [(row.customer, row.priority, row.reason) for row in listed(assistant, "waiting")] == [
        ("leak", "urgent", "gas"),
        ("flood", "urgent", "A flood."),
        *(
            (who, "normal", "The customer asked for a person.")
            for who in ("first", "abroad", "day")
        ),
    ]
    assert [row.customer for row in listed(assistant, "waiting", offset=4)] == ["day"]
    # Only the pack's own words may go out in a webhook.
    assert [ticket.reason for ticket in assistant.approvals()[:2]] == ["gas", None]
    assistant.take_over("leak", "t", "Ana")
    assert thread_lists.count(assistant.services.store.ledger, "urgent") == 1


def test_while_the_desk_is_closed_only_the_urgent_are_overdue(open_desk):
    days = ", ".join(str((now() + timedelta(ahead)).date()) for ahead in range(-1, 3))
    assistant = open_desk(f'{{mon-sun: "09:00-18:00", closed: [{days}]}}', pickup_minutes=1e-6)
    for workflow in ("report", "person"):
        assistant.send("u", "Help.", workflow, workflow=workflow)
    assistant.take_over("u", "left", "Ana")
    assistant.send("u", "Are you there?", "left")
    with assistant.services.store.ledger.edit("u") as edit:
        edit.set(tables.threads, {"name": "left"}, held_until=now())
    waiting.look_after(assistant.services)
    overdue = {ticket.thread: ticket.overdue for ticket in assistant.approvals()}
    assert overdue == {"report": True, "person": False, "left": True}
    assert "is back on" in assistant.memory.transcript("u", "left")[-1].text


@pytest.mark.conformance
def test_threads_are_found_by_their_words_until_those_are_purged(assistant, data_dir):
    said = {
        "a": ["Señor GONZÁLEZ called.", "It is 100% broken.", "González again, by the Zebra."],
        "b": ["ｶﾞｽの元栓が固いです", f"{'Well, ' * 60}the ＷｉＦｉ is down"],
        "c": ["カスタマーサポート 1000"],
    }
    for user, texts in said.items():
        lines = [{"role": "user", "content": text, "thread": "t"} for text in texts]
        assistant.memory.ingest(user, lines, judge=False)

    def found(query, offset=0):
        return thread_lists.search(assistant.services.store, query, offset, 9)

    for query, users in {
        **{"gonzalez": "a", "broken senor": "a", "0%": "a", "ガス": "b", "がす 元栓": "b"},
        **{"wifi": "b", "カス": "c", "100": "ca", "gonzalez wifi": "", "_": "", " ": ""},
    }.items():
        assert "".join(row.customer for row in found(query)) == users, query
    assert [row.customer for row in found("100", offset=1)] == ["a"]
    assert found("wifi")[0].last.text.endswith("ＷｉＦｉ is down")
    with pytest.raises(InputError, match="at most 10 words"):
        found(" ".join("abcdefghijk"))

    assistant.memory.purge("a", assistant.memory.transcript("a")[-1].id)
    assert (found("zebra"), len(found("gonzalez"))) == ([], 1)
    assert not found_on_disk(data_dir, [b"zebra"])


def test_a_promise_is_settled_and_told_at_once_or_not_at_all(assistant, model, najimi):
    memory, ledger = assistant.memory, assistant.services.store.ledger
    promised = ("We will call.", "We will refund you.")
    model.verdicts.append(noted(note("problem", "No parcel.")))
    model.on_support.append(noted(*(note("promise", text, case=0) for text in promised)))
    said = (("user", "No parcel."), ("assistant", " ".join(promised)))
    memory.ingest("u", [{"role": who, "content": text, "thread": "t"} for who, text in said])
    call, refund = memory.cases("u")[0].open_promises

    assistant.take_over("u", "t", "Bo")
    with pytest.raises(HeldError):
        assistant.settle("u", refund.id, tell="Refunded.", operator="Ana", resolve_case=True)
    assert (len(memory.cases("u")[0].open_promises), len(memory.transcript("u"))) == (2, 2)
    assistant.take_over("u", "t", "Ana", force=True)
    assistant.hand_back("u", "t")
    assert assistant.settle("u", call.id, withdrawn=True).status == "open"
    how = ("--user", "u", "--tell", "Refunded.", "--operator", "Ana", "--resolve-case")
    assert najimi("memory", "settle", refund.id, *how).code == 0
    with pytest.raises(GoneError):
        assistant.settle("u", refund.id, tell="Refunded.", operator="Ana")
    assert [(it.speaker, it.text) for it in memory.transcript("u")[2:]] == [("Ana", "Refunded.")]
    assert not memory.cases("u")[0].is_in_hand
    assert listed(assistant, "held") == []

    assert [(it.deed, it.about) for it in audit.latest(ledger, "u", 0, 5)][::-1] == [
        ("took_from", {"thread": "t", "operator": "Ana", "from": "Bo"}),
        ("handed_back", {"thread": "t", "from": "Ana"}),
        ("withdrew_promise", {"id": call.id}),
        ("kept_promise", {"id": refund.id}),
        ("resolved_case", {"id": memory.cases("u")[0].id}),
    ]
    memory.erase("u")
    assert not any("thread" in entry.about for entry in audit.latest(ledger, "u", 0, 9))


def test_a_late_answer_is_no_new_conversation_and_the_operator_hears_of_the_next_message(
    assistant, ask_for_a_person, model
):
    ledger, thursday = assistant.services.store.ledger, now() - timedelta(3)
    ask_for_a_person(assistant)
    with ledger.edit("u") as edit:
        edit.set(tables.conversations, {}, began_at=thursday, last_at=thursday)
    model.requests["Don't keep this: zebra."] = "private"
    for text in ("Thanks.", "Don't keep this: zebra."):
        assistant.reply("u", "t", "Sorry for the wait.", "Ana")
        assert listed(assistant, "unanswered", "Ana") == []
        assistant.send("u", text, "t")
        assistant.reply("u", "t", "Looking into it.", "Bo", private=True)
        assert [len(listed(assistant, "unanswered", name)) for name in ("Ana", "Bo")] == [1, 0]
    days = tallies.by_day(ledger, 7, UTC)
    assert [(day.day, day.conversations, day.repeats) for day in days if day.conversations] == [
        (thursday.date(), 1, 0)
    ]
