"""A wish for privacy that no model could hear at first is honoured once one reads it."""

import json

import pytest

from najimi import ModelError
from najimi.scripts.disk import found_on_disk

SECRET, BETWEEN_US = "Don't remember this: my hobby is falconry.", "ここから先は二人だけの話で。"
HISTORY = [
    ("a", "user", "My name is Mika."),
    ("a", "user", SECRET),
    ("a", "assistant", "Falconry stays between us."),
    ("a", "user", "My plan is Gold."),
    ("b", "user", BETWEEN_US),
    ("b", "user", "My job is falconry."),
]


def said(memory):
    return [message.text for message in memory.transcript("u")]


@pytest.mark.parametrize("way", ["import", "ingest"])
def test_a_verbatim_copy_goes_once_it_is_judged(memory, model, tmp_path, data_dir, way):
    model.requests = {SECRET: "private", BETWEEN_US: "off_record"}
    rows = [
        {
            "id": f"m{n}",
            "thread": thread,
            "role": role,
            "content": text,
            "at": f"2026-03-0{n}T09:00Z",
        }
        for n, (thread, role, text) in enumerate(HISTORY, 1)
    ]
    (path := tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for judge in (False, True):
        if way == "import":
            memory.import_file(path, "u", judge=judge)
        else:
            memory.ingest("u", rows, judge=judge)
        assert (SECRET in said(memory)) is not judge
    assert said(memory) == ["My name is Mika.", "My plan is Gold."]
    assert sorted(fact.value for fact in memory.facts("u")) == ["Gold", "Mika"]
    assert not found_on_disk(data_dir, [b"falconry"])


@pytest.mark.parametrize("wish", ["Let's go off the record.", BETWEEN_US, "Don't save any of it."])
def test_off_the_record_holds_though_the_model_was_down(open_assistant, model, data_dir, wish):
    model.requests, model.readings = {wish: "off_record"}, {wish: ModelError("Down.")}
    with open_assistant() as assistant:
        assistant.send("u", "My name is Mika.").verdict()
        for text in (wish, "My hobby is falconry."):
            assistant.send("u", text).verdict()
    with open_assistant() as assistant:
        assistant.send("u", "My job is falconry.").verdict()
        assert said(assistant.memory) == ["My name is Mika.", "Happy to help."]
    assert not found_on_disk(data_dir, [b"falconry"])
