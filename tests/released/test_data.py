"""A release's data folder, backup and export each open whole, and the work in them goes on.

record_data.py shows what each customer had said.
"""

import json
import shutil
from datetime import datetime, timedelta

import pytest
from releases import NO_UPKEEP, RELEASES

from najimi import InputError
from najimi.desk import chats

pytestmark = [
    pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name),
    pytest.mark.parametrize("form", ["data.zip", "backup.zip", "export.jsonl"]),
]


@pytest.fixture
def exported(release):
    """Each customer's export, as the release wrote it."""
    lines = map(json.loads, (release / "export.jsonl").read_bytes().splitlines())
    return {it["customer"]: it for it in lines if "customer" in it}


@pytest.fixture
def soon(exported):
    """Just after the last stored message, when no question has gone stale."""
    times = (message["at"] for it in exported.values() for message in it["messages"])
    return max(map(datetime.fromisoformat, times)) + timedelta(minutes=1)


@pytest.fixture
def memory(release, form, data_dir, open_memory):
    if form == "data.zip":
        shutil.unpack_archive(release / form, data_dir)
    memory = open_memory(**NO_UPKEEP)
    if form == "backup.zip":
        memory.restore(release / form)
    if form == "export.jsonl":
        # Or the import itself would judge the messages that wait.
        assert memory.import_file(release / form, judge=False).problems == []
    return memory


@pytest.fixture
def assistant(memory, release, open_assistant):
    memory.close()
    return open_assistant(pack=release / "pack", **NO_UPKEEP)


@pytest.fixture
def done_for(data_dir):
    """What the pack's tools have done for a customer."""
    path = data_dir / "packs" / "desk" / "done.txt"

    def read(user):
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        return [line.removeprefix(f"{user} ") for line in lines if line.startswith(f"{user} ")]

    return read


def as_far_as_in(then, now):
    """`now`, less the fields that later versions have added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as_in(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as_in, then, now))
    return now


def without_workings(export):
    """How a task or a queued job is kept may change. That they go on is tested by going on."""
    threads = [
        it | {"short_term": {key: it["short_term"][key] for key in ("messages", "summary")}}
        for it in export["threads"]
    ]
    # A restore into an empty store notes that a waiting action may have run.
    actions = [it | {"case": None, "task": None, "note": None} for it in export["actions"]]
    verdicts = [it | {"due_at": None} for it in export["verdicts"]]
    return export | {"threads": threads, "actions": actions, "verdicts": verdicts}


def test_it_opens_whole(memory, exported, soon):
    assert sorted(memory.customers()) == sorted(exported)
    for user, export in exported.items():
        then = without_workings(export)
        assert as_far_as_in(then, without_workings(memory.export(user, notes=True))) == then

    assert [it.value for it in memory.history("regular", "address")] == ["Sendai", "Kobe"]
    assert [it.value for it in memory.history("常連", "address")] == ["仙台", "神戸"]
    assert memory.search("常連", "住所は神戸", at=soon)[0].value == "神戸"
    assert "E-4417" in memory.search("regular", "dialog error", at=soon)[0].text
    assert [it.topic for it in memory.episodes("regular")] == ["late_fee"]
    assert {it.outcome for it in memory.snapshot("pending").unjudged} == {"pending"}
    assert {it.outcome for it in memory.snapshot("failed").unjudged} == {"failed"}


def test_a_case_keeps_its_promise_and_the_operators_note(memory, exported, soon):
    if "promised" not in exported:
        pytest.skip("This release had no cases.")
    (late,) = memory.overdue_promises(soon + timedelta(days=5))
    assert late.entry.text == "We will ring within 2 days."
    assert [it.problem for it in memory.cases("promised")] == ["The card reader is dead."]
    assert [it.text for it in memory.notes("promised")] == ["The part is on order."]


def test_gaps_articles_ratings_and_erasures_are_kept(exported, form, request, soon):
    if "helped" not in exported:
        pytest.skip("This release had no gaps or ratings.")
    assistant = request.getfixturevalue("assistant")
    memory = assistant.memory
    assert [gap.question for gap in assistant.gaps()] == ["Can I borrow a telescope?"]
    (article,) = assistant.help_centre.drafts()
    assert (article.status, article.content) == ("approved", "There is free wifi on every floor.")

    (rating,) = memory.export("helped")["ratings"]
    assert (rating["good"], rating["comment"]) == (True, "Quick and kind.")
    (chat,) = chats.of_customer(assistant.services.store, "helped", offset=0, limit=9)
    assert chat.unread == 0
    assert memory.search("talkative", "shelf 12", at=soon)[0].text == "Shelf 12 is dusty."

    before_erasure = {"role": "user", "content": "I live in Otaru.", "at": soon - timedelta(days=1)}
    memory.ingest("erased", [before_erasure], judge=False)
    assert memory.transcript("erased") == []


def test_the_judge_and_the_conversations_go_on(assistant, model, soon, done_for, eventually):
    for user, name in (("pending", "Mika"), ("failed", "Ren")):
        profile = eventually(lambda user=user: assistant.memory.profile(user), seconds=20)
        assert profile["name"].value == name

    turn = assistant.send("regular", "The book has torn pages", at=soon)
    assert "Kobe" in [hit.value for hit in turn.recalled]
    assert "offer another copy" in model.last_prompt
    summaries = {it.name: it.summary for it in assistant.memory.snapshot("regular").short_term}
    assert "My address is Kobe." in summaries["default"]

    def say(text, minutes):
        return assistant.send("halfway", text, at=soon + timedelta(minutes=minutes))

    asked = say("North", 0).action
    assert (asked.status, asked.arguments) == ("asked", {"title": "Old Maps", "branch": "North"})
    assert say("Yes", 1).action.status == "done"
    assert done_for("halfway") == ["reserved Old Maps at North"]

    parked = say("LN-100", 2)
    assert (parked.workflow, parked.action.status) == ("waiver", "asked")


def test_what_waited_at_a_gate_runs_once(assistant, soon, done_for):
    assert assistant.send("asked", "Yes", at=soon).action.status == "done"
    assistant.send("asked", "Yes", at=soon + timedelta(minutes=1))
    assert done_for("asked") == ["waived 3 on LN-100"]

    def waiting():
        # The operator's hold on that thread has lapsed by now, which is a hand-over of its own.
        return [it for it in assistant.approvals() if it.customer != "promised"]

    approval, hand_over = waiting()
    assert (approval.customer, approval.status) == ("waiting", "needs_approval")
    assert "LN-200 is waived" in assistant.decide(approval.id, approve=True).reply
    with pytest.raises(InputError):
        assistant.decide(approval.id, approve=True)
    assert done_for("waiting") == ["waived 40 on LN-200"]

    assert (hand_over.customer, hand_over.status) == ("handed_over", "handed_over")
    assistant.decide(hand_over.id, approve=True)
    assert waiting() == []

    for decided in ("approved", "rejected"):
        before = done_for(decided)
        assistant.send(decided, "Yes", at=soon)
        assert done_for(decided) == before
