from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from fakes import WordEmbeddings

from najimi import Assistant, NajimiError

SMALL, LARGE = (f"Please waive my late fee on {loan}." for loan in ("LN-100", "LN-200"))
COUNTING = """

_waive = waive_fee


def waive_fee(loan_id: str, fee: int, customer_id: str) -> None:
    with open("runs", "a") as runs:
        runs.write(loan_id + "\\n")
"""


@pytest.fixture
def desk(open_assistant, library):
    """Its tool leaves the fee as it was, so only the gate can stop a second run."""
    with (library / "tools.py").open("a") as tools:
        tools.write(COUNTING)
    Path("runs").touch()
    return open_assistant(pack=library)


def say(desk, *texts):
    for text in texts:
        (turn := desk.send("u_001", text)).verdict()
    return turn


def runs():
    return Path("runs").read_text().split()


@pytest.mark.parametrize("record_expired", [False, True])
def test_an_approval_that_was_given_cannot_be_given_again(desk, record_expired):
    action = say(desk, LARGE, "Yes").action
    desk.memory.backup("night.zip")
    desk.decide(action.id, True)
    if record_expired:
        desk.memory.expire("u_001", datetime.now(UTC) + timedelta(days=800))
    for _ in range(2):
        desk.memory.restore("night.zip", replace=True)
        assert desk.approvals() == []
        with pytest.raises(NajimiError):
            desk.decide(action.id, True)
    assert runs() == ["LN-200"]


@pytest.mark.parametrize(("answer", "ran"), [("Yes", ["LN-100"]), ("No", [])])
def test_a_question_that_was_answered_does_not_wait_again(desk, answer, ran):
    say(desk, SMALL)
    desk.memory.backup("night.zip")
    say(desk, answer)
    desk.memory.restore("night.zip", replace=True)
    assert say(desk, "Yes").action is None
    assert runs() == ran


@pytest.mark.parametrize("asked_before_the_backup", [True, False])
def test_a_question_that_still_waits_keeps_its_gates(desk, asked_before_the_backup):
    say(desk, LARGE if asked_before_the_backup else "Hello")
    desk.memory.backup("night.zip")
    if not asked_before_the_backup:
        say(desk, LARGE)
    desk.memory.restore("night.zip", replace=True)
    if not asked_before_the_backup:  # The question has left the window, so it is put again.
        assert say(desk, "Yes").action.status == "asked"
    action = say(desk, "Yes").action
    assert (action.status, runs()) == ("needs_approval", [])
    desk.decide(action.id, True)
    assert runs() == ["LN-200"]


def test_a_new_store_warns_that_it_cannot_know_what_has_run(desk, library, model, tmp_path):
    say(desk, LARGE, "Yes")
    desk.memory.backup("night.zip")
    with Assistant.open(tmp_path / "new", model, WordEmbeddings(), pack=library) as new:
        new.memory.restore("night.zip")
        (action,) = new.approvals()
    assert "may have been carried out" in action.note
