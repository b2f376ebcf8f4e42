"""Turns a file's entries into rows: a message, a fact, attributes or an exported customer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Any, Literal

from najimi import inputs
from najimi.errors import InputError
from najimi.inputs import AmbiguousDateError, DateOrder
from najimi.stores.layers.transcript import derived_id
from najimi.text import markup, roles
from najimi.transfer import attributes, helpdesks
from najimi.transfer.columns import TEXT_FIELDS, Columns, DoubtError
from najimi.transfer.export import MARK
from najimi.transfer.helpdesks.conversations import Gathered
from najimi.transfer.identifiers import as_written, customer_id, is_placeholder
from najimi.transfer.tables import Entry

DEEPEST = 4
_LONGEST_NAME = 10_000
_UNSENT = "deleted or never sent"
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "合計", "小計", "総計", "計")
_SECONDS = range(10**8, 10**10)

Fields = dict[str, Any]


@dataclass(frozen=True)
class Row:
    place: str
    kind: Literal["message", "fact", "attributes", "export", "skipped", "bad"]
    user: str = ""
    fields: Fields = field(default_factory=dict)
    problem: str = ""
    """Why it is bad, or why it is skipped."""
    unread: Mapping[str, object] | None = None
    """Of a message in a layout that we had to guess, the cells that may yet raise a doubt."""
    solved: bool = False
    """The file says that the message's thread was solved."""
    solved_at: datetime | None = None
    """By then, if the file has a later time than the message's own."""


