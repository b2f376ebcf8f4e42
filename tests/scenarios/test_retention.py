"""Nothing that matters fades unasked, and a wrong clock deletes nothing."""

from datetime import UTC, datetime, timedelta

import pytest
from fakes import note, noted

from najimi.graph import upkeep
from najimi.scripts.disk import found_on_disk

TEN_YEARS = 3650


def later(days):
    return datetime.now(UTC) + timedelta(days=days)


def sweep(memory, days):
    memory.decay("u", later(days))
    memory.expire("u", later(days))


def tell(memory, text):
    memory.ingest("u", [{"role": "user", "content": text}])


def test_an_open_case_stays_until_it_is_resolved(memory, model):
    model.verdicts.append(noted(note("problem", "The video stalls")))
    tell(memory, "The video stalls")
    sweep(memory, TEN_YEARS)
    (case,) = memory.cases("u")
    memory.resolve("u", case.id)
    sweep(memory, TEN_YEARS)
    assert memory.cases("u") == []


def test_the_teams_facts_stay_until_they_are_ended(memory):
    memory.add("u", "Basic", slot="plan", at=later(-9))
    memory.add("u", "Gold", slot="plan")
    memory.add("u", "契約番号は C-17")
    memory.add("u", "on trial", expires_at=later(30))
    memory.invalidate("u", memory.add("u", "rents a router").id)
    tell(memory, "My job is nurse. My hobby is golf.")
    memory.correct("u", memory.profile("u")["occupation"].facts[0].id, "midwife")
    sweep(memory, TEN_YEARS)
    kept = {fact["value"] for fact in memory.export("u")["facts"]}
    assert kept == {"Gold", "契約番号は C-17", "midwife"}


def test_the_teams_facts_stay_in_consolidations_words(memory, model):
    model.reply = "My allotment garden grows kale, leeks and rhubarb."
    for crop in ("kale", "leeks", "rhubarb"):
        memory.add("u", f"My allotment garden grows {crop}")
    memory.consolidate("u")
    for _ in range(2):
        sweep(memory, TEN_YEARS)
    assert [fact.text for fact in memory.facts("u")] == [model.reply]


def test_an_idle_thread_stays_off_the_record(assistant, model, data_dir):
    model.requests = {"Let's go off the record": "off_record"}
    for text in ("Hello", "Let's go off the record"):
        assistant.send("u", text).verdict()
    sweep(assistant.memory, 31)
    assistant.send("u", "My hobby is falconry.").verdict()
    assert found_on_disk(data_dir, [b"falconry"]) == {}


@pytest.fixture(params=["upkeep", "a scheduled call"])
def messages_on_day(request, open_memory, monkeypatch):
    memory = open_memory(transcript_days=20, review_after_minutes=0)
    tell(memory, "Hello")

    def run(days):
        if request.param == "upkeep":
            monkeypatch.setattr(upkeep, "now", lambda: later(days))
            upkeep.Upkeep(memory.services).round()
        else:
            monkeypatch.setattr("najimi.memory.now", lambda: later(days))
            memory.expire("u")
        return len(memory.export("u")["messages"])

    return run


def test_a_jump_deletes_nothing_and_expiry_goes_on_once_it_is_corrected(messages_on_day, caplog):
    assert messages_on_day(TEN_YEARS) == messages_on_day(TEN_YEARS + 1) == 1
    assert caplog.text.count("The clock has jumped") == 1
    assert messages_on_day(2) == messages_on_day(TEN_YEARS + 5) == 1
    assert messages_on_day(21) == 0


def test_expiry_resumes_after_a_long_shutdown(messages_on_day):
    assert [messages_on_day(day) for day in (400, 402, 404)] == [1, 1, 0]


def test_a_sweep_dated_in_the_future_does_not_hold_up_the_next(memory):
    memory.services.store.ledger.set_meta(upkeep.SWEPT_AT, later(TEN_YEARS))
    upkeep.Upkeep(memory.services).round()
    swept_at = memory.services.store.ledger.get_meta(upkeep.SWEPT_AT)
    assert datetime.fromisoformat(swept_at) < later(1)
