import json
import shutil
import threading
from pathlib import Path

import pytest
from fakes import WordEmbeddings

from najimi import Assistant, InputError, Memory
from najimi.scripts.disk import found_on_disk

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def regular(assistant):
    memory = assistant.memory
    memory.set_timezone("u_001", "Asia/Tokyo")
    for text in ("My address is Sendai.", "My address is 神戸.", "Refund ORD-1001, please"):
        assistant.send("u_001", text).verdict()
    memory.correct("u_001", memory.add("u_001", "Bob", slot="name").id, "Bo")
    memory.ingest("u_001", [{"role": "user", "content": "An old ticket"}], judge=False)
    return assistant


def test_an_export_imports_back_equal_and_its_thread_carries_on(regular, model, tmp_path):
    exported = regular.memory.export("u_001")
    (path := tmp_path / "export.json").write_text(json.dumps(exported))
    with Assistant.open(tmp_path / "other", model, WordEmbeddings()) as other:
        for _ in range(2):
            assert other.memory.import_file(path).problems == []
            assert other.memory.export("u_001") == exported
        assert other.memory.services.store.index.disagreements() == 0
        assert "ORD-1001" in other.send("u_001", "When will the refund arrive?").reply


def test_a_damaged_export_is_a_bad_row(regular, tmp_path):
    exported = regular.memory.export("u_001")
    del exported["facts"][0]["sources"]
    (path := tmp_path / "export.json").write_text(json.dumps(exported))
    assert "facts.0.sources" in regular.memory.import_file(path).problems[0]


def test_a_restore_under_a_running_assistant_takes_it_back(regular, model, tmp_path, data_dir):
    memory, path = regular.memory, tmp_path / "backup.zip"
    before = memory.export("u_001")
    memory.backup(path)
    regular.send("u_001", "My hobby is falconry.").verdict()
    assert memory.search("u_001", "falconry")[0].slot == "hobbies"

    with pytest.raises(InputError, match="--replace"):
        memory.restore(path)
    memory.restore(path, replace=True)
    assert memory.export("u_001") == before
    assert memory.services.store.index.disagreements() == 0
    assert found_on_disk(data_dir, [b"falconry"]) == {}
    regular.send("u_001", "What is my hobby?")
    assert "falconry" not in model.last_prompt


def test_a_backup_taken_during_writes_shows_one_moment(assistant, tmp_path):
    done = threading.Event()

    def talk():
        while not done.is_set():
            assistant.send("u", f"My device is d{len(assistant.memory.facts('u'))}.").verdict()

    assistant.send("u", "Hello")
    (talker := threading.Thread(target=talk)).start()
    for number in range(5):
        assistant.memory.backup(tmp_path / f"{number}.zip")
    done.set()
    talker.join()
    for number in range(5):
        with Memory.open(tmp_path / str(number), embeddings=WordEmbeddings()) as copy:
            copy.restore(tmp_path / f"{number}.zip")
            whole = copy.export("u")
        stored = {it["message_id"] for it in whole["verdicts"] if it["outcome"] == "stored"}
        assert {fact["sources"][0]["id"] for fact in whole["facts"]} == stored
        window = {it["data"]["content"] for it in whole["threads"][0]["short_term"]["messages"]}
        assert window <= {message["text"] for message in whole["messages"]}


def test_a_file_that_is_no_backup_changes_nothing(memory, tmp_path):
    fact = memory.add("u", "keeps bees")
    (tmp_path / "backup.zip").write_text("nonsense")
    with pytest.raises(InputError, match="not a Najimi backup"):
        memory.restore(tmp_path / "backup.zip", replace=True)
    assert memory.facts("u") == [fact]


@pytest.mark.parametrize("version", sorted(path.stem for path in STORED.glob("*.zip")))
def test_a_store_from_an_earlier_version_opens_whole(version, data_dir, open_assistant):
    shutil.unpack_archive(STORED / f"{version}.zip", data_dir)
    then = json.loads((STORED / f"{version}.json").read_bytes())
    # Long enough that nothing falls due, however old the store is by now.
    assistant = open_assistant(transcript_days=36500, idle_thread_days=36500, fade_days=1e6)
    assert holds(assistant.memory.export("u_001", notes=True), then)
    assert assistant.memory.services.store.index.disagreements() == 0
    assert assistant.memory.search("u_001", "address")[0].value == "神戸"
    assert "ORD-1001" in assistant.send("u_001", "When will the refund arrive?").reply


def holds(now, then):
    """Equal, but for fields that later versions have added."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_a_later_export_brings_what_has_ended_since(memory, tmp_path):
    fact = memory.add("u", "tablet", slot="devices")
    with Memory.open(tmp_path / "other", embeddings=WordEmbeddings()) as other:
        for current in (1, 0):
            (path := tmp_path / "export.json").write_text(json.dumps(memory.export("u")))
            other.import_file(path)
            assert len(other.facts("u")) == current
            if current:
                memory.invalidate("u", fact.id)
