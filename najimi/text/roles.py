"""What other systems and spreadsheets call the two sides, and yes and no."""

import re
from typing import Literal

from najimi.errors import InputError
from najimi.text.folding import fold

Role = Literal["user", "assistant", "note", "other"]

_ROLES: dict[Role, str] = {
    "user": "user customer human enduser client contact lead visitor requester incoming inbound"
    " 顧客 お客様 お客さま ユーザー 受信",
    "assistant": "assistant agent ai bot agentbot model support operator staff admin teammate"
    " outgoing outbound 担当者 オペレーター サポート スタッフ 送信",
    "note": "note internal private internalnote privatenote メモ 社内メモ 内部メモ 非公開",
    "other": "other system developer tool function activity event システム",
}
_ROLE = {name: role for role, names in _ROLES.items() for name in names.split()}
_YES = ("true", "t", "yes", "y", "1", "はい", "あり", "○", "〇", "✓")
_NO = ("false", "f", "no", "n", "0", "いいえ", "なし", "×")
_PRIVATE = {"private": True, "internal": True, "非公開": True, "public": False, "公開": False}
_FOR_STAFF = re.compile("priva|internal|whisper|note$|(?:staff|agents?)only|社内|内部|非公開|メモ")


def bare(name: object) -> str:
    return re.sub(r"[\W_]", "", fold(str(name)))


def known_role(given: object) -> Role | None:
    return _ROLE.get(bare(given))


def is_for_staff(label: object) -> bool:
    """Such as "Internal Comment", "Private reply" or 社内コメント."""
    return known_role(label) == "note" or _FOR_STAFF.search(bare(label)) is not None


def role_of(given: object) -> Role:
    if given is None:
        raise InputError("It has no role, so it is no message, and no fact either.")
    if (role := known_role(given)) is None:
        raise InputError(f"The role {str(given)[:30]!r} is neither user nor assistant.")
    return role


def yes_or_no(given: object) -> bool | None:
    word = fold(str(given))
    return True if word in _YES else False if word in _NO else None


def is_private(given: object, *, yes_means_private: bool) -> bool:
    if (flag := yes_or_no(given)) is not None:
        return flag == yes_means_private
    if bare(given) in _PRIVATE or is_for_staff(given):
        return _PRIVATE.get(bare(given), True)
    raise InputError(f"{str(given)[:30]!r} does not say whether the message is private.")
