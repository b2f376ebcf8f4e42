from datetime import UTC, datetime, timedelta

import pytest

from najimi.graph import upkeep
from najimi.nodes.consolidation.fusing import fault
from najimi.scripts.disk import found_on_disk

NOTES = [f"My allotment garden grows {crop}" for crop in ("kale", "leeks", "rhubarb")]
FUSED = "My allotment garden grows kale, leeks and rhubarb."


@pytest.fixture
def gardener(memory, model):
    model.reply = FUSED
    for number, note in enumerate([*NOTES, "I commute by ferry"]):
        memory.add("u", note, source_id=f"m{number}")
    return memory


def texts(memory):
    return {fact.text for fact in memory.facts("u")}


def test_related_facts_become_one_with_all_their_sources(gardener):
    gardener.consolidate("u")
    assert texts(gardener) == {FUSED, "I commute by ferry"}
    hit = gardener.search("u", "leeks")[0]
    assert (hit.text, sorted(hit.source_ids)) == (FUSED, ["m0", "m1", "m2"])
    assert {fact.text for fact in gardener.why("u", hit.id).replaced} == set(NOTES)

    gardener.undo("u", hit.id)
    assert texts(gardener) == {*NOTES, "I commute by ferry"}


def test_a_dry_run_changes_nothing(gardener):
    before = gardener.export("u")
    assert [it.text for it in gardener.consolidate("u", dry_run=True).fusions] == [FUSED]
    assert gardener.export("u") == before


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("My allotment garden grows kale and leeks.", "loses 'rhubarb'"),
        ("My allotment garden grows kale, leeks and rhubarb for 12 people.", "invents '12'"),
        ("My allotment garden grows kale, leeks and no rhubarb.", "negation"),
    ],
)
def test_a_fusion_that_loses_or_invents_is_not_committed(gardener, model, written, reason):
    model.reply = written
    assert reason in gardener.consolidate("u").fusions[0].refused
    assert texts(gardener) >= set(NOTES)


def test_japanese_grammar_may_change_and_its_words_may_not():
    notes = ["猫を飼っています。", "猫の名前はタマです。"]
    assert fault("猫を飼っていて、名前はタマです。", notes) is None
    assert fault("猫を飼っていて、名前はミケです。", notes) == "It loses 'タマ'."


def test_a_fact_purged_while_the_model_writes_does_not_come_back(gardener, model, data_dir):
    model.reply = lambda _: gardener.purge("u", topic="leeks") and FUSED
    assert gardener.consolidate("u").fusions[0].refused
    assert found_on_disk(data_dir, [b"leeks"]) == {}


def test_a_purge_reaches_a_fused_fact_and_leaves_its_other_parts(gardener, data_dir):
    gardener.consolidate("u")
    gardener.purge("u", topic="leeks")
    assert texts(gardener) == {NOTES[0], NOTES[2], "I commute by ferry"}
    assert found_on_disk(data_dir, [b"leeks"]) == {}


def test_purging_a_fused_fact_takes_its_originals(gardener, data_dir):
    gardener.consolidate("u")
    gardener.purge("u", gardener.search("u", "leeks")[0].id)
    assert found_on_disk(data_dir, [b"allotment"]) == {}


def test_repeated_episodes_become_a_lasting_fact_once(assistant):
    def ask(days_ago):
        at = datetime.now(UTC) - timedelta(days=days_ago)
        turn = assistant.send("u_001", "Can I get a refund for ORD-1002?", at=at)
        turn.verdict()
        return turn.id, assistant.memory.consolidate("u_001").recurring

    ids, noted = zip(*map(ask, (3, 2, 1)), strict=True)
    assert [len(each) for each in noted] == [0, 0, 1]
    assert (noted[2][0].value, noted[2][0].source_ids) == ("refund", list(ids))
    assert assistant.memory.consolidate("u_001").recurring == []


def test_enough_new_threads_bring_an_important_fact_into_the_core(
    open_assistant, model, eventually, monkeypatch
):
    monkeypatch.setattr(upkeep, "SECONDS_BETWEEN_ROUNDS", 0.05)
    assistant = open_assistant(consolidate_after=2)
    assistant.memory.add("u", "I commute by ferry")
    assistant.send("u", "Hello", thread="first")
    assert "ferry" not in model.last_prompt
    assistant.send("u", "Hello", thread="second")
    eventually(lambda: assistant.memory.facts("u")[0].in_core)
    assistant.send("u", "Hello", thread="third")
    assert "ferry" in model.last_prompt


def test_retention_ends_by_itself(open_memory, open_assistant, eventually):
    with open_memory() as memory:
        memory.ingest("u", [{"role": "user", "content": "Hello"}], judge=False)
    assistant = open_assistant(transcript_days=1e-9)
    eventually(lambda: assistant.memory.export("u")["messages"] == [])
