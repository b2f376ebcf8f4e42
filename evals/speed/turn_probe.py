"""Plays conversations and prints what each turn cost. Any release's Python runs it as a script.

So it may import only what the first release has. With no `model`, a stand-in takes the place of a
hosted one, and the prompts that it is sent are printed for the caller to count.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage

from najimi import Assistant

REPLY = "I am sorry about that, and I will help. Could you tell me a little more?"
NOTHING = {"reason": "Nothing lasting.", "operations": [], "commands": [], "request": "none"}
NOTHING |= {"unfounded": [], "cleared": []}
calls: list[list[str]] = []


class _Hosted(SimpleChatModel):
    @property
    def _llm_type(self) -> str:
        return "stand-in"

    def _call(self, messages: list[BaseMessage], *_: Any, **__: Any) -> str:
        answer = json.dumps(NOTHING) if "JSON Schema" in messages[0].text else REPLY
        calls.append([*(it.text for it in messages), answer])
        return answer


def _turn(assistant: Assistant, customer: str, text: str) -> dict[str, object]:
    calls.clear()
    started, pieces = time.perf_counter(), []
    turn = assistant.send(customer, text, on_text=lambda _: pieces.append(time.perf_counter()))
    replied = time.perf_counter()
    turn.verdict()
    moments = (min(pieces, default=replied), replied, time.perf_counter())
    return {"seconds": [it - started for it in moments], "calls": [*calls]}


if __name__ == "__main__":
    given = json.load(sys.stdin)
    with Assistant.open(Path.cwd(), given["model"] or _Hosted(), "local") as desk:
        talks = enumerate(given["talks"])
        print(json.dumps([[_turn(desk, f"c{n}", text) for text in talk] for n, talk in talks]))
