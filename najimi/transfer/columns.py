"""Which of our fields each column of a file is. A doubt stops the import, and is never guessed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from najimi import inputs
from najimi.errors import InputError
from najimi.text.folding import fold
from najimi.text.roles import (
    bare,
    is_flag,
    is_for_staff,
    is_unsent,
    known_role,
    may_be_for_staff,
    yes_or_no,
)

IGNORE = "ignore"
SLOT_PREFIX = "slot:"
_ROLE_PREFIX = "role:"

# Where a row has two names for one field, the earlier name here is taken.
_NAMES = {
    "user": "user_id customer_id user customer client requester 顧客id ユーザーid 顧客",
    "id": "source_id message_id comment_id id メッセージid",
    "role": "role author_role sender_role author_type sender_type sender author from direction"
    " attributed_to 役割 送信者種別 発言者区分 送信者 発言者",
    "content": "content text message plain_body body message_text message_body comment_body comment"
    " html_body 本文 内容 メッセージ 問い合わせ内容 お問い合わせ内容 コメント",
    "speaker": "speaker author_name sender_name agent_name name 担当者名 名前",
    "at": "at timestamp created_at sent_at datetime date time 日時 日付",
    "updated_at": "updated_at 更新日時",
    "thread": "thread thread_id conversation_id ticket_id session_id chat_id conversation ticket"
    " ticket_number ticket_no case_id case_number スレッド チケットid チケット番号 問い合わせ番号",
    "fact": "fact value 事実 値",
    "memory": "memory",
    "slot": "slot 項目",
    "expires_at": "expires_at expiration_date expiry_date expires expiry valid_until 有効期限",
    "items": "messages results memories conversations",
    "public": "public is_public public_comment customer_visible 公開",
    "private": "private is_private internal is_internal internal_note private_note is_note"
    " visibility 非公開 社内メモ 公開範囲 公開区分",
    "type": "message_type comment_type part_type type kind 種別 区分",
    "deleted": "deleted",
    "author_id": "",
    "status": "",
}
FIELDS = tuple(_NAMES)
TEXT_FIELDS = {"content", "fact", "memory"}
_ANY_CAN_HIDE = ("private", "type", "public", "deleted")
_FIELD = {bare(name): field for field, names in _NAMES.items() for name in names.split()}
_RANK = {name: rank for rank, name in enumerate(_FIELD)}

_CUSTOMERS_ID = re.compile(
    "(?:customer|cust|user|client|requester|顧客|お客様|ユーザー)"
    "(?:id|number|no|num|code|ref|番号|コード)"
)
# An account can be a whole company's, and `Customer` can hold a name.
_MAY_BE_THEIR_ID = re.compile(
    "contactid|(?:member|account|会員)(?:id|number|no|num|code|ref|番号|コード)"
    "|customer|client|requester|顧客"
)
_A_TIME = re.compile(
    "(?:message|comment|ticket)?(?:(?:created?|creation|sent|posted|received|submitted)"
    "(?:at|on|date|time|datetime|timestamp)?|date(?:created|sent|time)?|time(?:stamp)?)(?:utc|jst)?"
    "|(?:送信|受信|受付|作成|投稿|発言|お?問い?合わ?せ)(?:日時|日付|日|時刻|時間)|時刻"
)
_A_DELETION = re.compile(
    "(?:message|comment|is|date)?(?:deleted|deletion|removed|retracted|draft)"
    "(?:at|on|by|date|time|flag)?(?:utc|jst)?|(?:削除|取り?消し?|下書き)(?:済み?|日時?|者|フラグ)?"
)
_A_STATUS = re.compile(
    "(?:ticket|case|conversation|チケット|対応)?(?:status|state|ステータス|状態|状況)"
)
_SOLVED = re.compile(
    "(?:is)?(?:(?:re)?solved|closed)|done|completed?"
    "|対応済み?|(?:解決|(?:対応)?完了|終了|クローズ)(?:済み?)?"
)
_ZONE_OF_A_HEADING = re.compile("(utc|jst)$")
_MAY_HIDE = re.compile(
    "priva(?:te|cy)|internal|public|visib|confiden(?!ce)|hidden|secret|sensitive|only|note"
    "|shown|に表示|delet|redact|draft|spam|公開|社内|内部|機密|削除|下書き|メモ"
)
_SAYS_WHO_SEES = re.compile("^priva|visib|shownto|audience|confidential|公開|に表示|機密")
_REMARKS = ("comment", "コメント")
_A_DATE = re.compile(r"\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?[-/.]\d\d?[-/.]\d{4}")
_CLOCK_ALONE = re.compile(
    r"(?:午[前後])?\d\d?[:時]\d\d?[\d:.分秒]{0,12}(?: ?[A-Za-z+-][\w:]{0,5}){0,2}"
)


class DoubtError(InputError):
    """About the whole file, so nothing is imported until it is settled."""


@lru_cache(maxsize=1024)
def _guess(name: str) -> tuple[int, str] | None:
    """The field, after a rank that is lower for a surer name."""
    key = bare(name[:200])
    if _CUSTOMERS_ID.fullmatch(key):
        return -1, "user"
    if _MAY_BE_THEIR_ID.fullmatch(key):
        return len(_RANK), "user"
    if key in _FIELD:
        return _RANK[key], _FIELD[key]
    if _A_DELETION.fullmatch(key):
        return len(_RANK), "deleted"
    return (len(_RANK), "at") if _A_TIME.fullmatch(key) else None


@dataclass
class Columns:
    """Reads rows, and remembers what it made of each column."""

    given: Mapping[str, str]
    """From `--map`: a column and its field, `slot:NAME` or `ignore`; or `role:VALUE` and a role."""

    def __post_init__(self) -> None:
        self.roles = {
            fold(name.removeprefix(_ROLE_PREFIX)): role
            for name, role in self.given.items()
            if name.startswith(_ROLE_PREFIX)
        }
        if unknown := [it for it in self.roles.values() if known_role(it) is None]:
            raise InputError(f"{unknown[0]!r} is no role. Use user, assistant, note or other.")
        self.given = {k: it for k, it in self.given.items() if not k.startswith(_ROLE_PREFIX)}
        fields = {it for it in self.given.values() if not re.match(rf"{SLOT_PREFIX}\W*[^\W_]", it)}
        if unknown := sorted(fields - {*FIELDS, IGNORE}):
            raise InputError(
                f"{unknown[0]!r} is no field."
                f" Use {', '.join(FIELDS)}, {SLOT_PREFIX}NAME or {IGNORE}."
            )
        self._given = {bare(name): field for name, field in self.given.items()}
        self.used: dict[str, str] = {}
        self.attributes: dict[str, str] = {}
        """In a table of attributes, the slot that each column fills."""
        self._seen: dict[str, None] = {}

    @property
    def unused(self) -> list[str]:
        taken = self.taken_for
        return [name for name in self._seen if name not in taken]

    @property
    def taken_for(self) -> dict[str, str]:
        return self.used | {name: SLOT_PREFIX + slot for name, slot in self.attributes.items()}

    def field_of(self, name: str) -> str | None:
        return (found := self._ranked(name)) and found[1]

    def mapped(self, name: str) -> str | None:
        """What `--map` says of it."""
        return self._given.get(bare(name)) if self._given else None

    def guessed(self, field: str) -> str | None:
        """The column that was read as this field with no word from `--map`."""
        names = (name for name, it in self.used.items() if it == field)
        return next((name for name in names if not self.mapped(name)), None)

    def pass_over(self, name: str) -> None:
        self._seen[name] = None

    def check_all_were_found(self) -> None:
        if missing := [it for it in self.given if bare(it) not in map(bare, self._seen)]:
            raise InputError(f"--map names the column {missing[0]!r}, which the file lacks.")

    def read(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """The row under our names, without its blanks. `unread` has the cells left in doubt."""
        row = {name: self._within_limit(name, it) for name, it in _with_metadata(row).items()}
        if self.roles:
            row = {name: self._as_role(name, value) for name, value in row.items()}
        self._seen |= dict.fromkeys(row)
        rivals: dict[str, list[tuple[int, str]]] = {}
        for name in row:
            if (found := self._ranked(name)) and not self._is_free_text(name, row[name]):
                rivals.setdefault(found[1], []).append((found[0], name))
        fields: dict[str, Any] = {}
        for field, ranked in rivals.items():
            names = self._choose(field, sorted(ranked), row)
            self.used |= dict.fromkeys(names, field)
            if field == "at" and names:
                fields[field] = time_from(names, row)
            elif field in _ANY_CAN_HIDE:
                fields[field] = [row[it] for it in names]
            elif names:
                fields[field] = row[names[0]]
        # `Direction` may say "internal" beside a `Sender` that says "agent".
        if any(known_role(row[name]) == "note" for _, name in rivals.get("role", ())):
            fields["role"] = "note"
        if "content" in fields and "role" not in fields and "" in self.roles:
            fields["role"] = self.roles[""]
        labels = (row[name] for _, name in rivals.get("type", ()) if self.mapped(name))
        if any(map(may_be_for_staff, labels)) and known_role(fields.get("role")) != "user":
            fields["private"] = [True]
        self._check_the_rest(row, fields)
        if statuses := [name for name in row if self._is_a_status(name)]:
            fields["solved"] = any(_says_solved(name, row[name]) for name in statuses)
            self.used |= {name: "status" for name in statuses if _says_solved(name, row[name])}
        fields["unread"] = {
            name: value
            for name, value in row.items()
            if isinstance(value, str | int | float)
            and value != ""
            and self.field_of(name) in (None, "type")
            and not self.mapped(name)
        }
        return {field: value for field, value in fields.items() if value not in (None, "")}

    def _within_limit(self, name: str, value: object) -> object:
        """Nothing is spent on an overlong cell: it is refused if it is used, or else dropped."""
        if isinstance(value, str) and len(value) > inputs.LONGEST_TEXT:
            return inputs.text(value, repr(name[:60])) if self.field_of(name) else None
        return value

    def _is_a_status(self, name: str) -> bool:
        if field := self.mapped(name):
            return field == "status"
        return _is_named_as_a_status(name)

    def _as_role(self, name: str, value: object) -> object:
        return self.roles.get(fold(str(value)), value) if self.field_of(name) == "role" else value

    def _ranked(self, name: str) -> tuple[int, str] | None:
        if (field := self.mapped(name)) is None:
            return _guess(name)
        return None if field == IGNORE else (-2, field)

    def _is_free_text(self, name: str, value: object) -> bool:
        """`Internal note` may be a flag on the row, or hold a note of its own."""
        if self._ranked(name) != _guess(name) or not re.search(
            "note|メモ|draft|下書き", fold(name)
        ):
            return False
        return not (is_flag(value) or is_for_staff(value) or is_unsent(value))

    def _choose(
        self, field: str, ranked: list[tuple[int, str]], row: Mapping[str, Any]
    ) -> list[str]:
        best = [name for rank, name in ranked if rank == ranked[0][0]]
        filled = [name for _, name in ranked if row[name] not in (None, "")]
        if field in _ANY_CAN_HIDE:
            return [name for _, name in ranked]
        if field == "role":  # `Author` may hold a name, beside a column that holds the side.
            return sorted(filled, key=lambda name: known_role(row[name]) is None)[:1]
        if field == "at":
            clocks = [it for it in filled if _CLOCK_ALONE.fullmatch(str(row[it]))]
            days = [it for it in filled if it not in clocks]
            _require_one([it for it in days if it in best], row, "the time", "at")
            return days[:1] + clocks[:1] if days and ":" not in str(row[days[0]]) else filled[:1]
        if field == "user":
            # A blank id is no reason to file a row under a name.
            _require_one([it for it in filled if it in best], row, "the customer", "user")
            return [it for it in filled if it in best][:1]
        # Beside a message's own column, a comment is somebody's remark on it.
        return [it for it in filled if it in best or bare(it) not in _REMARKS][:1]

    def _check_the_rest(self, row: Mapping[str, Any], fields: Mapping[str, Any]) -> None:
        for name, value in row.items():
            if self._ranked(name) or self.mapped(name) or value in (None, ""):
                continue
            is_a_flag = is_flag(value) or known_role(value) == "note"
            says_who_sees = "content" in fields and _SAYS_WHO_SEES.search(bare(name))
            if says_who_sees or (is_a_flag and _MAY_HIDE.search(fold(name))):
                raise flag_doubt(name)
            if isinstance(value, str) and "content" in fields and _marks_a_row(name, value):
                raise label_doubt(name, value)
            has_a_time = fields.keys() & {"at", "updated_at", "items"}
            if "role" in fields and not has_a_time and _A_DATE.match(str(value)):
                raise _doubt(f"The column {name!r} may be the time of each message.", name, "at")


def parse_map(pairs: Iterable[str]) -> dict[str, str]:
    if bad := [it for it in pairs if "=" not in it]:
        raise InputError(f"--map {bad[0]!r} must be COLUMN=FIELD, such as Account=user.")
    split = (it.rpartition("=") for it in pairs)
    return {name.strip(): field.strip().lower() for name, _, field in split}


def flag_doubt(name: str) -> DoubtError:
    return DoubtError(
        f'The column {name!r} may hide rows from customers. Pass --map "{name}=private" if a yes'
        f' hides a row, --map "{name}=public" if a no does, or else --map "{name}={IGNORE}".'
    )


def label_doubt(name: str, label: str) -> DoubtError:
    outcome = "skipped" if is_unsent(label) else "kept as operators' notes"
    what = f"The column {name!r} marks a row as {label!r}. As a type, such rows are {outcome}."
    return _doubt(what, name, "type")


@lru_cache(maxsize=1024)
def _is_named_as_a_status(name: str) -> bool:
    return bool(_A_STATUS.fullmatch(bare(name)) or _SOLVED.fullmatch(bare(name)))


def _says_solved(name: str, value: object) -> bool:
    """As "Closed" under `Status` does, or a yes under `Resolved`."""
    if _SOLVED.fullmatch(bare(name)) and yes_or_no(value):
        return True
    return _SOLVED.fullmatch(bare(value)) is not None


def _marks_a_row(name: str, label: str) -> bool:
    # Much can fail besides a message: `Payment`, `Test`.
    if bare(label) == "failed":
        return bare(name) in ("status", "messagestatus", "delivery", "deliverystatus")
    return is_for_staff(label) or is_unsent(label)


def _with_metadata(row: Mapping[str, Any]) -> Mapping[str, Any]:
    """mem0 keeps a memory's expiry and its speaker there."""
    if not isinstance(inner := row.get("metadata"), Mapping):
        return row

    def is_ours(name: str, value: object) -> bool:
        field = (_guess(name) or (0, ""))[1]
        if "memory" not in row:
            return field in ("private", "public")
        is_a_side = name in ("role", "attributed_to") and value in ("user", "assistant")
        return is_a_side or field == "expires_at"

    lifted = {name: it for name, it in inner.items() if is_ours(name, it)}
    return {**row, **{name: it for name, it in lifted.items() if row.get(name) is None}}


def time_from(names: list[str], row: Mapping[str, Any]) -> object:
    zone = _ZONE_OF_A_HEADING.search(bare(names[0]))
    if len(names) == 1 and not zone:
        return row[names[0]]
    text = " ".join(str(row[it]) for it in names)
    has_its_own = re.search(r"(?:Z|[+-]\d\d:?\d\d|[A-Z]{3})$", text)
    return text if has_its_own or not zone or ":" not in text else f"{text} {zone[1].upper()}"


def _require_one(names: list[str], row: Mapping[str, Any], what: str, field: str) -> None:
    if len({str(row[it]) for it in names}) > 1:
        raise DoubtError(
            f"Either {names[0]!r} or {names[1]!r} could be {what}. Say which, as in"
            f' --map "{names[0]}={field}".'
        )


def _doubt(what: str, name: str, field: str) -> DoubtError:
    return DoubtError(f'{what} Pass --map "{name}={field}", or else --map "{name}={IGNORE}".')
