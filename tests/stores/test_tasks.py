import pytest

from najimi.stores import tasks
from najimi.stores.queues.actions import Action

BEGUN = {"workflow": "visit", "definition": {"name": "visit"}, "details": {}, "waiting_for": None}


@pytest.mark.parametrize(
    ("stored", "state"),
    [
        ({"workflow": "visit", "details": {"id": "V1"}, "waiting_for": None}, tasks.Finished),
        ({"workflow": None, "details": {}, "choices": ["visit", "refund"]}, tasks.Choosing),
        (BEGUN | {"queued": True, "at": "2026-05-01T10:00:00+09:00"}, tasks.Ready),
        (BEGUN | {"waiting_for": "day", "options": [[1, "Monday"]]}, tasks.Collecting),
        (BEGUN | {"waiting_for": "has_pets", "offered": False}, tasks.Offering),
        (BEGUN | {"action": "a1"}, tasks.AtGate),
    ],
)
def test_a_task_from_an_earlier_version_opens_in_its_state(stored, state):
    values = tasks.from_json({"task": stored})
    assert type(values["task"]) is state
    written = tasks.to_json(values)
    assert all(written["task"][key] == it for key, it in stored.items() if it is not None)
    assert tasks.from_json(written) == values
    exported = tasks.to_export(values)
    assert exported["task"]["waiting_for"] == stored.get("waiting_for")
    assert tasks.from_json(exported) == values


def test_an_earlier_versions_action_opens_with_words_purged_from_its_task():
    struck = BEGUN | {"at": "[removed]T10:00:00+09:00", "request": "[removed]"}
    stored = {"customer": "u", "thread": "t", "message_id": "m", "description": "Book it?"}
    action = Action.model_validate(stored | {"status": "needs_approval", "case": struck})
    assert action.task.workflow == "visit"
