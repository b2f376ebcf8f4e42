"""Models that take no time, for benchmarks of Najimi's own cost. They say nothing of quality."""

import asyncio
import json
import time
import zlib
from functools import lru_cache
from typing import Any

import numpy as np
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from najimi.stores.vectors.chroma import Vectors

DIMENSIONS = 384


@lru_cache(maxsize=20_000)
def _word_vector(word: str) -> Vectors:
    return np.random.default_rng(zlib.crc32(word.encode())).standard_normal(DIMENSIONS, np.float32)


class InstantEmbeddings(Embeddings):
    def embed_query(self, text: str) -> list[float]:
        vector = np.sum([_word_vector(word) for word in text.lower().split() or [""]], axis=0)
        return list((vector / np.linalg.norm(vector)).tolist())

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]


class InstantModel(SimpleChatModel):
    """Agrees with the router, goes by a message's first word, and fuses notes by joining them."""

    delay: float = 0

    @property
    def _llm_type(self) -> str:
        return "instant"

    def _call(self, messages: list[BaseMessage], *_: Any, **__: Any) -> str:
        time.sleep(self.delay)
        return self.answer(messages)

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        await asyncio.sleep(self.delay)  # As a hosted model's async client would wait.
        return ChatResult(generations=[ChatGeneration(message=AIMessage(self.answer(messages)))])

    def answer(self, messages: list[BaseMessage]) -> str:
        given = messages[-1].text
        if given.startswith('["'):
            return " ".join(json.loads(given))
        if not given.startswith('{"'):
            return "Thank you. I can help with that."
        asked = json.loads(given)
        if "conversation" in asked:
            return json.dumps({"parts": [_part(it) for it in asked["conversation"]]})
        return json.dumps(_form(asked))


def _part(line: dict[str, Any]) -> dict[str, Any]:
    alone = {"new_message": line.get("customer", ""), "support_wrote": line.get("support", "")}
    return _form(alone) | {"message": line["number"]}


def _form(asked: dict[str, Any]) -> dict[str, Any]:
    said, quote = asked.get("new_message", ""), asked.get("message")
    start = {"do": "start", "quote": quote, "detail": "", "value": ""}
    commands = [start | {"workflow": name} for name in asked.get("closest", [])[:1]]
    if quote == "Yes":
        commands = [start | {"do": "confirm", "workflow": ""}]
    notes = [{"kind": "problem", "quote": said}] if said.startswith("Broken") else []
    if (promised := asked.get("support_wrote", "")).startswith("We will"):
        here = (it["number"] for it in asked.get("cases", []) if it["in_this_thread"])
        notes = [
            {"kind": "promise", "quote": promised, "case": next(here, None), "business_days": 2}
        ]
    operations = [{"action": "insert", "quote": said}] if said.startswith("My") else []
    return {
        **{"reason": "Instant.", "operations": operations, "commands": commands},
        **{"case_notes": notes, "private": [], "off_record": []},
        **{"unfounded": [], "cleared": []},
    }
