"""Finds in a customer's words the account, reason, items, options, card or address they mean.

Each gives None unless the words leave no doubt. Whatever it finds, the customer confirms.
"""

import re
from collections.abc import Iterable

from najimi.text.folding import fold
from najimi.text.terms import terms

from .shop import Row

_REASONS = {
    "ordered by mistake": r"mistak|accident|wrong|間違|誤",
    "no longer needed": r"no longer|n't (need|want)|not need|不要|[い要]らな|必要な[くい]",
}
_METHODS = {
    "gift_card": "gift|ギフト",
    "paypal": "paypal|ペイパル",
    "credit_card": "credit|クレジット",
}
_ADDRESS = re.compile(
    r"(?P<address1>\d+ [^,]{1,80}), (?:(?P<address2>[^,]{1,80}), )?(?P<city>[^,]{1,80}), "
    r"(?P<state>[A-Z]{2}),? (?:USA,? )?(?P<zip>\d{5})\b"
)


def identifies(user: Row, words: str) -> bool:
    said = set(re.findall(r"[a-z\d]+", words := fold(words)))
    name_and_zip = " ".join([*user["name"].values(), user["address"]["zip"]])
    emails = re.findall(r"[a-z\d._+-]+@[a-z\d.-]*[a-z\d]", words)
    return fold(user["email"]) in emails or said >= set(re.findall(r"[a-z\d]+", fold(name_and_zip)))


def reason(words: str) -> str | None:
    return _only(name for name, sign in _REASONS.items() if re.search(sign, fold(words)))


def items(order: Row, words: str) -> list[str] | None:
    """By id, by name, or by a name's last word if no other item's ends so."""
    said, ordered = set(terms(words)), order["items"]
    if re.search(r"\b(everything|all (the |of the )?items|whole order)\b|全部|すべて", fold(words)):
        return None if re.search("except|but|以外", words) else [it["item_id"] for it in ordered]
    if by_id := [item["item_id"] for item in ordered if item["item_id"] in said]:
        return by_id
    named = [item for item in ordered if said >= set(terms(item["name"]))]
    nouns = {terms(item["name"])[-1] for item in named}
    named += [item for item in ordered if terms(item["name"])[-1] in said - nouns]
    distinct = {terms(item["name"])[-1]: item["item_id"] for item in named}
    is_clear = named and len(distinct) == len({item["item_id"] for item in named})
    return [item["item_id"] for item in named] if is_clear else None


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


def method(user: Row, order: Row, words: str) -> str | None:
    methods, words = user["payment_methods"].values(), fold(words)
    if re.search(r"original (payment|method|card)|same (card|method|payment)|元の", words):
        return str(order["payment_history"][0]["payment_method_id"])
    numbers = set(re.findall(r"\d+", words))
    return (
        _only(
            it["id"] for it in methods if numbers & {it.get("last_four"), it["id"].split("_")[-1]}
        )
        or _only(it["id"] for it in methods if it.get("brand", "\0") in words)
        or _only(it["id"] for it in methods if re.search(_METHODS[it["source"]], words))
    )


def address(words: str) -> dict[str, str] | None:
    found = _ADDRESS.search(" ".join(re.sub(r"#?W\d{7}", ",", words).split()))
    return found.groupdict("") | {"country": "USA"} if found else None


def _is_named(option: str, words: str) -> bool:
    return bool(re.search(rf"(?<![a-z\d']){re.escape(fold(option))}(?![a-z\d])", fold(words)))


def _only(found: Iterable[str]) -> str | None:
    each = list(found)
    return each[0] if len(each) == 1 else None
