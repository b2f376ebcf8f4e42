"""The command line, on the real Gemini client and a loopback server."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from fakes import insert, proposal

SCRIPT = """\
user: 007
timezone: Asia/Tokyo
turns:
  - say: I go by Mika.
    thread: monday
    at: 2026-05-01T08:00:00+09:00
    expect: {verdict: stored, profile: {name: mika}, workflow: null}
  - say: Who am I?
    thread: tuesday
    restart: true
    expect:
      recalled: Mika
      not_recalled: [Alex]
      reply_contains: hello
"""


@pytest.fixture
def script(tmp_path, gemini):
    gemini.generated.default = proposal(insert("I go by Mika", "name", "Mika"))
    path = tmp_path / "script.yaml"
    path.write_text(SCRIPT)
    return path


def test_help_loads_nothing_heavy():
    code = "import sys, najimi.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"pydantic", "numpy", "sqlalchemy", "langgraph", "chromadb", "rich"}


def test_run_prints_a_line_of_json_for_each_turn(najimi, script):
    code, out, _ = najimi("run", script, "--json")
    first, second = map(json.loads, out.splitlines())
    assert (code, first["verdict"], first["workflow"], first["passed"]) == (0, "stored", None, True)
    assert (second["say"], second["reply"]) == ("Who am I?", "Hello there.")
    assert second["recalled"][0]["at"].startswith("2026-04-30T23:00")
    assert "Mika" in najimi("memory", "profile", "--user", "007").out


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("verdict: stored", "verdict: discarded", 7),
        ("name: mika", "name: null", 7),
        ("workflow: null", "workflow: refund", 7),
        ("recalled: Mika", "recalled: Kobe", 12),
        ("[Alex]", "[Mika]", 13),
        ("reply_contains: hello", "reply_contains: goodbye", 14),
        ("reply_contains: hello", "reply_lacks: hello", 14),
        ("reply_contains: hello", "reply_max_chars: 3", 14),
    ],
)
def test_a_failed_expectation_exits_1_and_names_its_line(najimi, script, old, new, line):
    script.write_text(SCRIPT.replace(old, new))
    code, out, _ = najimi("run", script, "--junit", "report.xml")
    assert code == 1
    assert f"FAILED {script}:{line}:" in out
    suite = ElementTree.parse("report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("say: Who", "sya: Who", ":8: unknown key 'sya'. Did you mean 'say'?"),
        ("2026-05-01T08:00:00+09:00", "01/02/2026", ":6: at: '01/02/2026' could be more than"),
        ("Asia/Tokyo", "Tokyo", ":2: timezone: 'Tokyo' is not a time zone"),
        ("user: 007", "user: ' '", ":1: user:"),
    ],
)
def test_an_unusable_script_exits_2_before_any_model_is_called(
    najimi, script, gemini, old, new, cause
):
    script.write_text(SCRIPT.replace(old, new))
    code, _, err = najimi("run", script)
    assert code == 2
    assert f"{script}{cause}" in err
    assert not gemini.streamed.requests


def test_chat_streams_and_explains_on_request(najimi, script):
    lines = "/verdict\nI go by Mika.\n/verdict\n/new\nWho am I?\n/recalled\n/quit\nunread\n"
    code, out, err = najimi("chat", "--user", "u", stdin=lines)
    assert code == 0
    assert out.count("najimi> Hello there.") == 2
    assert 'insert name = Mika, from "I go by Mika"' in out
    assert "recalled [profile] name = Mika" in out
    assert "Model: gemini:" in err and "Send a message first" in err


def test_memory_commands(najimi):
    def memory(*arguments):
        return json.loads(najimi("memory", *arguments, "--user", "u", "--json").out)

    memory("add", "Sendai", "--slot", "address", "--at", "2026/1/5")
    memory("add", "神戸", "--slot", "address", "--at", "2026年3月1日")
    assert memory("profile")["address"]["value"] == "神戸"
    assert [fact["text"] for fact in memory("list", "--as-of", "1 Feb 2026")] == ["Sendai"]
    assert [hit["text"] for hit in memory("search", "神戸")] == ["神戸"]
    assert len(memory("snapshot")["procedural"]) == 5
    assert "Episodic\nNo episodes." in najimi("memory", "snapshot", "--user", "u").out


def test_a_customers_text_is_neither_markup_nor_terminal_codes(najimi):
    najimi("memory", "add", "[bold]x[/] \x1b]0;title\x07 \x9b2J", "--user", "u")
    for flags in ([], ["--json"]):
        out = najimi("memory", "list", "--user", "u", *flags).out
        assert "[bold]x[/]" in out
        assert not set(out) & set("\x1b\x07\x9b")


def test_doctor_finds_a_changed_embedder_and_reindex_mends_it(najimi):
    najimi("memory", "add", "I keep bees", "--user", "u")
    assert najimi("doctor", "--call-models").code == 0
    other = ("--embeddings", "gemini:another-embedder")
    code, out, _ = najimi("doctor", *other)
    assert code == 1 and "najimi reindex" in out
    assert json.loads(najimi("reindex", *other, "--json").out) == {"vectors": 1}
    assert najimi("doctor", *other).code == 0


def test_an_unusable_data_folder_is_one_line(najimi, tmp_path):
    (tmp_path / "file").touch()
    code, _, err = najimi("--data-dir", tmp_path / "file", "memory", "list", "--user", "u")
    assert code == 1
    assert err.startswith("Error: Cannot use") and err.count("\n") == 1
