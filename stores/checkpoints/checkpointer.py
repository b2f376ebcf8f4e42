"""A LangGraph checkpointer on either database. Its async methods run the others on a thread."""

import secrets
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from najimi.concurrency import in_thread
from najimi.stores.checkpoints.savers import Saver


def _on_a_thread(name: str) -> Callable[..., Any]:
    async def method(self: object, *args: Any, **kwargs: Any) -> Any:
        return await in_thread(getattr(self, name), *args, **kwargs)

    return method


class Checkpointer(BaseCheckpointSaver[str]):
    def __init__(self, saver: Saver) -> None:
        super().__init__()
        self.saver = saver

    def get_next_version(self, current: str | None, channel: None) -> str:
        return f"{int(str(current or 0).partition('.')[0]) + 1:032}.{secrets.token_hex(8)}"

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with self.saver.open() as saver:
            return saver.get_tuple(config)

    def list(self, *args: Any, **kwargs: Any) -> Iterator[CheckpointTuple]:
        with self.saver.open() as saver:
            return iter([*saver.list(*args, **kwargs)])

    def put(self, *args: Any, **kwargs: Any) -> RunnableConfig:
        with self.saver.open() as saver:
            return saver.put(*args, **kwargs)

    def put_writes(self, config: RunnableConfig, *args: Any, **kwargs: Any) -> None:
        with self.saver.open() as saver:
            saver.put_writes(config, *args, **kwargs)

    def delete_thread(self, thread_id: str) -> None:
        with self.saver.open() as saver:
            saver.delete_thread(thread_id)

    async def alist(self, *args: Any, **kwargs: Any) -> AsyncIterator[CheckpointTuple]:
        for found in await in_thread(self.list, *args, **kwargs):
            yield found

    aget_tuple, aput = _on_a_thread("get_tuple"), _on_a_thread("put")
    aput_writes, adelete_thread = _on_a_thread("put_writes"), _on_a_thread("delete_thread")
