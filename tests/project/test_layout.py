import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LEAVES = {"errors", "settings"}
BOTTOM = {"stores", "models", "packs"}
MAY_IMPORT = {
    "stores": BOTTOM,
    "models": BOTTOM,
    "packs": BOTTOM,
    "nodes": BOTTOM | {"nodes"},
    "graph": BOTTOM | {"nodes", "graph"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def parts_used(paths):
    names = (name for path in paths for name in imports(path))
    return {name.split(".")[1] for name in names if name.startswith("najimi.")}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    assert parts_used((ROOT / folder).rglob("*.py")) <= MAY_IMPORT[folder] | LEAVES


def test_errors_and_settings_depend_on_nothing_else():
    assert parts_used(ROOT / "najimi" / f"{leaf}.py" for leaf in LEAVES) <= LEAVES


def test_only_the_cli_imports_evals():
    assert "evals" not in parts_used((ROOT / "najimi").glob("*.py"))


def test_stores_never_call_a_chat_model():
    names = [name for path in (ROOT / "stores").rglob("*.py") for name in imports(path)]
    assert not [name for name in names if name.startswith("najimi.models.chat")]
