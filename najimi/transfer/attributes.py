"""Reads a CRM's table: a row for each customer, and a column for each attribute."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from najimi.stores.layers.slots import find_slot, name_in_use, slot_key
from najimi.text.roles import bare, is_flag, may_be_for_staff
from najimi.transfer.columns import IGNORE, SLOT_PREFIX, Columns, DoubtError, time_from
from najimi.transfer.identifiers import SPREADSHEET_ERROR, unrounded

_OF_OTHER_ROWS = {"role", "thread", "content", "fact", "memory", "slot", "items", "author_id"}
_HIDING = ("private", "public", "deleted")
_AS_OF = re.compile(
    "(?:(?:date|last)?(?:updated|modified|changed)|last(?:update|change)|asof|(?:最終)?更新)"
    "(?:at|on|date|time|datetime|日時?)?(?:utc|jst)?"
)
_REMARKS = re.compile("(?:comments?|remarks?|description|備考|コメント|特記事項|申し送り)$")
_WHOSE = re.compile("^(?:customer|client|contact|user|member|顧客|お客様|会員)_?")
_THEIR_NAME = ("customer", "client", "顧客", "顧客名", "お客様名", "会員名", "お名前")
_EMPTY = {"", "-", "–", "—", "ー", "－", "N/A", "n/a", "NULL", "null", "NaN", "nan", "NaT", "\\N"}


def is_a_table_of_attributes(columns: Columns, names: Collection[str]) -> bool:
    """It names a customer, and has no column of a message or of a single fact."""
    if any(_mapped_slot(columns, name) for name in names):
        return True
    fields = {columns.field_of(name) for name in names if name}
    return (
        "user" in fields
        and len(fields) > 1
        and not columns.roles
        and not in_the_way(columns, names)
    )


def in_the_way(columns: Columns, names: Collection[str]) -> list[str]:
    """The columns that belong to another kind of row. With no slot, `Value` is an amount."""
    others = (name for name in names if columns.field_of(name) in _OF_OTHER_ROWS)
    return [name for name in others if columns.mapped(name) or bare(name) not in ("value", "値")]


def read(columns: Columns, row: Mapping[str, Any]) -> dict[str, Any]:
    """The row's own fields, and under `cells` each slot's value, which is "" for an empty cell."""
    about_the_row = {name: row[name] for name in row if _is_about_the_row(columns, name, row[name])}
    fields = columns.read(about_the_row)
    slots: dict[str, str] = {}
    for name, value in row.items():
        columns.pass_over(name)
        # Beside a surer id, `Account Number` is an attribute like any other.
        is_outranked = columns.field_of(name) == "user" and name not in columns.used
        if name in about_the_row and not (is_outranked and "user" in fields):
            continue
        if not columns.mapped(name) and _AS_OF.fullmatch(bare(name)):
            columns.used[name] = "updated_at"
            if _text(value):
                fields["updated_at"] = time_from([name], row)
        elif (slot := _slot(columns, name)) and _text(value) is not None:
            slots[name] = slot
    _check_apart(tuple(slots.items()))
    columns.attributes |= slots
    cells = {slot: unrounded(_text(row[name]), repr(name)) for name, slot in slots.items()}
    return fields | {"cells": cells}


def _is_about_the_row(columns: Columns, name: str, value: object) -> bool:
    field = columns.field_of(name)
    if columns.mapped(name):
        return field in ("user", "at", "updated_at", *_HIDING)
    return field in ("user", "deleted") or (field in _HIDING and is_flag(value))


def _mapped_slot(columns: Columns, name: str) -> str | None:
    given = columns.mapped(name) or ""
    return given.removeprefix(SLOT_PREFIX) if given.startswith(SLOT_PREFIX) else None


def _slot(columns: Columns, name: str) -> str | None:
    """Facts reach replies, so what colleagues wrote about the customer is left out."""
    if columns.mapped(name):
        return (
            None if columns.mapped(name) == IGNORE else slot_key(_mapped_slot(columns, name) or "")
        )
    return None if columns.field_of(name) in (*_HIDING, "id") else _slot_named(name)


@lru_cache(maxsize=1024)
def _slot_named(name: str) -> str | None:
    if may_be_for_staff(name) or _REMARKS.search(bare(name)) or bare(name).startswith("unnamed"):
        return None
    key = slot_key(name)
    if find_slot(key).description or not key:
        return key
    if key in _THEIR_NAME:
        return "name"
    short = _WHOSE.sub("", key)
    return short if find_slot(short).description else key


def _text(value: object) -> str | None:
    """None for what is no value and no empty cell either, such as a formula's error."""
    if isinstance(value, list):
        parts = [_text(part) for part in value if not isinstance(part, list)]
        return None if None in parts else ", ".join(filter(None, parts))
    if isinstance(value, Mapping):
        return None
    text = "" if value is None else str(value).strip()
    return None if SPREADSHEET_ERROR.fullmatch(text) else "" if text in _EMPTY else text


@lru_cache(maxsize=64)
def _check_apart(slots: tuple[tuple[str, str], ...]) -> None:
    """Two columns in one slot would replace each other."""
    taken: dict[str, str] = {}
    for name, slot in slots:
        if other := taken.get(name_in_use(slot, taken)):
            raise DoubtError(
                f"The columns {other!r} and {name!r} would fill one slot. Pass"
                f' --map "{name}={SLOT_PREFIX}OTHER_NAME", or else --map "{name}={IGNORE}".'
            )
        taken[slot] = name
