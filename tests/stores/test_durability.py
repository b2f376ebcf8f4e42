import subprocess
import sys
from pathlib import Path

import pytest

from najimi import StoreError
from najimi.evals.harness.results import Run
from najimi.evals.reliability import crashes, purging
from najimi.stores.vectors.folder import ChromaFolder

FILL_THE_DISK = """
import resource, sys
from fakes import WordEmbeddings
from najimi import Memory, StoreError

with Memory.open(sys.argv[1], embeddings=WordEmbeddings()) as memory:
    memory.add("u", "note 0")
    print(0)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
    try:
        for number in range(1, 5000):
            memory.add("u", f"note {number} " + "padding " * 100)
            print(number)
    except StoreError as error:
        print(error)
"""


def test_kills_lose_no_acknowledged_write(tmp_path):
    result = crashes.evaluate(Run(tmp_path), kills=6)
    assert result.failures == []
    assert sum(row[1] for row in result.tables[0].rows) > 0


def test_the_purge_benchmark_finds_traces_before_and_none_after(tmp_path):
    rows = purging.evaluate(Run(tmp_path), memories=1400).tables[0].rows
    assert [(row[1], row[3] > 200, row[4]) for row in rows] == [(200, True, 0)] * 3


@pytest.mark.parametrize("room", [100_000, 600_000])
def test_a_full_disk_gives_an_error_and_an_intact_store(data_dir, open_memory, room):
    command = [sys.executable, "-c", FILL_THE_DISK, data_dir, str(room)]
    ran = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    *acknowledged, error = ran.stdout.splitlines()
    assert error.startswith("Cannot use the ledger"), ran.stderr

    memory = open_memory()
    assert [fact.text.split()[1] for fact in memory.facts("u")] == acknowledged
    assert memory.services.store.index.disagreements() == 0


def test_the_judge_is_not_asked_again_until_the_ledger_can_be_written(
    open_assistant, model, caplog, eventually
):
    assistant = open_assistant(judge_retry_delay=0.01)

    def run(statement):
        with assistant.services.store.ledger.transaction() as connection:
            connection.exec_driver_sql(statement)

    run("CREATE TRIGGER no_room BEFORE UPDATE ON verdicts BEGIN SELECT RAISE(ABORT, 'full'); END")
    with pytest.raises(StoreError, match="full"):
        assistant.send("u", "My name is Bo.").verdict()
    eventually(lambda: caplog.text.count("full") >= 5)
    assert len(model.cases) == 1
    run("DROP TRIGGER no_room")
    assert eventually(lambda: assistant.memory.profile("u").get("name")).value == "Bo"


def test_a_damaged_index_is_rebuilt_without_a_word_lost(data_dir, open_memory):
    with open_memory() as memory:
        memory.add("u", "keeps bees")
    (data_dir / "chroma" / "chroma.sqlite3").write_bytes(b"damaged" * 1000)
    memory = open_memory()
    with pytest.raises(StoreError, match="najimi reindex"):
        memory.search("u", "bees")
    memory.reindex()
    assert [hit.text for hit in memory.search("u", "bees")] == ["keeps bees"]
    assert memory.erase("u").remaining == []


def test_an_index_file_that_a_kill_cut_short_is_built_again(open_memory, data_dir):
    with open_memory() as memory:
        memory.add("u", "keeps bees")
        memory.erase(memory.add("other", "keeps goats").customer)  # Chroma then writes the file.
    (path,) = data_dir.glob("chroma/*/index_metadata.pickle")
    assert not ChromaFolder(data_dir / "chroma").is_torn()
    path.write_bytes(b"")
    memory = open_memory()
    assert memory.search("u", "bees")[0].text == "keeps bees"
    assert memory.services.store.index.disagreements() == 0
