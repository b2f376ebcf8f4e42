"""The names that other systems and spreadsheets give to our fields and roles."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from najimi.errors import InputError
from najimi.text.folding import fold

# Where a row has two names for one field, the earlier name here is taken.
_NAMES = {
    "user": "user_id customer_id user customer 顧客id ユーザーid 顧客",
    "id": "source_id message_id id メッセージid",
    "role": "role sender author from 役割 送信者 発言者",
    "content": "content text message body 本文 内容 メッセージ",
    "speaker": "speaker name 名前",
    "at": "at timestamp created_at sent_at datetime date time 日時 日付",
    "updated_at": "updated_at",
    "thread": "thread thread_id conversation_id ticket_id session_id conversation ticket スレッド",
    "fact": "fact value 事実 値",
    "memory": "memory",
    "slot": "slot 項目",
    "expires_at": "expires_at expiration_date expires 有効期限",
    "items": "messages results memories conversations",
}
TEXT_FIELDS = {"content", "fact", "memory"}

_ROLES = {
    "user": "user customer human enduser client 顧客 お客様 ユーザー",
    "assistant": "assistant agent ai bot model support operator staff 担当者 オペレーター",
    "other": "system developer tool function",
}


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", fold(name))


_FIELD = {_bare(name): field for field, names in _NAMES.items() for name in names.split()}
_RANK = {name: rank for rank, name in enumerate(_FIELD)}
_ROLE = {name: role for role, names in _ROLES.items() for name in names.split()}
_bare_key = lru_cache(maxsize=256)(_bare)


def field_of(name: str) -> str | None:
    return _FIELD.get(_bare(name))


def fields_of(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row under our names, without its blanks and the columns that we have no use for."""
    given = {_bare_key(name): value for name, value in row.items() if value not in (None, "")}
    if all(isinstance(given.get(name), str) for name in ("date", "time")):
        given["date"] = f"{given['date']} {given.pop('time')}"
    known = sorted(given.keys() & _FIELD.keys(), key=_RANK.__getitem__, reverse=True)
    return {_FIELD[name]: given[name] for name in known}


def role_of(given: object) -> str:
    if given is None:
        raise InputError("It has no role, so it is no message, and no fact either.")
    if (role := _ROLE.get(_bare(str(given)))) is None:
        raise InputError(f"The role {str(given)[:30]!r} is neither user nor assistant.")
    return role
