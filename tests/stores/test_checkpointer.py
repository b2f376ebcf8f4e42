import asyncio
import sqlite3

import pytest
from langgraph.checkpoint.conformance import checkpointer_test, validate

from najimi import StoreError
from najimi.nodes.state import ThreadState
from najimi.stores.checkpoints.threads import SHORT_TERM_CHANNELS


@pytest.mark.conformance
def test_the_graphs_checkpointer_passes_langgraphs_conformance_suite(assistant):
    checkpointer = assistant.services.store.checkpoints

    @checkpointer_test(name="najimi")
    async def emptied():
        for found in checkpointer.list(None):
            checkpointer.delete_thread(found.config["configurable"]["thread_id"])
        yield checkpointer

    results = asyncio.run(validate(emptied)).results
    for capability in ("put", "put_writes", "get_tuple", "list", "delete_thread"):
        assert results[capability].tests_passed > 0, capability
        assert results[capability].failures == []


def test_what_lasts_for_a_thread_is_what_is_kept():
    assert set(SHORT_TERM_CHANNELS) == set(ThreadState.__annotations__)


@pytest.mark.parametrize("awaited", [False, True])
def test_a_turn_reads_its_checkpoint_once_and_commits_it_once(assistant, awaited):
    assistant.send("u", "Hello")
    with assistant.services.store.checkpoints.saver.exclusive() as connection:
        connection.set_trace_callback((run := []).append)
    asyncio.run(assistant.asend("u", "Again")) if awaited else assistant.send("u", "Again")
    assert (sum("FROM writes" in it for it in run), run.count("COMMIT")) == (1, 1)


def test_a_checkpoint_that_cannot_be_written_leaves_the_one_before(assistant):
    assistant.send("u", "Hello")
    before = (threads := assistant.services.store.checkpoints).read("u", "default")
    with threads.saver.exclusive() as connection:
        connection.set_authorizer(lambda action, *_: action == sqlite3.SQLITE_INSERT)
    with pytest.raises(StoreError):
        threads.write("u", "default", before | {"language": "ja"})
    assert threads.read("u", "default") == before
