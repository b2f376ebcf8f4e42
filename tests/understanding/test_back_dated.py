"""Upkeep goes by the real clock, while a script may date its turns long ago."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

LIBRARY = Path(__file__).parents[1] / "stored" / "release-0.2.0" / "pack"
LONG_AGO = datetime(2019, 3, 1, tzinfo=UTC)


def test_expiry_spares_a_question_until_its_thread_is_idle(open_assistant):
    assistant = open_assistant(pack=LIBRARY)
    for user in ("answers", "leaves"):
        assistant.send(user, "Please waive my late fee on LN-100.", at=LONG_AGO).verdict()

    assistant.memory.expire("answers")
    assert assistant.send("answers", "Yes", at=LONG_AGO).action.status == "done"

    assistant.memory.expire("leaves", datetime.now(UTC) + timedelta(days=60))
    assert assistant.memory.export("leaves")["actions"] == []
