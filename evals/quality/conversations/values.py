"""The type of a detail, and whether a value is the one that was expected."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from typing import Literal

from najimi.text.folding import fold

DetailType = Literal["text", "integer", "number", "boolean", "date", "time", "email", "phone"]

_SHAPES: Mapping[DetailType, str] = {
    "boolean": r"True|False",
    "integer": r"\d+",
    "number": r"\d+(\.\d+)?",
    "date": r"\d{4}-\d\d-\d\d",
    "time": r"\d\d:\d\d",
    "email": r"\S+@\S+\.\w+",
    "phone": r"\+?[\d -]{7,}",
}
_PARSERS: tuple[Callable[[str], object], ...] = (float, date.fromisoformat, time.fromisoformat)


@dataclass(frozen=True)
class Expected:
    normal: str
    spelling: str
    """As the customer wrote it."""

    def is_met_by(self, value: object) -> bool:
        return _comparable(value) in (_comparable(self.normal), _comparable(self.spelling))

    def __str__(self) -> str:
        return self.normal if self.normal == self.spelling else f"{self.normal} ({self.spelling})"


def infer_type(normal_forms: Collection[str]) -> DetailType:
    for name, shape in _SHAPES.items():
        if normal_forms and all(re.fullmatch(shape, it) for it in normal_forms):
            return name
    return "text"


def names_met(expected: Mapping[str, Expected], held: Mapping[str, object]) -> list[str]:
    return [name for name, it in expected.items() if name in held and it.is_met_by(held[name])]


def listed(details: Mapping[str, object]) -> str:
    return "; ".join(f"{name} = {value}" for name, value in details.items()) or "no details"


def _comparable(value: object) -> object:
    """2 is 2.0, and 18:00 is 18:00:00. Najimi's own readers are under test, so none is used."""
    text = fold(str(value))
    for parse in _PARSERS:
        with suppress(ValueError):
            return parse(text)
    return text