@dataclass
class RowReader:
    """For one pass over a file."""

    columns: Columns
    user: str | None
    """For rows that name no customer."""
    zone: tzinfo
    """For times that name none."""
    date_order: DateOrder | None
    gathered: Gathered
    askers: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """With an `author_id` column, those who write as customers in each thread."""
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
            elif any(len(name) > _LONGEST_NAME for name in value):
                raise InputError(f"A field's name may have {_LONGEST_NAME:,} characters.")
            elif MARK in value:
                owner = "-" if "lessons" in value else self._owner(value.get("customer"))
                yield Row(place, "export", owner, dict(value))
                return
            elif talks := helpdesks.read(value, self.gathered):
                self.source = talks.source
                for talk in talks.each:
                    yield from self._conversation(f"{place}, {talk.name}".removeprefix(", "), talk)
                return
            elif "thread" not in inherited and attributes.is_a_table_of_attributes(
                self.columns, value
            ):
                yield self._attributes(place, attributes.read(self.columns, value))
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
        if any(map(roles.is_unsent, fields.get("type", ()))):
            fields["deleted"] = [True]
        shared = ("user", "thread", "at", "private", "public", "deleted", "solved", "unread")
        passed_on = {name: fields[name] for name in shared if name in fields}
        if "id" in fields:
            passed_on.setdefault("thread", fields["id"])
        for number, item in enumerate(fields["items"], 1):
            inner = f"{place}, item {number}".removeprefix(", ")
            yield from self._rows(inner, item, passed_on, depth + 1)

    def _conversation(self, place: str, talk: helpdesks.Conversation) -> Iterator[Row]:
        if talk.problem:
            yield Row(place, "bad", problem=talk.problem)
        for number, fields in enumerate(talk.rows, 1):
            given = {name: it for name, it in fields.items() if it is not None}
            try:
                yield self._row(f"{place}, message {number}", given)
            except InputError as error:
                yield Row(f"{place}, message {number}", "bad", problem=str(error))

    def _attributes(self, place: str, fields: Fields) -> Row:
        if any(map(roles.is_deleted, fields.get("deleted", ()))):
            return Row(place, "skipped", problem=_UNSENT)
        if _role(fields, "user") == "note":
            return Row(place, "skipped", problem="marked as private")
        if roles.bare(fields.get("user")) in _TOTALS:
            return Row(place, "skipped", problem="with totals")
        customer, at = (
            self._customer(fields.get("user")),
            fields.get("at", fields.get("updated_at")),
        )
        times = {} if at is None else {"at": self._time(at, "at")}
        return Row(place, "attributes", customer, {"cells": fields["cells"], **times})

    def _row(self, place: str, fields: Fields) -> Row:
        if any(map(roles.is_deleted, fields.get("deleted", ()))):
            return Row(place, "skipped", problem=_UNSENT)
        if "problem" in fields:
            raise InputError(fields["problem"])
        is_fact = "memory" in fields or ("role" not in fields and fields.keys() & {"fact", "slot"})
        if not is_fact and any(map(roles.is_unsent, fields.get("type", ()))):
            return Row(place, "skipped", problem=_UNSENT)
        # A fact's type is a category, and says nothing of who may see it.
        role = _role(fields | {"type": ()}, "user") if is_fact else _role(fields, None)
        text = _text(fields.get("fact", fields.get("memory")) if is_fact else None) or _body(fields)
        if text == "" and not is_fact:
            return Row(place, "skipped", problem="blank")
        if role == "other":
            return Row(place, "skipped", problem="by a system or a third person")
        if "author_id" in fields and "user" not in fields:
            fields["user"] = self._asker(fields, role)
        customer = self._customer(fields.get("user"))
        # A message was said when it was made, and a fact's present wording when that last changed.
        if "updated_at" in fields and (is_fact or "at" not in fields):
            fields["at"] = fields["updated_at"]
        times = {it: self._time(fields[it], it) for it in fields.keys() & {"at", "expires_at"}}
        names = {it: as_written(_text(fields[it]), it) for it in fields.keys() & {"id", "thread"}}
        names = {field: name for field, name in names.items() if not is_placeholder(name)}
        if not is_fact or role != "user":  # mem0 also keeps what the assistant said.
            unread = None if is_fact else fields.get("unread")
            said = {"role": role, "content": text, "speaker": fields.get("speaker")}
            solved = bool(fields.get("solved"))
            solved_at = self._time(fields["solved_at"], "at") if "solved_at" in fields else None
            said |= names | times
            return Row(place, "message", customer, said, "", unread, solved, solved_at)
        what = (text, fields.get("slot"), times.get("at"))
        # With no times, Basic, Gold and Basic again are three statements, in that order.
        before = self._stated[customer, repr(what)]
        self._stated[customer, repr(what)] += 1
        source_id = names.get("id") or derived_id(*what, *[before] * bool(before))
        fact = {"text": text, "slot": fields.get("slot"), "source_id": source_id, **times}
        # What another system extracted is not confirmed, and counts for less.
        return Row(
            place, "fact", customer, fact | ({"importance": 0.6} if "memory" in fields else {})
        )

    def _asker(self, fields: Fields, role: roles.Role) -> str:
        """Support's row belongs to the customer who writes in its thread."""
        if is_placeholder(fields.get("thread", "")):
            raise InputError("It has an author and no thread, so its customer is unknown.")
        askers = self.askers[str(fields["thread"])]
        if role == "user":
            askers.add(author := self._customer(fields["author_id"]))
            return author
        if len(askers) != 1:
            raise InputError(f"{len(askers)} customers write in its thread, so whose is it?")
        return next(iter(askers))

    def _customer(self, named: object) -> str:
        if named is None and self.user is None:
            raise InputError(
                "It names no customer. Pass --user, or name their column with --map COLUMN=user."
            )
        if self.user is not None and (named is None or _text(named) == self.user):
            return self.user
        customer = customer_id(_text(named))
        if self.user not in (None, customer):
            raise InputError(f"It belongs to {customer!r}, not to {self.user!r}.")
        return customer

    def _owner(self, named: object) -> str:
        """An export's id is one that a store held, whatever it looks like."""
        return self._customer(named) if self.user else inputs.identifier(named)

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
    flags = {"private", "public", "deleted"} & {*outer} & {*own}
    unread = outer.get("unread", {}) | own["unread"]
    return outer | own | {name: outer[name] + own[name] for name in flags} | {"unread": unread}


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
    if not isinstance(text, str):
        return text
    within_limit = inputs.text(text, "content")
    return markup.text_of(within_limit) if fields.get("is_html") or markup.is_html(text) else text


def _text(value: object) -> object:
    """Numbers as they were written, and of OpenAI's parts, those that are text."""
    if isinstance(value, Mapping):
        inner = next((value[it] for it in ("value", "text", "parts", "body") if it in value), value)
        return value if inner is value else _text(inner)
    if isinstance(value, list):
        parts = (_text(part) for part in value if not isinstance(part, list))
        return "\n".join(part for part in parts if isinstance(part, str))
    return str(value) if type(value) in (int, float) else value
