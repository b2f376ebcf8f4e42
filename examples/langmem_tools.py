"""LangMem's own memory tools, on Najimi's store."""

from langmem import create_manage_memory_tool, create_search_memory_tool

from najimi import Memory
from najimi.agents import MemoryStore

with Memory.open() as memory:
    store, namespace = MemoryStore(memory), ("memories", "u_001")
    manage = create_manage_memory_tool(namespace, store=store)
    search = create_search_memory_tool(namespace, store=store)

    manage.invoke({"content": "Prefers evening classes"})
    print(search.invoke({"query": "evening"}))
