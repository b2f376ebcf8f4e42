"""The direction of imports is checked by `make lint`."""

import ast
import re
from collections import Counter
from pathlib import Path

import jedi
import pytest

from najimi.graph.studio import graph

ROOT = Path(__file__).parents[2]
FOLDERS = ["evals", "graph", "models", "najimi", "nodes", "packs", "stores"]
SOURCE = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")]


def test_the_top_of_nodes_is_the_graphs_boxes():
    files = {path.stem for path in (ROOT / "nodes").glob("*.py")}
    assert files - {"__init__", "state"} == set(graph.nodes) - {"__start__"}


def test_only_models_knows_whether_a_model_is_local():
    knowing = {
        it.relative_to(ROOT).parts[0] for it in SOURCE if "is_local" in it.read_text("utf-8")
    }
    assert knowing <= {"models", "evals"}


def test_each_word_of_the_glossary_names_one_thing():
    words = "Action|Case|Fact|Evidence|Decision|Task|Reading|Verdict"
    defined = re.compile(rf"^(?:class ({words})\b|({words}) =)", re.MULTILINE)
    found = Counter(
        "".join(it) for path in SOURCE for it in defined.findall(path.read_text("utf-8"))
    )
    assert set(found.values()) == {1}


def test_no_module_reaches_into_anothers_private_names():
    def reaches(path):
        tree = ast.parse(path.read_text("utf-8"))
        used = [it for it in ast.walk(tree) if isinstance(it, ast.Attribute)]
        own = {it.attr for it in used if getattr(it.value, "id", None) == "self"}
        return {it.attr for it in used if re.match("_[a-z]", it.attr)} - own

    # The clients of Chroma, Gemini and OpenAI have no public counterparts.
    # The last three are Python's own.
    foreign = {"_identifier_to_system", "_server", "_session", "_prepare_request"}
    foreign |= {"_use_responses_api"}
    foreign |= {"_replace", "_fields", "_exit"}
    assert {name for path in SOURCE for name in reaches(path)} <= foreign


@pytest.mark.parametrize(
    ("name", "home"),
    [
        ("najimi.stores.store import Store", "stores/store.py"),
        ("najimi.nodes.gate import gate", "nodes/gate.py"),
    ],
)
def test_an_editor_finds_a_definition_in_another_folder(name, home):
    script = jedi.Script(f"from {name}", project=jedi.Project(ROOT))
    (found,) = script.goto(follow_imports=True)
    assert found.module_path.resolve() == ROOT / home
