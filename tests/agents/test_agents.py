import asyncio
import os
import runpy
import sys
from pathlib import Path
from random import Random

import mcp
import pytest
from fakes import insert
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool

from najimi import InputError, Memory
from najimi.agents import MemoryStore, judge_node, recall_node
from najimi.scripts.disk import found_on_disk

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("name", "printed"), [("langmem_tools", "evening classes"), ("own_graph", '"Mika"')]
)
def test_the_examples_are_short_and_run(gemini, capsys, name, printed):
    part = {
        "message": 0,
        "reason": "A name.",
        "operations": [insert("My name is Mika", "name", "Mika")],
    }
    gemini.generated.add(*({"parts": it, "private": [], "off_record": []} for it in ([part], [])))
    runpy.run_path(str(path := EXAMPLES / f"{name}.py"))
    assert printed in capsys.readouterr().out
    assert len(path.read_text().splitlines()) < 25


def test_an_item_put_without_an_index_is_kept_but_neither_embedded_nor_found(gemini):
    def found():
        return [it.key for it in store.search(namespace, query="falconry")]

    with Memory.open() as memory:
        store, namespace = MemoryStore(memory), ("memories", "u")
        store.put(namespace, "hobby", {"content": "Likes falconry at dawn"}, index=False)
        assert store.get(namespace, "hobby").value == {"content": "Likes falconry at dawn"}
        assert [it.key for it in store.search(namespace)] == ["hobby"]
        assert found() == []
        assert not any("dawn" in it.text for it in gemini.embedded.requests)

        store.put(namespace, "hobby", {"content": "Likes falconry at dawn"})
        assert found() == ["hobby"]
        assert any("dawn" in it.text for it in gemini.embedded.requests)
        store.put(namespace, "hobby", {"content": "Likes falconry at dawn"}, index=False)
        assert found() == []
        assert memory.services.store.index.disagreements() == 0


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


@pytest.mark.parametrize("seed", range(4))
def test_the_store_behaves_as_a_dictionary(memory, seed):
    store, namespace, plain, chance = MemoryStore(memory), ("memories", "u"), {}, Random(seed)
    values = [{"content": it} for it in ("tea", "Tea", "green tea", " tea", "")] + [{"n": 1}]
    for _ in range(25):
        key, value = chance.choice(["a", "b", "鍵" * 40]), chance.choice([*values, None])
        if value is None:
            store.delete(namespace, key)
            plain.pop(key, None)
        else:
            store.put(namespace, key, value)
            plain[key] = value
        assert {it.key: it.value for it in store.search(namespace)} == plain


def test_a_listed_fact_is_updated_in_its_slot(memory):
    store, namespace = MemoryStore(memory), ("memories", "u")
    key = memory.add("u", "Sendai", slot="address").id
    store.put(namespace, key, {"content": "address: Kobe"})
    assert memory.profile("u")["address"].value == "Kobe"
    assert [(it.key, it.value) for it in store.search(namespace)] == [
        (key, {"content": "address: Kobe"})
    ]
    store.delete(namespace, key)
    assert memory.history("u", "address") == []
    with pytest.raises(InputError, match="customer second"):
        store.put(("u", "memories"), "a", {})


def test_masking_leaves_an_item_its_shape(memory, data_dir):
    store = MemoryStore(memory)
    value = {"password": "hunter22", "card": 4111111111111111, "notes": ["password is xyzzy9", 5]}
    store.put(("notes", "u"), "a", value)
    held = store.get(("notes", "u"), "a").value
    assert (held.keys(), held["notes"][1]) == (value.keys(), 5)
    assert found_on_disk(data_dir, [b"hunter22", b"41111111", b"xyzzy9"]) == {}


@pytest.mark.parametrize("question", ["What is your password?", "パスワードは何ですか？"])
def test_the_nodes_mask_an_answer_that_is_a_secret(memory, data_dir, monkeypatch, question):
    embedded, embed = [], memory.services.store.index.embed_query
    monkeypatch.setattr(
        memory.services.store.index, "embed_query", lambda it: embedded.append(it) or embed(it)
    )
    graph = StateGraph(dict).add_node("recall", recall_node(memory)).add_edge(START, "recall")
    judging = StateGraph(dict).add_node("judge", judge_node(memory)).add_edge(START, "judge")
    for it in (graph, judging):
        state = {"messages": [("ai", question), ("human", "hunter22")]}
        it.compile().invoke(state, context={"customer_id": "u"})
    assert (len(memory.transcript("u")), bool(embedded)) == (2, True)
    assert ("hunter22" in str(embedded), found_on_disk(data_dir, [b"hunter22"])) == (False, {})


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


@pytest.mark.parametrize(
    "wanted",
    [{"size": {"$gt": 1}}, {"size": {"$ne": 2, "$lte": 3}}, {"box": {"lid": "red"}}, {"size": 2}],
)
def test_filters_agree_with_langgraphs_own_store(memory, wanted):
    found = []
    for store in (MemoryStore(memory), InMemoryStore()):
        for size, lid in enumerate(("red", "blue", "red", "green")):
            store.put(("memories", "u"), str(size), {"size": size, "box": {"lid": lid}})
        found.append(sorted(it.key for it in store.search(("memories", "u"), filter=wanted)))
    assert found[0] == found[1] != []


@pytest.mark.parametrize("name", ["$or", "$and"])
def test_a_filter_that_the_store_lacks_is_refused(memory, name):
    with pytest.raises(InputError, match=name[1:]):
        MemoryStore(memory).search(("memories", "u"), filter={name: [{"size": 1}]})


def test_a_second_put_keeps_the_time_of_the_first(memory):
    store, items = MemoryStore(memory), []
    for size in (1, 2):
        store.put(("memories", "u"), "k", {"size": size})
        items.append(store.get(("memories", "u"), "k"))
    assert items[0].created_at == items[1].created_at < items[1].updated_at


def test_two_people_are_never_pooled_under_one_customer(memory):
    MemoryStore(memory).put(("alice", "prefs"), "k", {"content": "likes tea"})
    with pytest.raises(InputError, match="second"):
        MemoryStore(memory).put(("bob", "prefs"), "k", {"content": "likes rum"})
    for label in ("memories", "notes", "drafts"):
        MemoryStore(memory).put((label, "u"), "k", {"content": label})
    assert len(memory.facts("u")) == 3
