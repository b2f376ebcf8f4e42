"""A pack's tools: the plain functions in its tools.py."""

import hashlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic_core import to_jsonable_python

from najimi.errors import InputError


@dataclass(frozen=True)
class ToolContext:
    """Handed to a tool's `context` parameter. Neither a model nor a workflow can set it."""

    customer: str
    now: datetime
    """The time of the message, in the customer's zone."""
    folder: Path
    """The pack's own data folder. It may not exist yet."""
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolCall:
    name: str
    args: dict[str, Any]
    result: Any


class Tool:
    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self._signature = inspect.signature(function)
        self._takes_context = "context" in self._signature.parameters

    def check_arguments(self, names: Iterable[str]) -> None:
        """Raise TypeError unless a call with these arguments fits the function."""
        arguments = dict.fromkeys(names)
        if "context" in arguments:
            raise TypeError("'context' is supplied by Najimi")
        if inspect.iscoroutinefunction(self._function):
            raise TypeError("it is async, and a tool must be a plain function")
        if self._takes_context:
            arguments["context"] = None
        self._signature.bind(**arguments)

    def __call__(self, arguments: Mapping[str, object], context: ToolContext) -> Any:
        """The result as JSON values, which is how it is tested, worded and checkpointed."""
        injected = {"context": context} if self._takes_context else {}
        return to_jsonable_python(self._function(**arguments, **injected))


def load_tools(path: Path) -> dict[str, Tool]:
    """The public functions in a file, by name."""
    # Two packs each have a tools.py, and dataclasses look their module up by name.
    module = ModuleType(f"najimi_pack_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        # Unlike an import, this writes no bytecode into the pack and never runs a stale copy.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except SyntaxError as error:
        raise InputError(f"{error.filename or path}:{error.lineno or 1}: {error.msg}.") from None
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)] or [1]
        raise InputError(f"{path}:{lines[-1]}: {type(error).__name__}: {error}") from None
    return {
        name: Tool(function)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if not name.startswith("_")
    }
