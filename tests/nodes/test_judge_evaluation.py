import json

import pytest
from gemini_server import GeminiServer

from najimi.errors import InputError
from najimi.evals.judge import HELD_OUT, Score, evaluate, read_examples
from najimi.models.chat import Chat
from najimi.nodes.judge import facts, kinds, relations
from najimi.stores.text import fold

STORE = {"reason": "", "operations": [{"quote": "text", "action": "insert"}]}
DISCARD = {"reason": "", "operations": []}
UNUSABLE = {"neither": True}


def test_scores_count_a_failure_as_wrong_even_where_discarding_was_right(tmp_path):
    rows = [
        ("en", True, STORE),
        ("en", True, DISCARD),
        ("en", True, DISCARD),
        ("ja", False, STORE),
        ("ja", False, DISCARD),
        ("ja", False, UNUSABLE),
    ]
    path = tmp_path / "cases.jsonl"
    lines = [{"text": "text", "language": row[0], "kind": "any", "store": row[1]} for row in rows]
    path.write_text("\n".join(map(json.dumps, lines)))
    progress = []
    with GeminiServer() as server:
        server.generated.add(*(row[2] for row in rows))
        report = evaluate(Chat(None, server.settings()), path, lambda *at: progress.append(at))

    assert report.overall == Score(count=6, accuracy=2 / 6, precision=1 / 2, recall=1 / 3)
    assert report.by_language["ja"] == Score(count=3, accuracy=1 / 3, precision=0, recall=None)
    assert [miss.stored for miss in report.misses] == [False, False, True, None]
    assert "1 failed" in report.table()
    assert progress[-1] == (6, 6)


def test_a_bad_line_is_named(tmp_path):
    path = tmp_path / "cases.jsonl"
    path.write_text('\n{"text": "Hello"}\n')
    with pytest.raises(InputError, match=r"cases\.jsonl:2"):
        read_examples(path)


def test_no_prompt_holds_a_development_message():
    path = HELD_OUT.with_name("judge_dev.jsonl")
    shown = fold(" ".join(t for step in (kinds, facts, relations) for t in step.QUESTION.examples))
    assert [each.text for each in read_examples(path) if fold(each.text) in shown] == []
