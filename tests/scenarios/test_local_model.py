"""The whole product on the default local model and embedder."""

import os

import pytest

from najimi import Assistant

pytestmark = [
    pytest.mark.local_model,
    pytest.mark.skipif(
        os.environ.get("NAJIMI_TEST_MODEL") != "local",
        reason="set NAJIMI_TEST_MODEL=local: it downloads 5 GB, and takes minutes",
    ),
]


def test_a_fact_survives_a_restart_and_small_talk_does_not(data_dir):
    with Assistant.open(data_dir) as assistant:
        said = ("Hello, my name is Rosalind.", "Lovely sunshine today.")
        outcomes = [assistant.send("u", text).verdict().outcome for text in said]
    assert outcomes == ["stored", "discarded"]

    with Assistant.open(data_dir) as assistant:
        assert assistant.memory.profile("u")["name"].value == "Rosalind"
        assert "Rosalind" in assistant.send("u", "What am I called?", thread="later").reply
