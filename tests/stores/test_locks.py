"""Locks hold across threads, tasks and processes, and nothing is written without one."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from fakes import WordEmbeddings

from najimi import Memory, StoreError
from najimi.desk.takeover import Takeover
from najimi.scripts.disk import found_on_disk
from najimi.stores.db.ledger import Ledger
from najimi.stores.incoming import Incoming

OPENING = """
import sys
from fakes import WordEmbeddings
from najimi import Memory
from najimi.stores.db import locks

def pauses():
    print("waiting", flush=True)
    while True:
        yield 0.01

locks._pauses = pauses
memory = Memory.open(sys.argv[1], embeddings=WordEmbeddings())
"""


@contextmanager
def another_process(data_dir, code):
    """It prints `waiting` when it finds a lock taken."""
    command = [sys.executable, "-c", OPENING + code, data_dir]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def as_the_customer(assistant):
    assistant.send("mika", "Tell me about falconry.")


def as_an_operator(assistant):
    reply = Incoming.from_an_operator("Your falconry?", "default", None, None, "Bo", private=False)
    Takeover(assistant.services, lambda *_: None).write("mika", reply)


@pytest.mark.parametrize("write", [as_the_customer, as_an_operator])
def test_an_erasure_by_another_process_waits_for_a_threads_write(
    assistant, data_dir, model, monkeypatch, write
):
    assistant.send("mika", "Hello.").verdict()
    saver = assistant.services.store.checkpoints.saver
    with ExitStack() as running:

        def erase_just_before(*arguments):
            monkeypatch.delattr(saver, "keep_only")
            erasing.append(running.enter_context(another_process(data_dir, "memory.erase('mika')")))
            assert erasing[0].stdout.readline() == "waiting\n"
            saver.keep_only(*arguments)

        erasing = []
        monkeypatch.setattr(saver, "keep_only", erase_just_before)
        write(assistant)
        assert erasing[0].wait() == 0
    assert found_on_disk(data_dir, [b"falconry", b"mika"]) == {}
    assistant.send("mika", "Hello again.")
    assert "falconry" not in model.last_prompt


def test_a_process_blocks_only_its_own_customers_and_only_while_it_lives(memory, data_dir):
    holding = "with memory._store.customer_lock('busy'): print('held', flush=True); input()"
    store = memory.services.store

    async def enter(customer):
        async with store.customer_alock(customer):
            return customer

    async def meanwhile(process):
        given_up, waiting = (asyncio.create_task(enter("busy")) for _ in range(2))
        others = [f"other {number}" for number in range(300)]
        assert await asyncio.gather(*map(enter, others)) == others
        assert not given_up.done()
        given_up.cancel()
        process.kill()
        assert await waiting == "busy"

    with another_process(data_dir, holding) as process:
        assert process.stdout.readline() == "held\n"
        asyncio.run(meanwhile(process))


def test_any_number_of_locks_cost_one_open_file_and_leave_none(tmp_path):
    with closing(Ledger(tmp_path / "ledger.sqlite")) as ledger:
        files, handles = sorted(tmp_path.rglob("*")), len([*Path("/dev/fd").iterdir()])
        with ExitStack() as held:
            for number in range(500):
                held.enter_context(ledger.lock(f"customer {number}"))
            assert len([*Path("/dev/fd").iterdir()]) <= handles + 1
        assert sorted(tmp_path.rglob("*")) == files


def test_many_threads_open_many_new_folders_at_once(tmp_path):
    together = threading.Barrier(16)

    def open_and_add(number):
        together.wait()
        with Memory.open(tmp_path / str(number % 12), embeddings=WordEmbeddings()) as memory:
            memory.add(f"u{number}", "keeps bees")
            return memory.search(f"u{number}", "bees")[0].text

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(open_and_add, range(16))) == ["keeps bees"] * 16


def end_the_sessions_with_locks(ledger):
    with ledger.connect() as connection:
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_locks"
            " WHERE locktype = 'advisory' AND mode = 'ExclusiveLock'"
        )


@pytest.mark.parametrize("set_up", ["servers"], indirect=True)
@pytest.mark.parametrize("reconnects", [False, True])
def test_a_turn_that_has_lost_its_lock_writes_no_more(assistant, model, reconnects):
    store = assistant.services.store

    def lose_the_lock(_):
        end_the_sessions_with_locks(store.ledger)
        if reconnects:
            with store.customer_lock("somebody else"):
                pass
        return "Hi."

    model.replies.append(lose_the_lock)
    with pytest.raises(StoreError, match="lock was lost"):
        assistant.send("u", "Hello.")
    assert [message.role for message in assistant.memory.transcript("u")] == ["user"]
    assert store.checkpoints.read("u", "default") == {}
    assert assistant.send("u", "Hello again.").reply


@pytest.mark.parametrize("set_up", ["servers"], indirect=True)
def test_a_lost_lock_passes_on_only_when_the_write_under_way_has_ended(open_memory):
    one, other = (open_memory().services.store.ledger for _ in range(2))
    with one.lock("customer u"):
        (key,) = one._locks._queues
        with one.edit("u"):
            end_the_sessions_with_locks(other)
            assert not other._locks._across.take(key)
        assert other._locks._across.take(key)
