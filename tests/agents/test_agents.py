import asyncio
import os
import runpy
import sys
from pathlib import Path

import mcp
import pytest
from fakes import insert, proposal
from langmem import create_manage_memory_tool

from najimi import InputError
from najimi.agents import MemoryStore
from najimi.evals.disk import found_on_disk

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("name", "printed"), [("langmem_tools", "evening classes"), ("own_graph", '"Mika"')]
)
def test_the_examples_are_short_and_run(gemini, capsys, name, printed):
    gemini.generated.add(proposal(insert("My name is Mika", "name", "Mika")))
    runpy.run_path(str(path := EXAMPLES / f"{name}.py"))
    assert printed in capsys.readouterr().out
    assert len(path.read_text().splitlines()) < 25


def test_langmem_updates_and_deletes(memory, data_dir):
    store, namespace = MemoryStore(memory), ("memories", "u")
    manage = create_manage_memory_tool(namespace, store=store)
    key = manage.invoke({"content": "Likes falconry"}).split()[-1]
    for content in ("Likes chess", "Likes falconry"):
        asyncio.run(manage.ainvoke({"action": "update", "id": key, "content": content}))
        assert [(it.key, it.value) for it in store.search(namespace)] == [
            (key, {"content": content})
        ]
    manage.invoke({"action": "delete", "id": key})
    assert found_on_disk(data_dir, [b"falconry", b"chess"]) == {}


def test_the_store_keeps_values_and_customers_apart(memory):
    store = MemoryStore(memory)
    store.put(("notes", "c1", "work"), "a", {"kind": "shift", "hours": [9, 17]})
    store.put(("notes", "c12"), "a", {"kind": "shift", "hours": []})
    assert store.get(("notes", "c1", "work"), "a").value["hours"] == [9, 17]
    assert len(store.search(("notes", "c1"), query="shift", filter={"kind": "shift"})) == 1
    assert store.search(("notes", "c1"), filter={"kind": "other"}) == []
    assert store.list_namespaces(suffix=("work",)) == [("notes", "c1", "work")]
    with pytest.raises(InputError, match="customer"):
        store.search(("notes",))


def test_mcp_is_bound_to_one_customer(gemini, najimi):
    najimi("memory", "add", "Lives in Nara", "--user", "other")
    arguments = ["-m", "najimi", "mcp", "--user", "u"]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def use():
        async with mcp.Client(server) as client:

            async def call(name, **given):
                return (await client.call_tool(name, given)).structured_content

            for city in ("Sendai", "Kobe"):
                await call("remember", text=city, slot="address")
            assert len((await call("history", slot="address"))["result"]) == 2
            assert [it["text"] for it in (await call("recall", query="Lives in"))["result"]] == [
                "Kobe"
            ]
            assert (await call("forget", topic="address"))["counts"]["profile"] == 2
            assert "Name the memories" in (await client.call_tool("forget", {})).content[0].text

    asyncio.run(use())


def test_async_and_streamed_turns(assistant, model):
    async def both():
        return await assistant.asend("u", "Hi"), [it async for it in assistant.astream("u", "Hi")]

    model.reply = "One. Two."
    turn, streamed = asyncio.run(both())
    for *pieces, last in (streamed, assistant.stream("u", "Hi")):
        assert (pieces, last.reply) == (["One. ", "Two."], turn.reply)
    with pytest.raises(InputError):
        list(assistant.stream(" ", "Hi"))
