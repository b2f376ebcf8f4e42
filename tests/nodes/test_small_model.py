"""The small model's adapter is apart from the assistant, and answers all of its questions."""

import ast
import sys
from pathlib import Path

from najimi.nodes.reply.prompt import Prompt
from najimi.nodes.reply.reply_guard import ReplyGuard
from najimi.nodes.small_model.reply import Translations

NODES = Path(__file__).parents[2] / "nodes"
ADAPTER = "najimi.nodes.small_model"


def _nodes_in(path, kind):
    return [it for it in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(it, kind)]


def test_a_capable_model_needs_nothing_of_the_adapter(open_assistant, monkeypatch):
    for name in [it for it in sys.modules if it.startswith(ADAPTER)]:
        monkeypatch.setitem(sys.modules, name, None)  # Importing it now raises.
    assistant = open_assistant()
    turn = assistant.send("u", "My address is Kobe")
    turn.verdict()
    assert turn.reply
    assert "Kobe" in assistant.memory.search("u", "address")[0].text


def test_the_adapter_has_steps_for_every_question():
    questions = {
        found.name
        for path in NODES.rglob("*.py")
        for found in _nodes_in(path, ast.ClassDef)
        if any(isinstance(it, ast.AsyncFunctionDef) and it.name == "ask" for it in found.body)
    }
    cases = _nodes_in(NODES / "small_model" / "interpreter.py", ast.MatchClass)
    assert questions and questions == {it.cls.id for it in cases}


def test_a_translation_in_brackets_is_left_out_of_a_japanese_reply():
    guard = ReplyGuard(Prompt([], [], [], [], drops=Translations()), lambda _: None)
    guard.write("素敵ですね。(That is lovely. Thanks for telling me.) ありがとうございます。")
    guard.finish()
    assert guard.sent == "素敵ですね。ありがとうございます。"
