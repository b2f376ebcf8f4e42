"""The command line's commands, arguments and flags."""

from enum import EnumType

from typer.main import get_command

from interface.annotations import parts
from interface.comparison import REQUIRED
from najimi import cli

INTERNAL_FLAGS = ("--part",)
"""Hidden, and only for `demo` to start `run` with."""


def describe(_assistant):
    return dict(_commands("najimi", get_command(cli.app)))


def _commands(name, command):
    arguments = [it for it in command.params if it.param_type_name == "argument"]
    members = {f"argument {at}": _traits(it) for at, it in enumerate(arguments, 1)}
    for option in (it for it in command.params if it.param_type_name == "option"):
        flag, *others = [*option.opts, *option.secondary_opts]
        if flag not in INTERNAL_FLAGS:
            members[flag] = [*_traits(option), *others]
    yield name, members
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _traits(parameter):
    is_switch = getattr(parameter, "is_flag", False)
    return [
        "switch" if is_switch else f"takes {'many' if parameter.nargs < 0 else parameter.nargs}",
        *["repeats"] * parameter.multiple,
        *(f"= {it}" for it in _choices(parameter.type_descriptor.annotation)),
        REQUIRED if parameter.required else f"default {parameter.default}",
    ]


def _choices(annotation):
    for part in parts(annotation):
        if isinstance(part, EnumType):
            yield from (member.value for member in part)
        elif not isinstance(part, type):
            yield part
