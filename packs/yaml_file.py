"""Read a YAML file into a pydantic model, naming the line of any mistake."""

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from najimi.errors import InputError

MAX_BYTES = 2_000_000
MAX_DEPTH = 40
MAX_VALUES = 200_000

T = TypeVar("T", bound=BaseModel)
Location = tuple[str | int, ...]

# It builds no objects and guesses no types. The pure-Python one refuses [Is it due?, Thanks].
_LOADER = yaml.CBaseLoader

_EXPECTED = {
    "dict_type": "expected keys with values",
    "model_type": "expected keys with values",
    "list_type": "expected a list",
    "tuple_type": "expected a list",
    "string_type": "expected text (put it in quotes if it holds ': ' or starts with { or [)",
    "string_too_short": "the text is empty",
}


class FileModel(BaseModel):
    """A part of a file that people write, where an unknown key is a typo."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class MistakeAt(ValueError):
    """Lets a validator of a whole model point at the part that is wrong."""

    def __init__(self, location: Location, cause: str) -> None:
        super().__init__(cause)
        self.location = location


def load_model(path: Path, model: type[T], context: object = None) -> T:
    """Scalars reach the model as the text that was typed, and a value left blank as None.

    `context` is handed to the model's validators.
    """
    root = _parse(path, _read(path))
    try:
        return model.model_validate(_Unpacker(path).unpack(root), context=context)
    except ValidationError as error:
        # A misspelt key also leaves a key missing, and the typo is the more useful of the two.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        raise _explain(path, root, model, first) from None


def line_finder(path: Path) -> Callable[[Location], int]:
    """For pointing at a part of a file that was valid but did not hold."""
    root = _parse(path, _read(path))
    return lambda location: _locate(root, location)[0]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when there is nothing to offer."""
    choices = sorted(known)
    if close := get_close_matches(word, choices, n=1):
        return f" Did you mean {close[0]!r}?"
    return f" Choose from: {', '.join(choices)}." if choices else ""


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: the file is larger than {MAX_BYTES:,} bytes.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: the file is not UTF-8.") from None


def _parse(path: Path, text: str) -> yaml.Node:
    try:
        # Composing recurses, so the depth is checked on the flat stream of events first.
        depth = 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                line = event.start_mark.line + 1 if event.start_mark else 1
                raise InputError(f"{path}:{line}: nested more than {MAX_DEPTH} levels deep.")
        root: yaml.Node | None = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = error.problem
        if error.context and error.context_mark:
            cause = f"{error.context} on line {error.context_mark.line + 1}, {cause}"
        raise InputError(f"{path}:{line}: not valid YAML: {cause}.") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{path}:{line}: a control character is not allowed in YAML.") from None
    if root is None:
        raise InputError(f"{path}:1: the file is empty.")
    return root


class _Unpacker:
    """Turns nodes into dicts, lists and text. It counts them, since aliases multiply."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._count = 0

    def unpack(self, node: yaml.Node, depth: int = 0) -> object:
        self._count += 1
        if self._count > MAX_VALUES:
            raise self._mistake(node, f"more than {MAX_VALUES:,} values, counting aliases")
        if depth > MAX_DEPTH:
            raise self._mistake(node, f"aliases nest more than {MAX_DEPTH} levels deep")
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.value or node.style else None
        if isinstance(node, yaml.SequenceNode):
            return [self.unpack(item, depth + 1) for item in node.value]
        mapping: dict[str, object] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._mistake(key, "a key must be plain text")
            if key.value in mapping:
                raise self._mistake(key, f"the key {key.value!r} appears twice")
            mapping[key.value] = self.unpack(value, depth + 1)
        return mapping

    def _mistake(self, node: yaml.Node, cause: str) -> InputError:
        return InputError(f"{self._path}:{node.start_mark.line + 1}: {cause}.")


def _explain(
    path: Path, root: yaml.Node, model: type[BaseModel], error: ErrorDetails
) -> InputError:
    location = error["loc"]
    raised = error.get("ctx", {}).get("error")
    if isinstance(raised, MistakeAt):
        location += raised.location
    line, key = _locate(root, location)
    if error["type"] == "extra_forbidden":
        cause = f"unknown key {key!r}.{did_you_mean(key, _keys_at(model, location[:-1]))}"
    elif error["type"] == "missing":
        cause = f"the key {location[-1]!r} is missing."
    else:
        if error["type"] == "value_error":
            cause = str(raised)
        elif error["input"] is None:
            cause = "the value is missing"
        else:
            cause = _EXPECTED.get(error["type"], error["msg"])
        cause = (f"{key}: " if key else "") + cause + ("" if cause.endswith((".", "?")) else ".")
    return InputError(f"{path}:{line}: {cause}")


def _locate(node: yaml.Node, location: Location) -> tuple[int, str]:
    """The line and the last key. Parts that are not in the file (union tags) are passed over."""
    line, last_key = node.start_mark.line, ""
    for part in location:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == part:
                    node, line, last_key = value, key.start_mark.line, key.value
        elif isinstance(node, yaml.SequenceNode) and part in range(len(node.value)):
            node = node.value[part]
            line = node.start_mark.line
    return line + 1, last_key


def _keys_at(model: type[BaseModel], location: Location) -> set[str]:
    models = [model]
    for part in location:
        inner = [
            found
            for outer in models
            for name, field in outer.model_fields.items()
            if (field.alias or name) == part
            for found in _models_in(field.annotation)
        ]
        models = inner or [found for found in models if found.__name__ == part] or models
    return {field.alias or name for found in models for name, field in found.model_fields.items()}


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
