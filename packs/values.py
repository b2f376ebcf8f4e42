"""What workflows compute with: JSON's values, and amounts and times in their own types."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

# A datetime is also a date, so it comes first.
_KEPT = (Decimal, datetime, date, time, timedelta)
_ADAPTERS: dict[str, TypeAdapter[Any]] = {
    f"najimi:{kind.__name__}": TypeAdapter(kind) for kind in _KEPT
}
_ANYTHING: TypeAdapter[Any] = TypeAdapter(Any)


def from_a_tool(result: object) -> Any:
    """A copy in which dataclasses and pydantic models are dicts, and other collections lists."""
    return _simplified(_ANYTHING.dump_python(result, by_alias=True))


def as_json(value: object) -> Any:
    """For showing, and for the record. Amounts and times become text."""
    return to_jsonable_python(value)


def to_stored(value: object) -> Any:
    """JSON from which `from_stored` gives the same values back."""
    if isinstance(value, Mapping):
        return {key: to_stored(item) for key, item in value.items()}
    if isinstance(value, list):
        return [to_stored(item) for item in value]
    for kind, tag in zip(_KEPT, _ADAPTERS, strict=True):
        if isinstance(value, kind):
            return {tag: as_json(value)}
    return as_json(value)


def from_stored(stored: object) -> Any:
    if isinstance(stored, list):
        return [from_stored(item) for item in stored]
    if not isinstance(stored, Mapping):
        return stored
    for tag in stored.keys() & _ADAPTERS.keys():
        return _ADAPTERS[tag].validate_python(stored[tag])
    return {key: from_stored(item) for key, item in stored.items()}


def _simplified(value: object) -> Any:
    if isinstance(value, Mapping):
        return {str(as_json(key)): _simplified(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset | Iterator):
        return [_simplified(item) for item in value]
    return value if isinstance(value, _KEPT) else as_json(value)
