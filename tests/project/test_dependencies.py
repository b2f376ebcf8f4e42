"""What the source imports is declared, and does not only happen to come with something else."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
EXTRAS = PROJECT["project"]["optional-dependencies"]
# Packages of extras that a developer need not install, by the name that they are imported under.
OPTIONAL = {"mem0": ["mem0ai"], "sqlean": ["sqlean.py"], "faiss": ["faiss-cpu"]}


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_import_of_the_source_is_declared():
    for_users = [line for extra, lines in EXTRAS.items() if extra != "dev" for line in lines]
    declared = names([*PROJECT["project"]["dependencies"], *for_users])
    providers = OPTIONAL | packages_distributions()
    undeclared = {
        module: str(path.relative_to(ROOT))
        for folder in PROJECT["tool"]["setuptools"]["package-dir"].values()
        for path in (ROOT / folder).rglob("*.py")
        for module in set(imported_by(path)) - sys.stdlib_module_names - {"najimi"}
        if declared.isdisjoint(names(providers.get(module, ())))
    }
    assert undeclared == {}
