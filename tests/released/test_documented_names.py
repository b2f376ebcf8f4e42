"""A program that follows the last release's user docs still finds every name that they show."""

import asyncio
import inspect
import pkgutil
from dataclasses import fields
from pathlib import Path

import yaml
from typer.main import get_command

from najimi import Turn, cli
from najimi.agents.mcp import build
from najimi.server.app import create_app
from najimi.settings import Settings

DOCUMENTED = yaml.safe_load(Path(__file__).with_name("documented_names.yaml").read_bytes())


def missing(documented, found):
    return [name for name in (documented or "").split() if name not in found]


def test_python_names_and_their_arguments():
    for name, arguments in DOCUMENTED["python"].items():
        found = pkgutil.resolve_name(name)
        if arguments:
            assert not missing(arguments, inspect.signature(found).parameters), name


def test_attributes_of_an_assistant_and_a_turn(assistant):
    assert not missing(DOCUMENTED["assistant"], dir(assistant))
    assert not missing(DOCUMENTED["turn"], [field.name for field in fields(Turn)])


def test_commands_and_their_options():
    najimi = get_command(cli.app)
    for words, options in DOCUMENTED["commands"].items():
        command = najimi
        for word in words.split():
            command = command.commands[word]
        flags = [flag for option in command.params for flag in option.opts + option.secondary_opts]
        assert not missing(options, flags), words


def test_routes(assistant):
    app = create_app(assistant)
    assert not missing(DOCUMENTED["pages"], [getattr(route, "path", "") for route in app.routes])
    paths = app.openapi()["paths"]
    for method, documented in DOCUMENTED["routes"].items():
        assert not missing(documented, [path for path in paths if method.lower() in paths[path]])


def test_settings():
    assert not missing(DOCUMENTED["settings"], Settings.model_fields)


def test_mcp_tools_and_their_arguments(assistant):
    tools = asyncio.run(build(assistant.memory, "u_001").list_tools())
    schemas = {tool.name: tool.input_schema for tool in tools}
    for name, arguments in DOCUMENTED["mcp_tools"].items():
        assert not missing(arguments, schemas[name].get("properties", {})), name
