import asyncio

import pytest
from langgraph.checkpoint.conformance import checkpointer_test, validate

from najimi.nodes.state import ThreadState
from najimi.stores.checkpoints.threads import SHORT_TERM_CHANNELS


@pytest.mark.conformance
def test_the_graphs_checkpointer_passes_langgraphs_conformance_suite(assistant):
    checkpointer = assistant.graph.checkpointer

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
