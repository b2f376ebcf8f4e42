import json

from fakes import WordEmbeddings

from najimi.evals.benchmarks import datasets, preferences
from najimi.evals.harness.results import Run


def test_beam_is_read_without_its_tags_and_with_evidence_in_either_shape(tmp_path):
    (chat := tmp_path / "beam" / "100K" / "1").mkdir(parents=True)
    turn = [
        {"id": 0, "role": "user", "content": "I keep bees.->-> 1,1", "time_anchor": "May-02-2024"},
        {"id": 1, "role": "assistant", "content": "Nice."},
    ]
    (chat / "chat.json").write_text(json.dumps([{"turns": [turn]}]))
    questions = {
        "abstention": [{"question": "And wasps?"}],
        "update": [{"question": "Bees?", "source_chat_ids": {"first": [0], "then": [1]}}],
        "extraction": [{"question": "What do I keep?", "source_chat_ids": [0]}],
    }
    (chat / "probing_questions.json").write_text(json.dumps(questions))
    (history,) = datasets.load("beam", tmp_path)
    assert [(it["content"], it["at"].day) for it in history.messages] == [
        ("I keep bees.", 2),
        ("Nice.", 2),
    ]
    assert [it.evidence for it in history.questions] == [{"0", "1"}, {"0"}]


def test_prefeval_counts_a_preference_only_if_the_prompt_held_it(tmp_path):
    told = [
        preferences.Preference(topic="", preference="I hate ferries.", question="Which ferry?"),
        preferences.Preference(topic="", preference="I am vegan.", question="Any good lunch?"),
    ]
    figures, missed = preferences.evaluate(Run(tmp_path), WordEmbeddings(), [told]).tables
    assert figures.rows[0][:2] == [2, 0.5]
    assert missed.rows == [["Any good lunch?", "I am vegan."]]
