"""Counts what the assistant under test asks of its model. Graders and customers are left out."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler

from najimi.models.chat import Chat


class Cost(BaseCallbackHandler):
    run_inline = True

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.totals = Counter[str]()
        """Of `turns`, `calls`, `tokens_in`, `tokens_out`, and turns that code `overruled`."""

    def add(self, **amounts: int) -> None:
        with self._lock:
            self.totals.update(amounts)

    @contextmanager
    def counting(self, chat: Chat) -> Iterator[None]:
        if not chat.is_local:  # Most of a local model's work is not done in calls.
            chat.model.callbacks = [self]
        before = chat.tokens_used
        try:
            yield
        finally:
            read, written = chat.tokens_used
            self.add(tokens_in=read - before[0], tokens_out=written - before[1])

    def on_chat_model_start(self, *_: Any, **__: Any) -> None:
        self.add(calls=1)
