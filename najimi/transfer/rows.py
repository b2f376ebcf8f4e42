"""Turns a file's entries into rows: each one message, one fact or one exported customer."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Any, Literal

from najimi import inputs
from najimi.errors import InputError
from najimi.stores.layers.transcript import derived_id
from najimi.transfer.export import MARK
from najimi.transfer.fields import TEXT_FIELDS, field_of, fields_of, role_of
from najimi.transfer.files import Entry

DEEPEST = 4
_SECONDS = range(10**8, 10**10)


@dataclass(frozen=True)
class Row:
    place: str
    kind: Literal["message", "fact", "export", "skipped", "bad"]
    user: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str = ""


def rows(entries: Iterable[Entry], user: str | None, zone: tzinfo) -> Iterator[Row]:
    """`user` is for rows that name no customer, and `zone` for times that name none."""
    for entry in entries:
        if entry.problem:
            yield Row(entry.place, "bad", problem=entry.problem)
        else:
            yield from _rows(entry.place, entry.value, {}, user, zone, 0)


def _rows(
    place: str, value: object, inherited: dict[str, Any], user: str | None, zone: tzinfo, depth: int
) -> Iterator[Row]:
    try:
        if isinstance(value, Mapping) and MARK in value:
            owner = "-" if "lessons" in value else _customer(value.get("customer"), user)
            yield Row(place, "export", owner, dict(value))
            return
        if not isinstance(value, Mapping | list) or depth > DEEPEST:
            raise InputError("It is not a message, a fact or a list of them.")
        fields = inherited | (fields_of(value) if isinstance(value, Mapping) else {"items": value})
        if not isinstance(fields.get("items"), list):
            if "role" in fields and TEXT_FIELDS.isdisjoint(map(field_of, value)):
                raise InputError("It has a role and no content.")
            yield _row(place, fields, user, zone)
            return
    except InputError as error:
        yield Row(place, "bad", problem=str(error))
        return
    shared = {name: fields[name] for name in ("user", "thread", "at") if name in fields}
    if "id" in fields:
        shared.setdefault("thread", fields["id"])
    for number, item in enumerate(fields["items"], 1):
        inner = f"{place}, item {number}".removeprefix(", ")
        yield from _rows(inner, item, shared, user, zone, depth + 1)


def _row(place: str, fields: dict[str, Any], user: str | None, zone: tzinfo) -> Row:
    is_message = "role" in fields and "memory" not in fields
    is_fact = not is_message and not fields.keys().isdisjoint(("fact", "memory", "slot"))
    if not is_fact:
        fields.update(role=role_of(fields.get("role")), content=_text(fields.get("content", "")))
        if fields["role"] == "other" or fields["content"] == "":
            return Row(place, "skipped")
    customer = _customer(fields.get("user"), user)
    # A message was said when it was made, and a fact's present wording when that last changed.
    if "updated_at" in fields and (is_fact or "at" not in fields):
        fields["at"] = fields["updated_at"]
    for name in fields.keys() & {"at", "expires_at"}:
        fields[name] = _time(fields[name], zone)
    if not is_fact:
        return Row(place, "message", customer, fields)
    text = _text(fields.get("fact", fields.get("memory", fields.get("content", ""))))
    source_id = _text(fields.get("id", derived_id(text, fields.get("slot"), fields.get("at"))))
    fact = {name: fields.get(name) for name in ("slot", "at", "expires_at")}
    # What another system extracted is not confirmed, and fades sooner unless it is used.
    unconfirmed = {"importance": 0.6} if "memory" in fields else {}
    return Row(
        place, "fact", customer, {"text": text, "source_id": source_id, **fact, **unconfirmed}
    )


def _customer(named: object, user: str | None) -> str:
    if named is None and user is None:
        raise InputError("It names no customer. Add a user column, or pass --user.")
    customer = inputs.identifier(user if named is None else _text(named))
    if user not in (None, customer):
        raise InputError(f"It belongs to {customer!r}, not to {user!r}.")
    return customer


def _text(value: object) -> object:
    """Numbers as they were written, and of OpenAI's list of parts, those that are text."""
    if isinstance(value, list):
        parts = (part.get("text") if isinstance(part, Mapping) else part for part in value)
        return "\n".join(part for part in parts if isinstance(part, str))
    return str(value) if type(value) in (int, float) else value


def _time(value: object, zone: tzinfo) -> datetime:
    text = str(value)
    if re.fullmatch(r"(\d{9,10}|\d{13})(\.\d{1,9})?", text):
        for per_second in (1, 1000):
            if int(float(text) / per_second) in _SECONDS:
                return datetime.fromtimestamp(float(text) / per_second, UTC)
    return inputs.typed_moment(text, zone)
