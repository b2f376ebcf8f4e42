"""A pack and a script that use every released key still mean what they meant."""

import json
import re

import pytest
from fakes import WordEmbeddings, calling, command
from releases import NO_UPKEEP, RELEASES

from najimi import Assistant

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name)


@pytest.fixture
def run_script(najimi, model, monkeypatch, release):
    """`najimi run`, with the stand-in models, which no flag can name."""
    real_open = Assistant.open

    def open_(data_dir=None, _model=None, _embeddings=None, pack=None, **settings):
        return real_open(data_dir, model, WordEmbeddings(), pack, **settings | NO_UPKEEP)

    monkeypatch.setattr(Assistant, "open", open_)
    return lambda script: najimi("run", script, "--pack", release / "pack", "--json")


@pytest.fixture
def desk(open_assistant, release):
    return open_assistant(pack=release / "pack", pack_options={"opens": "9:00"})


def only_on_lockers(prompt):
    """With no reply from the model, the pack's own wordings are sent as they are."""
    passage = re.search(r"(\[S\d+\]) .*basement", prompt[0].text)
    if not (passage and "lockers" in prompt[-1].text):
        raise RuntimeError("The model is down.")
    return f"{passage[1]} Lockers are in the basement."


def test_the_pack_is_sound(najimi, release):
    ran = najimi("pack", "check", release / "pack", "--json")
    assert ran.code == 0, ran.err
    found = json.loads(ran.out)
    assert {"late_fee", "person", "reserve", "waiver"} <= set(found["workflows"])
    assert {"reserve_book", "waive_fee"} <= set(found["actions"])
    assert {"hand_over", "opening_time"} <= set(found["offered to the model"])
    files = {path.name for path in (release / "pack" / "articles").iterdir()}
    assert (set(found["articles"]), found["not read"]) == (files, [])
    assert set(found["left out"]) == files & {"cafe.md"}  # It is a draft.


def test_the_script_passes(run_script, model, release, data_dir):
    model.reply = only_on_lockers
    ran = run_script(release / "script.yaml")
    turns = list(map(json.loads, ran.out.splitlines()))
    assert [failure for turn in turns for failure in turn["failures"]] == []
    assert ran.code == 0, ran.err
    assert (data_dir / "packs" / "desk" / "done.txt").read_text("utf-8").splitlines() == [
        "u_001 waived 3 on LN-100",
        "u_001 waived 40 on LN-200",
        "u_001 reserved Old Maps at North",
        "u_001 was passed on",
    ]


def test_a_saved_thread_replays(run_script, release):
    if not (release / "replay.yaml").exists():
        pytest.skip("This release had no replays.")
    ran = run_script(release / "replay.yaml")
    assert ran.code == 0, ran.out + ran.err
    assert "Kitchen Gardens" in json.loads(ran.out)["reply"]


def test_the_packs_person_has_its_priority(release, request, model):
    if not (release / "pack" / "workflows" / "on_duty.yaml").exists():
        pytest.skip("This release had no `person` or `priority`.")
    model.readings["Get me a human"] = [command("person", "Get me a human")]
    turn = request.getfixturevalue("desk").send("u", "Get me a human")
    assert (turn.workflow, turn.action.priority) == ("on_duty", "urgent")


def test_every_expectation_can_still_fail(run_script, tmp_path):
    wrong = {
        "verdict": "discarded",
        "workflow": "waiver",
        "action": "done",
        "outcome": "waived",
        "sources": "Parking",
        "details": {"loan_id": "LN-100"},
        "recalled": "Rome",
        "not_recalled": "Kobe",
        "reply_contains": "Rome",
        "reply_lacks": "help",
        "reply_max_chars": 1,
        "profile": {"address": None},
        "history": {"address": ["Rome"]},
        "facts": 0,
        "not_on_disk": "Kobe",
    }
    turns = [{"say": "My address is Kobe."}, {"say": "My name is Mika.", "expect": wrong}]
    (path := tmp_path / "wrong.yaml").write_text(json.dumps({"user": "u", "turns": turns}))
    ran = run_script(path)
    assert ran.code == 1
    assert set(json.loads(ran.out.splitlines()[-1])["unmet"]) == set(wrong)


def test_the_persona_instructions_and_grounds_are_used(desk, model):
    desk.send("u", "How much is the late fee on LN-200?").verdict()
    for words in ("help desk of a town library", "Be kind about it.", "Mention the waiver."):
        assert words in model.last_prompt
    (episode,) = desk.memory.episodes("u")
    assert (episode.outcome, episode.workflow_version) == ("told", "1.2")
    assert episode.grounds == ("It was due on April 1, 2026.", "The fee is over $10.")


def test_an_offered_tool_is_given_the_options(desk, model):
    model.replies.extend([calling("opening_time"), "We open in the morning."])
    desk.send("u", "Good morning!")
    assert "We open at 9:00" in model.last_prompt


def test_a_packs_slot_holds_many_values_of_its_importance(desk):
    for text in ("My genres is poetry.", "My genres is history."):
        desk.send("u", text).verdict()
    held = {(it.slot, it.value, it.importance) for it in desk.memory.facts("u")}
    assert held == {("genres", "poetry", 0.9), ("genres", "history", 0.9)}
