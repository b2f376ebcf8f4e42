"""Finds in a customer's words the account, options or address that they mean.

Each gives None unless the words leave no doubt. Whatever it finds, the customer confirms.
"""

import re
from collections.abc import Iterable

from najimi.text.folding import fold
from najimi.text.terms import terms

from .shop import Row

_ADDRESS = re.compile(
    r"(?P<address1>\d+ [^,]{1,80}), (?:(?P<address2>[^,]{1,80}), )?(?P<city>[^,]{1,80}), "
    r"(?P<state>[A-Z]{2}),? (?:USA,? )?(?P<zip>\d{5})\b"
)


def identifies(user: Row, words: str) -> bool:
    said = set(re.findall(r"[a-z\d]+", words := fold(words)))
    name_and_zip = " ".join([*user["name"].values(), user["address"]["zip"]])
    emails = re.findall(r"[a-z\d._+-]+@[a-z\d.-]*[a-z\d]", words)
    return fold(user["email"]) in emails or said >= set(re.findall(r"[a-z\d]+", fold(name_and_zip)))


def variant(item: Row, product: Row, words: str) -> str | None:
    """The one in stock that has most of the newly named options, and is otherwise most the same."""
    said = set(terms(words))

    def fit(other: Row) -> tuple[bool, int, int]:
        new = [value for key, value in other["options"].items() if item["options"][key] != value]
        named = sum(_is_named(value, words) for value in new)
        return other["item_id"] in said, named, -len(new)

    fits = {it["item_id"]: fit(it) for it in others_in_stock(item, product)}
    best = max(fits.values(), default=(False, 0, 0))
    return _only(key for key, it in fits.items() if it == best and any(it[:2]))


def others_in_stock(item: Row, product: Row) -> list[Row]:
    variants = product["variants"].values()
    return [it for it in variants if it["available"] and it["item_id"] != item["item_id"]]


def address(words: str) -> dict[str, str] | None:
    found = _ADDRESS.search(" ".join(re.sub(r"#?W\d{7}", ",", words).split()))
    return found.groupdict("") | {"country": "USA"} if found else None


def _is_named(option: str, words: str) -> bool:
    return bool(re.search(rf"(?<![a-z\d']){re.escape(fold(option))}(?![a-z\d])", fold(words)))


def _only(found: Iterable[str]) -> str | None:
    each = list(found)
    return each[0] if len(each) == 1 else None
