"""An internet provider's desk. Each message comes with what a good reader would make of it.

With NAJIMI_TEST_MODEL set, as to `local` or `gemini`, tests that take `anyone` also run with
that model doing the reading.
"""

import os
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from najimi import Assistant
from najimi.evals.harness.understanding import only_understand

ISP = Path(__file__).with_name("isp")
REAL_MODEL = os.environ.get("NAJIMI_TEST_MODEL")
MONDAY = datetime.fromisoformat("2026-03-02T09:00:00+09:00")


class Caller:
    def __init__(self, assistant, model):
        self.assistant, self.model, self.at = assistant, model, MONDAY
        tools = assistant.services.pack.tools["book"]._source.__globals__
        self.done, self.prices = tools["DONE"], tools["PRICES"]

    def say(self, text, *commands, thread="t", **options):
        self.model.readings[text] = list(commands)
        self.at += timedelta(minutes=1)
        return self.assistant.send("u", text, thread, self.at, **options)

    def press(self, workflow=None, thread="t", **details):
        return self.say("", thread=thread, workflow=workflow, details=details)

    def at_the_gate(self):
        turn = self.press("book", day="2026-03-05", address="4 Mill Lane")
        assert turn.action.status == "asked"


@pytest.fixture
def caller(open_assistant, model):
    return Caller(open_assistant(pack=ISP), model)


@pytest.fixture(params=["scripted", pytest.param("real", marks=pytest.mark.live)])
def anyone(request, model, tmp_path):
    """A caller whose words are read from the script, and again by a real model."""
    if request.param == "scripted":
        yield request.getfixturevalue("caller")
        return
    if not REAL_MODEL:
        pytest.skip("set NAJIMI_TEST_MODEL to local or gemini")
    with Assistant.open(tmp_path, REAL_MODEL, REAL_MODEL, ISP) as assistant:
        only_understand(assistant)
        yield Caller(assistant, model)
