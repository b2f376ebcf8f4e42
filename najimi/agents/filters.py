"""A store's search filters, as LangGraph's own stores read them."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from najimi.errors import InputError

_EQUALITY = {"$eq": operator.eq, "$ne": operator.ne}
_ORDER: dict[str, Callable[[float, float], bool]]
_ORDER = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def check_filter(wanted: Mapping[str, Any], known: tuple[str, ...] = ()) -> None:
    for key, inner in wanted.items():
        if key.startswith("$") and key not in known:
            raise InputError(
                f"This store has no filter {key} here. Under a field, use equality or"
                f" {', '.join([*_EQUALITY, *_ORDER])}."
            )
        if isinstance(inner, Mapping) and key not in known:
            check_filter(inner, (*_EQUALITY, *_ORDER))


def matches(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, Mapping):
        return bool(value == wanted)
    return all(_holds(value, key, inner) for key, inner in wanted.items())


def _holds(value: Any, key: str, inner: Any) -> bool:
    if key in _EQUALITY:
        return bool(_EQUALITY[key](value, inner))
    if key not in _ORDER:
        return isinstance(value, Mapping) and matches(value.get(key), inner)
    try:
        return _ORDER[key](float(value), float(inner))
    except (TypeError, ValueError):
        return False
