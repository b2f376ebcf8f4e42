"""Turns a file's entries into rows: each one message, one fact or one exported customer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Any, Literal

from najimi import inputs
from najimi.errors import InputError
from najimi.inputs import AmbiguousDateError, DateOrder
from najimi.stores.layers.transcript import derived_id
from najimi.text import markup, roles
from najimi.transfer import helpdesks
from najimi.transfer.columns import TEXT_FIELDS, Columns, DoubtError
from najimi.transfer.export import MARK
from najimi.transfer.files import Entry

DEEPEST = 4
_SECONDS = range(10**8, 10**10)
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)

Fields = dict[str, Any]


@dataclass(frozen=True)
class Row:
    place: str
    kind: Literal["message", "fact", "export", "skipped", "bad"]
    user: str = ""
    fields: Fields = field(default_factory=dict)
    problem: str = ""


@dataclass
class RowReader:
    """For one pass over a file."""

    columns: Columns
    user: str | None
    """For rows that name no customer."""
    zone: tzinfo
    """For times that name none."""
    date_order: DateOrder | None
    source: str | None = None
    """The helpdesk that the file turned out to come from."""
    _stated: Counter[object] = field(default_factory=Counter)

    def rows(self, entries: Iterable[Entry]) -> Iterator[Row]:
        for entry in entries:
            if entry.problem:
                yield Row(entry.place, "bad", problem=entry.problem)
            else:
                yield from self._rows(entry.place, entry.value, {}, 0)

    def _rows(self, place: str, value: object, inherited: Fields, depth: int) -> Iterator[Row]:
        try:
            if not isinstance(value, Mapping | list) or depth > DEEPEST:
                raise InputError("It is not a message, a fact or a list of them.")
            if isinstance(value, list):
                fields = inherited | {"items": value}
            elif MARK in value:
                owner = "-" if "lessons" in value else self._customer(value.get("customer"))
                yield Row(place, "export", owner, dict(value))
                return
            elif talks := helpdesks.read(value):
                self.source = talks.source
                for number, it in enumerate(talks.rows, 1):
                    given = {name: each for name, each in it.items() if each is not None}
                    yield self._checked(f"{place}, message {number}".removeprefix(", "), given)
                return
            else:
                fields = _inheriting(inherited, self.columns.read(value))
            if not isinstance(fields.get("items"), list):
                if "role" in fields and TEXT_FIELDS.isdisjoint(map(self.columns.field_of, value)):
                    raise InputError("It has a role and no content.")
                yield self._row(place, fields)
                return
        except DoubtError:
            raise
        except InputError as error:
            yield Row(place, "bad", problem=str(error))
            return
        if any(map(roles.is_for_staff, fields.get("type", ()))):
            fields["private"] = [True]
        shared = ("user", "thread", "at", "private", "public", "deleted")
        passed_on = {name: fields[name] for name in shared if name in fields}
        if "id" in fields:
            passed_on.setdefault("thread", fields["id"])
        for number, item in enumerate(fields["items"], 1):
            inner = f"{place}, item {number}".removeprefix(", ")
            yield from self._rows(inner, item, passed_on, depth + 1)

    def _checked(self, place: str, fields: Fields) -> Row:
        try:
            return self._row(place, fields)
        except InputError as error:
            return Row(place, "bad", problem=str(error))

    def _row(self, place: str, fields: Fields) -> Row:
        if roles.yes_or_no(fields.get("deleted")):
            return Row(place, "skipped")
        is_fact = "memory" in fields or ("role" not in fields and fields.keys() & {"fact", "slot"})
        # A fact's type is a category, and says nothing of who may see it.
        role = _role(fields | {"type": ()}, "user") if is_fact else _role(fields, None)
        text = _text(fields.get("fact", fields.get("memory")) if is_fact else None) or _body(fields)
        if role == "other" or (text == "" and not is_fact):
            return Row(place, "skipped")
        customer = self._customer(fields.get("user"))
        # A message was said when it was made, and a fact's present wording when that last changed.
        if "updated_at" in fields and (is_fact or "at" not in fields):
            fields["at"] = fields["updated_at"]
        times = {it: self._time(fields[it], it) for it in fields.keys() & {"at", "expires_at"}}
        names = {it: _id(fields[it], it) for it in fields.keys() & {"id", "thread"}}
        if not is_fact or role != "user":  # mem0 also keeps what the assistant said.
            said = {"role": role, "content": text, "speaker": fields.get("speaker")}
            return Row(place, "message", customer, said | names | times)
        what = (text, fields.get("slot"), times.get("at"))
        # With no times, Basic, Gold and Basic again are three statements, in that order.
        before = self._stated[customer, repr(what)]
        self._stated[customer, repr(what)] += 1
        source_id = names.get("id") or derived_id(*what, *[before] * bool(before))
        fact = {"text": text, "slot": fields.get("slot"), "source_id": source_id, **times}
        # What another system extracted is not confirmed, and fades sooner unless it is used.
        return Row(
            place, "fact", customer, fact | ({"importance": 0.6} if "memory" in fields else {})
        )

    def _customer(self, named: object) -> str:
        if named is None and self.user is None:
            raise InputError(
                "It names no customer. Pass --user, or name their column with --map COLUMN=user."
            )
        customer = inputs.identifier(self.user if named is None else _id(named, "customer id"))
        if self.user not in (None, customer):
            raise InputError(f"It belongs to {customer!r}, not to {self.user!r}.")
        return customer

    def _time(self, value: object, name: str) -> datetime:
        text = str(value)
        if re.fullmatch(r"(\d{9,10}|\d{13})(\.\d{1,9})?", text):
            for per_second in (1, 1000):
                if int(float(text) / per_second) in _SECONDS:
                    return datetime.fromtimestamp(float(text) / per_second, UTC)
        read = inputs.typed_expiry if name == "expires_at" else inputs.typed_moment
        try:
            return read(text, self.zone, self.date_order)
        except AmbiguousDateError as error:
            raise InputError(f"{error} Or pass --date-order mdy, dmy or ymd.") from None


def _inheriting(outer: Fields, own: Fields) -> Fields:
    """A message in a private conversation is private, whatever it says of itself."""
    both = {name: outer[name] + own[name] for name in {"private", "public"} & {*outer} & {*own}}
    return outer | own | both


def _role(fields: Fields, default: str | None) -> roles.Role:
    types = [roles.known_role(it) for it in fields.get("type", ())]
    private = [it for it in fields.get("private", ()) if it not in (None, "")]
    public = [it for it in fields.get("public", ()) if it not in (None, "")]
    hidden = [roles.is_private(it, yes_means_private=True) for it in private]
    hidden += [roles.is_private(it, yes_means_private=False) for it in public]
    if any(hidden) or any(map(roles.is_for_staff, fields.get("type", ()))):
        return "note"
    if "other" in types and roles.known_role(fields.get("role")) is None:
        return "other"
    role = roles.role_of(fields.get("role") or next(filter(None, types), default))
    if role == "assistant" and "public" in fields and not hidden:
        raise InputError("Its `public` is blank, so it may be a private note.")
    return role


def _body(fields: Fields) -> object:
    text = _text(fields.get("content", ""))
    if isinstance(text, str) and (fields.get("is_html") or markup.is_html(text)):
        return markup.text_of(inputs.text(text, "content"))
    return text


def _text(value: object) -> object:
    """Numbers as they were written, and of OpenAI's parts, those that are text."""
    if isinstance(value, Mapping):
        inner = next((value[it] for it in ("value", "text", "parts", "body") if it in value), value)
        return value if inner is value else _text(inner)
    if isinstance(value, list):
        parts = (_text(part) for part in value if not isinstance(part, list))
        return "\n".join(part for part in parts if isinstance(part, str))
    return str(value) if type(value) in (int, float) else value


def _id(value: object, what: str) -> object:
    if isinstance(text := _text(value), str) and _ROUNDED.fullmatch(text):
        raise InputError(
            f"The {what} {text} was rounded by a spreadsheet, and may stand for several."
            " Export the file again, with that column as text."
        )
    return text
