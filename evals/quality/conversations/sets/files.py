"""Reading a set's files. Whatever is wrong with one is an InputError that names it."""

import gzip
import zlib
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from najimi.errors import InputError

T = TypeVar("T")


def find(data: Path, *patterns: str) -> list[Path]:
    """The files under `data` that match the first pattern to match any."""
    for pattern in patterns:
        if paths := sorted(data.glob(pattern)):
            return paths
    raise InputError(
        f"{data} has no {patterns[0]}. Give --data the folder that holds support-tweets, sgd,"
        " jmultiwoz, requests and realpersonachat."
    )


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        return (gzip.decompress(content) if path.suffix == ".gz" else content).decode()
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None


def read_json(path: Path, shape: type[T]) -> T:
    return _parse(TypeAdapter(shape), read_text(path), str(path))


def read_json_lines(path: Path, shape: type[T]) -> list[T]:
    adapter, lines = TypeAdapter(shape), enumerate(read_text(path).split("\n"), 1)
    return [_parse(adapter, line, f"{path}:{number}") for number, line in lines if line.strip()]


def _parse(adapter: TypeAdapter[T], text: str, where: str) -> T:
    try:
        return adapter.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(": ".join(filter(None, (where, field, first["msg"]))) + ".") from None
