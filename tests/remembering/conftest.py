from datetime import UTC, datetime, timedelta

import pytest
from fakes import note, noted, proposal

TUESDAY = datetime(2026, 3, 3, 10, tzinfo=UTC)


class Desk:
    """Plays past conversations, in which each message comes with the judge's notes on it."""

    def __init__(self, assistant, model):
        self.assistant, self.memory, self.model = assistant, assistant.memory, model

    def day(self, number):
        return TUESDAY + timedelta(days=number)

    def customer(self, text, *notes, day=0, thread="t", user="u"):
        self.model.verdicts.append(noted(*notes) if notes else proposal())
        return self._ingest(user, "user", text, day, thread)

    def support(self, text, *notes, day=0, thread="t", user="u"):
        self.model.on_support.append(noted(*notes))
        return self._ingest(user, "assistant", text, day, thread, speaker="Ana")

    def ask(self, text, day, thread="later"):
        turn = self.assistant.send("u", text, thread, self.day(day))
        turn.verdict()
        return turn

    def promise_a_credit(self, user="u"):
        self.customer("You charged me twice.", note("problem", "You charged me twice."), user=user)
        promise = note("promise", "We will credit $40 by Friday.", case=0, due="2026-03-06")
        self.support("Sorry! We will credit $40 by Friday.", promise, user=user)
        return self.memory.cases(user)[0]

    def mend_the_wifi(self):
        self.customer("My wifi drops.", note("problem", "My wifi drops.", subject="wifi"))
        self.support("Restart the router.", note("advice", "Restart the router.", case=0))
        self.customer("Still broken.", note("failed", "Still broken.", case=0))
        self.support("Try a new cable.", note("advice", "Try a new cable.", case=0))
        self.customer("That worked!", note("worked", "That worked!", case=0))
        return self.memory.cases("u")[0]

    def _ingest(self, user, role, text, day, thread, **more):
        message = {"role": role, "content": text, "thread": thread, "at": self.day(day), **more}
        return self.memory.ingest(user, [message])[0]


@pytest.fixture
def desk(assistant, model):
    return Desk(assistant, model)
