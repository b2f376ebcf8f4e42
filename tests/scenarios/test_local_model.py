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


def test_a_japanese_complaint_opens_a_case_and_a_question_is_not_refused(data_dir):
    with Assistant.open(data_dir, "local", "local") as assistant:
        memory = assistant.memory
        memory.ingest("u", [{"role": "user", "content": "勝手に有料プランになってるんですけど"}])
        assert [it.status for it in memory.cases("u")] == ["open"]

        memory.add("v", "私のロッカーは7741番です。")
        assert "7741" in assistant.send("v", "私のロッカーは何番ですか？").reply
