"""Comparisons in conditions. One that makes no sense is an error, lest it read as false."""

import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from najimi.errors import InputError

_QUANTITIES: dict[type, str] = {
    Decimal: "a number",
    date: "a date",
    time: "a time of day",
    timedelta: "a duration",
}
# Details are held as text, and many back ends give amounts and dates as text.
_WRITTEN: dict[str, Callable[[str], object]] = {
    r"[-+]?\d+(\.\d+)?": Decimal,
    r"\d{4}-\d\d-\d\d": date.fromisoformat,
    r"\d{4}-\d\d-\d\d[T ]\d\d:.+": datetime.fromisoformat,
    r"\d\d:\d\d.*": time.fromisoformat,
}
# Such as "$1,000", "3000円", "2026/3/5" or "9:00", whose form depends on the country.
_UNREAD_QUANTITY = re.compile(r"\A\W*+\d[\d\W円万年月日時分]*")


def ordered(holds: Callable[[Any, Any], bool], left: object, right: object) -> bool:
    """For <, <=, > and >=."""
    return holds(*_comparable(_as_quantity(left), _as_quantity(right)))


def equal(left: object, right: object) -> bool:
    """Two texts are equal only letter for letter, since "007" and "7" may be different ids."""
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    if {type(left), type(right)} == {bool, str}:
        raise InputError("cannot compare text with true or false")
    if _may_be_a_quantity(left) and _may_be_a_quantity(right):
        return ordered(operator.eq, left, right)
    return left == right


def is_true(value: object) -> bool:
    """Many back ends give flags and amounts as text, and neither "false" nor "0.00" is a yes."""
    is_false = isinstance(value, str) and value.strip().lower() == "false"
    return bool(_as_quantity(value)) and not is_false


def is_in(item: object, items: object) -> bool:
    if isinstance(items, list | Mapping):
        return any(equal(item, each) for each in items)
    if isinstance(item, str) and isinstance(items, str):
        return item in items
    raise InputError(f"cannot look for {_named(item)} in {_named(items)}")


def _may_be_a_quantity(value: object) -> bool:
    is_unread = isinstance(value, str) and _UNREAD_QUANTITY.fullmatch(value)
    return bool(is_unread or _kind_of(_as_quantity(value)))


def _as_quantity(value: object) -> object:
    """A number as a Decimal, and text as the number, date or time that it spells, if any."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(str(value))
    if isinstance(value, str):
        for pattern, read in _WRITTEN.items():
            if re.fullmatch(pattern, value.strip()):
                with suppress(ValueError):
                    return read(value.strip())
    return value


def _comparable(left: Any, right: Any) -> tuple[Any, Any]:
    if _kind_of(left) is None or _kind_of(left) != _kind_of(right):
        raise InputError(f"cannot compare {_named(left)} with {_named(right)}")
    if isinstance(left, Decimal) and (left.is_nan() or right.is_nan()):
        raise InputError("cannot compare NaN with a number")
    if isinstance(left, datetime) != isinstance(right, datetime):
        return _day_of(left), _day_of(right)
    if isinstance(left, datetime | time) and (left.tzinfo is None) != (right.tzinfo is None):
        raise InputError("cannot compare a time that has a zone with one that has none")
    return left, right


def _day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def _kind_of(value: object) -> str | None:
    return next((name for kind, name in _QUANTITIES.items() if isinstance(value, kind)), None)


def _named(value: object) -> str:
    """By its kind alone: the error is logged, and the value may be the customer's."""
    if value is None:
        return "null"
    return _kind_of(value) or ("text" if isinstance(value, str) else f"a {type(value).__name__}")
