"""What other systems and spreadsheets call the two sides, a note, a draft, and yes and no."""

import re
import unicodedata
from typing import Literal

from najimi.errors import InputError
from najimi.text.folding import fold

Role = Literal["user", "assistant", "note", "other"]

_LONGEST_LABEL = 1000

_ROLES: dict[Role, str] = {
    "user": "user customer human enduser client contact lead visitor requester incoming inbound in"
    " 顧客 お客様 お客さま ユーザー 受信",
    "assistant": "assistant agent ai bot agentbot model support operator staff admin teammate"
    " outgoing outbound out 担当者 オペレーター サポート スタッフ 送信",
    "note": "note internal private internalnote privatenote メモ 社内メモ 内部メモ 非公開",
    "other": "other system developer tool function activity event システム",
}
_ROLE = {name: role for role, names in _ROLES.items() for name in names.split()}
_YES = (
    "true",
    "t",
    "yes",
    "y",
    "1",
    "1.0",
    "on",
    "checked",
    "はい",
    "あり",
    "有",
    "有り",
    *"○〇◯●✓✔☑",
)
_NO = (
    "false",
    "f",
    "no",
    "n",
    "0",
    "0.0",
    "off",
    "unchecked",
    "いいえ",
    "なし",
    "無",
    "無し",
    *"×☐",
)
_NOTHING = re.compile(r"null|none|nil|na[nt]?|n|0*")
_PRIVATE = {"private": True, "internal": True, "非公開": True, "public": False, "公開": False}

_HIDING = (
    "private|internal|confidential|whisper|notes?|memo|only|社内|内部|非公開|社外秘|メモ|のみ|限定"
)
_WHO_OR_WHAT = (
    "staff|agents?|admins?|team|operators?|for|use|comments?|reply|messages?|remarks?"
    "|担当者|スタッフ|オペレーター|コメント|メッセージ|連絡|返信|共有|向け|用"
)
_STAFF_LABEL = re.compile(
    f"(?:{_WHO_OR_WHAT}){{0,3}}(?:{_HIDING})(?:{_HIDING}|{_WHO_OR_WHAT}){{0,4}}"
)
_STAFF_WORD = re.compile(
    "private|internal|confidential|whisper|(?:notes?|memo)$|(?:staff|agents?)only"
    "|社内|内部|非公開|社外秘|メモ(?!リ)"
)
_UNSENT = re.compile(
    "(?:message|comment|soft)?(?:deleted|removed|retracted|trash(?:ed)?|drafts?|unsent|notsent"
    "|undelivered|bounced|failed)(?:items|messages?|reply)?"
    "|削除(?:済み?)?|取り?消し?(?:済み?)?|ごみ箱|ゴミ箱|下書き?|未送信|送信失敗|送信エラー"
)


def _label(given: object) -> str:
    """No label is long, and folding a huge cell again and again would take minutes."""
    return fold(str(given)[:_LONGEST_LABEL])


def bare(name: object) -> str:
    return re.sub(r"[\W_]", "", _label(name))


def known_role(given: object) -> Role | None:
    return _ROLE.get(bare(given))


def is_for_staff(label: object) -> bool:
    """All of the label says so, as "Internal Comment", "Agents only" and 社内コメント do."""
    return _STAFF_LABEL.fullmatch(bare(label)) is not None


def may_be_for_staff(label: object) -> bool:
    """A word of the label says so: "Call note" is for staff, and "Credit note" is a topic."""
    return is_for_staff(label) or _STAFF_WORD.search(bare(label)) is not None


def is_unsent(label: object) -> bool:
    """Such as "Deleted", "Draft" or 未送信."""
    return _UNSENT.fullmatch(bare(label)) is not None


def role_of(given: object) -> Role:
    if given is None:
        raise InputError(
            "It has no role, so it is no message, and no fact either."
            " If such rows are the customer's, pass --map role:=user."
            " If they are a CRM's, name an attribute's column with --map COLUMN=slot:NAME."
        )
    if (role := known_role(given)) is None:
        shown = str(given)[:30]
        raise InputError(
            f"The role {shown!r} is neither user nor assistant."
            f' Say which, as in --map "role:{shown}=user".'
        )
    return role


def yes_or_no(given: object) -> bool | None:
    word = _label(given).removesuffix("\ufe0f")
    return True if word in _YES else False if word in _NO else None


def is_blank(given: object) -> bool:
    """Also as a database writes it: NULL, N/A, a dash or 0000-00-00."""
    return _NOTHING.fullmatch(bare(given)) is not None and not is_flag(given)


def is_flag(given: object) -> bool:
    return yes_or_no(given) is not None or _is_a_mark(given)


def is_private(given: object, *, yes_means_private: bool) -> bool:
    if (flag := yes_or_no(given)) is not None:
        return flag == yes_means_private
    # An x is a tick in English and a no in Japanese, so it can hide a row and never show one.
    if yes_means_private and _is_a_mark(given):
        return True
    if bare(given) in _PRIVATE or may_be_for_staff(given):
        return _PRIVATE.get(bare(given), True)
    raise InputError(f"{str(given)[:30]!r} does not say whether the message is private.")


def is_deleted(given: object) -> bool:
    """From a flag, or from a cell that says when it was deleted or by whom."""
    if is_flag(given):
        return yes_or_no(given) is not False
    return not (is_blank(given) or bare(given).startswith(("not", "未", "active")))


def _is_a_mark(given: object) -> bool:
    sign = _label(given).removesuffix("\ufe0f")
    return len(sign) == 1 and (sign in "x*レ済" or unicodedata.category(sign) == "So")
