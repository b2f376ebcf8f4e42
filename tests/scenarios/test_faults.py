"""Erasing at an awkward moment, crashes around an action, and work that keeps failing."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from fakes import command

from najimi import InputError, StoreError
from najimi.errors import OutageError
from najimi.graph import upkeep
from najimi.scripts.disk import found_on_disk
from najimi.stores.queues import actions, verdicts
from najimi.transfer import importing

DESK = Path(__file__).parents[2] / "evals" / "reliability" / "desk"


def say(assistant, text, thread="t", **options):
    (turn := assistant.send("u", text, thread, **options)).verdict()
    return turn


@pytest.mark.parametrize("text", ["My hobby is falconry.", "A person, about falconry"])
def test_an_erase_during_a_threads_first_turn_leaves_nothing(
    assistant, open_memory, model, data_dir, monkeypatch, text
):
    model.readings["A person, about falconry"] = [command("person", "A person")]
    answer = assistant.services.interpreter.answer

    def erasing(question):
        open_memory().erase("u")
        return answer(question)

    monkeypatch.setattr(assistant.services.interpreter, "answer", erasing)
    say(assistant, text)
    assert (assistant.memory.customers(), assistant.approvals()) == ([], [])
    assert found_on_disk(data_dir, [b"falconry"]) == {}


def test_a_reply_written_while_its_fact_is_purged_is_not_kept(
    assistant, open_memory, model, data_dir
):
    fact = assistant.memory.add("u", "falconry", slot="hobbies")
    model.replies.append(lambda _: open_memory().purge("u", fact.id) and "How is the falconry?")
    say(assistant, "Hello")
    assert found_on_disk(data_dir, [b"falconry"]) == {}


def test_an_erase_during_an_import_ends_it_for_that_customer(open_memory, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 2)
    rows = [{"user": user, "role": "user", "content": f"{user} {n}"} for n in "12" for user in "uv"]
    (tmp_path / "in.json").write_text(json.dumps(rows))
    memory, other = open_memory(), open_memory()
    report = memory.import_file(
        tmp_path / "in.json", judge=False, on_progress=lambda _, n, __: n == 2 and other.erase("u")
    )
    assert (memory.customers(), len(memory.transcript("v")), report.forgotten) == (["v"], 2, 1)


@pytest.mark.conformance
@pytest.mark.parametrize("erased", [False, True])
def test_off_the_record_outlives_an_erase_and_reaches_another_worker(open_assistant, model, erased):
    model.requests = {"Off the record, please": "off_record"}
    one, other = open_assistant(), open_assistant()
    say(one, "Off the record, please")
    if erased:
        one.memory.erase("u")
    say(other, "My hobby is falconry.")
    assert (one.memory.transcript("u"), one.memory.facts("u")) == ([], [])


def test_off_the_record_holds_from_one_ingest_to_the_next_and_in_chat(assistant, model):
    model.requests = {"Off the record, please": "off_record"}
    for text in ("Off the record, please", "My hobby is falconry."):
        assistant.memory.ingest("u", [{"role": "user", "content": text, "thread": "t"}])
    say(assistant, "My job is taxidermy.")
    assert assistant.memory.transcript("u") == []


@pytest.fixture
def desk(open_assistant, tmp_path):
    (tmp_path / "runs").touch()
    return lambda: open_assistant(pack=DESK, pack_options={"runs": str(tmp_path / "runs")})


def credit(assistant, amount, thread="t"):
    say(assistant, "", thread, workflow="credit", details={"reference": "R1", "amount": amount})
    return say(assistant, "Yes", thread)


def test_an_action_cut_short_does_not_run_again_until_it_is_settled(desk, tmp_path, monkeypatch):
    with desk() as assistant, monkeypatch.context() as patch:
        tool = assistant.services.pack.tools["credit"]._source
        patch.setattr(tool.__globals__["time"], "sleep", lambda _: exit())
        assert credit(assistant, 5).action.status == "running"
    assistant = desk()
    assert (
        "don't repeat"
        in say(
            assistant, "", "new", workflow="credit", details={"reference": "R1", "amount": 5}
        ).reply
    )
    say(assistant, "Yes", "new")
    assert (tmp_path / "runs").read_text() == ""
    (cut_short,) = assistant.approvals()
    assistant.resolve(cut_short.id, went_through=False)
    assert credit(assistant, 5).action.status == "done"


@pytest.mark.parametrize("days", [0, 3])
def test_an_approval_that_never_ran_is_finished_or_goes_back(desk, tmp_path, monkeypatch, days):
    with desk() as assistant:
        actions.move(assistant.services.store.ledger, credit(assistant, 50).action, "approved")
    monkeypatch.setattr("najimi.decisions.now", lambda: datetime.now(UTC) + timedelta(days))
    assistant = desk()
    for action in assistant.approvals():
        assert days and "restart" in action.note
        assistant.decide(action.id, True)
    assert (tmp_path / "runs").read_text() == "R1\n"
    assert assistant.memory.transcript("u")[-1].text == "It is credited."


def test_a_verdict_that_always_fails_is_set_aside_and_expires(
    open_assistant, model, eventually, monkeypatch
):
    monkeypatch.setattr(verdicts, "MOST_ATTEMPTS", 3)
    model.judge = "not JSON"
    assistant = open_assistant(judge_retry_delay=0.01, transcript_days=30)
    say(assistant, "My name is Bo.")
    ledger = assistant.services.store.ledger
    eventually(lambda: not verdicts.waiting(ledger))
    assert [(it.attempts, it.due_at) for it in verdicts.failed(ledger)] == [(3, None)]
    assistant.memory.expire("u", datetime.now(UTC) + timedelta(days=31))
    assert (verdicts.failed(ledger), assistant.memory.export("u")["messages"]) == ([], [])


def test_an_outage_does_not_set_a_verdict_aside(open_assistant, model, eventually, monkeypatch):
    monkeypatch.setattr(verdicts, "MOST_ATTEMPTS", 2)
    model.verdicts.extend([OutageError("down")] * 3)
    assistant = open_assistant(judge_retry_delay=0.01)
    say(assistant, "My name is Bo.")
    assert eventually(lambda: assistant.memory.profile("u"))["name"].value == "Bo"


def test_upkeep_carries_on_after_any_error_and_backs_off(memory, monkeypatch):
    calls = []

    def broken():
        calls.append("broken")
        raise KeyError

    def reviewing(_, customer, thread):
        calls.append(customer)
        raise OutageError("down")

    monkeypatch.setattr(upkeep.review, "due", lambda *_: [("a", "t"), ("b", "t")])
    monkeypatch.setattr(upkeep.review, "review", reviewing)
    chores = upkeep.Upkeep(memory.services, broken, lambda: calls.append("sound"))
    chores.round()
    chores.round()
    assert calls == ["broken", "sound", "a", "sound"]


def test_a_private_messages_id_is_refused_with_other_text(assistant):
    say(assistant, "Hello", message_id="k", off_the_record=True)
    assert say(assistant, "Hello", message_id="k").reply == "Happy to help."
    with pytest.raises(InputError, match="another message"):
        say(assistant, "Goodbye", message_id="k")


@pytest.mark.parametrize("how", ["file", "row"])
def test_damaged_checkpoints_name_a_way_on(open_assistant, data_dir, how):
    with open_assistant() as assistant:
        say(assistant, "My name is Bo.")
        with assistant.services.store.checkpoints.saver.exclusive() as connection, connection:
            connection.execute("UPDATE checkpoints SET checkpoint = x'c1'")
    if how == "file":
        (data_dir / "checkpoints.sqlite").write_bytes(b"junk" * 2000)
    with pytest.raises(StoreError, match="delete the file"), open_assistant() as assistant:
        say(assistant, "Hello")
    (data_dir / "checkpoints.sqlite").unlink()
    assert [it.value for it in say(open_assistant(), "Hello").recalled] == ["Bo"]
