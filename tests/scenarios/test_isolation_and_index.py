"""Customers stay apart, and the vector index stays in step with the ledger."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chromadb
import pytest
from fakes import WordEmbeddings

from najimi import InputError, ModelError, StoreError

TESTS = Path(__file__).parents[1]


def in_chroma(data_dir):
    quiet = chromadb.Settings(anonymized_telemetry=False)
    with chromadb.PersistentClient(data_dir / "chroma", settings=quiet) as client:
        return client.get_collection("najimi").get()


def in_another_process(data_dir, code):
    opening = (
        f"import os, sys; sys.path.insert(0, {str(TESTS)!r})\n"
        "from fakes import WordEmbeddings\nfrom najimi import Memory\n"
        f"memory = Memory.open({str(data_dir)!r}, embeddings=WordEmbeddings())\n"
    )
    return subprocess.run([sys.executable, "-c", opening + code], capture_output=True, text=True)


def messages(count, prefix="m"):
    return [{"id": f"{prefix}{n}", "role": "user", "content": f"note {n}"} for n in range(count)]


def test_a9_each_customer_gets_only_their_own(assistant):
    customers = ["c1", "c12", "a_b", "a-b", "%", "C1", "c1 ", *(f"u{n}" for n in range(20))]
    lockers = {customer: f"L{number + 100}" for number, customer in enumerate(customers)}

    def tell(customer):
        return assistant.send(customer, f"My locker is {lockers[customer]}.", thread="t").verdict()

    with ThreadPoolExecutor(20) as pool:
        assert {verdict.outcome for verdict in pool.map(tell, customers)} == {"stored"}
    for customer, locker in lockers.items():
        assert [hit.value for hit in assistant.memory.search(customer, "locker")] == [locker]
        turn = assistant.send(customer, "Which locker?", thread="t")
        assert [hit.value for hit in turn.recalled] == [locker]


def test_a9_another_customers_thread_gives_nothing(assistant, model):
    assistant.send("c1", "My locker is L100.", thread="shared").verdict()
    assert assistant.send("c12", "Which locker?", thread="shared").recalled == []
    assert "L100" not in model.last_prompt


@pytest.mark.parametrize("customer", ["", "  ", None, 7, "x" * 300, "a\0"])
def test_a9_a_blank_or_unusable_id_is_refused(assistant, customer):
    memory = assistant.memory
    for call in (assistant.send, memory.add, memory.search, memory.history):
        with pytest.raises(InputError, match="customer id"):
            call(customer, "locker")


class Capped(WordEmbeddings):
    merges = False

    def embed_documents(self, texts):
        assert len(texts) <= 100
        return super().embed_documents(texts[:1] if self.merges else texts)


def test_a11_batches_are_capped_and_a_miscount_writes_nothing(open_memory, data_dir):
    embeddings = Capped()
    with open_memory(embeddings=embeddings) as memory:
        assert len(memory.ingest("u", messages(230), judge=False)) == 230
        embeddings.merges = True
        with pytest.raises(ModelError):
            memory.ingest("u", messages(3, "late"), judge=False)
        assert len(memory.search("u", "note", k=500)) == 230

    stored = in_chroma(data_dir)
    assert len(stored["ids"]) == 230
    assert not any(stored["documents"]) and not any(stored["metadatas"])


@pytest.mark.parametrize("other", [WordEmbeddings(size=64), WordEmbeddings(salt="same size")])
def test_a12_vectors_of_two_embedders_are_never_mixed(open_assistant, open_memory, other):
    with open_memory() as memory:
        memory.add("u", "I collect stamps")
    with open_assistant(embeddings=other) as assistant:
        memory = assistant.memory
        for call in (memory.search, memory.add, assistant.send):
            with pytest.raises(StoreError, match="najimi reindex"):
                call("u", "stamps")
        assert len(memory.facts("u")) == 1

        assert memory.reindex() == 1
        assert memory.search("u", "collect stamps")[0].score > 0.9


def test_a13_a_second_process_shares_the_store(open_memory, data_dir):
    with open_memory() as memory:
        memory.add("u", "I collect stamps")
        assert len(memory.search("u", "stamps")) == 1
        other = in_another_process(
            data_dir,
            "memory.add('u', 'I keep bees')\n"
            "print([hit.text for hit in memory.search('u', 'bees')])\n"
            "memory.reindex()",
        )
        assert other.stdout.strip() == "['I keep bees', 'I collect stamps']"
        assert "Stop it and try again" in other.stderr
        assert memory.search("u", "bees")[0].text == "I keep bees"
    assert len(in_chroma(data_dir)["ids"]) == 2


def test_a_crash_between_the_ledger_and_the_index_heals_on_open(open_memory, data_dir):
    crashed = in_another_process(
        data_dir,
        "from najimi.stores.vectors.chroma import Chroma\n"
        "Chroma.put = lambda *_: os._exit(9)\n"
        "memory.add('u', 'I keep bees')",
    )
    assert crashed.returncode == 9
    open_memory().close()
    assert len(in_chroma(data_dir)["ids"]) == 1


def test_search_survives_the_loss_of_the_index(open_memory, data_dir):
    with open_memory() as memory:
        memory.add("u", "I keep bees")
    shutil.rmtree(data_dir / "chroma")
    assert open_memory().search("u", "keep bees")[0].score > 0.9


def test_a_turn_goes_on_by_keyword_when_the_embedder_is_down(open_assistant):
    class Down(WordEmbeddings):
        def embed_query(self, text):
            raise RuntimeError("down")

    with open_assistant() as assistant:
        assistant.memory.add("u", "I keep bees")
    turn = open_assistant(embeddings=Down()).send("u", "Do I keep bees?")
    assert [hit.text for hit in turn.recalled] == ["I keep bees"]
    assert turn.verdict().outcome == "failed"
