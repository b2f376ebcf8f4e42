"""Finds in a customer's words their account, and options that the model has left unread.

Each gives None unless the words leave no doubt. Whatever it finds, the customer confirms.
"""

import re
from collections.abc import Sequence

from najimi.text.folding import fold
from najimi.text.terms import terms

from .shop import Row

_SIZES = {"s": "small", "m": "medium", "l": "large", "xl": "extra large"}
_CHEAPEST = re.compile(r"cheap|(least|less) expensive|lowest.pric|costs? (the )?least|安")
_DEAREST = re.compile(r"(most|more) expensive|pric(iest|ier)|highest.pric|costs? (the )?most|高い")


def identifies(user: Row, words: str) -> bool:
    said = set(re.findall(r"[a-z\d]+", words := fold(words)))
    name_and_zip = " ".join([*user["name"].values(), user["address"]["zip"]])
    emails = re.findall(r"[a-z\d._+-]+@[a-z\d.-]*[a-z\d]", words)
    return fold(user["email"]) in emails or said >= set(re.findall(r"[a-z\d]+", fold(name_and_zip)))


def variants(items: Sequence[tuple[Row, Row]], words: str) -> list[str] | None:
    """One for each item and its product."""
    shares = _share_out(fold(words), [item["name"] for item, _ in items])
    found = [
        _variant(item, product, own) or _variant(item, product, fold(words))
        for (item, product), own in zip(items, shares, strict=True)
    ]
    return list(filter(None, found)) if all(found) else None


def others_in_stock(item: Row, product: Row) -> list[Row]:
    variants = product["variants"].values()
    return [it for it in variants if it["available"] and it["item_id"] != item["item_id"]]


def _share_out(words: str, names: Sequence[str]) -> list[str]:
    """Each clause goes to the items that it names, or else to those that were named last."""
    shares, owners = [""] * len(names), list(range(len(names)))
    for clause in re.split(r"[,;。、]|\. | and ", words):
        said = set(terms(clause))
        named = [n for n, name in enumerate(names) if said.intersection(terms(name))]
        for owner in (owners := named or owners):
            shares[owner] += f"{clause}, "
    return shares


def _variant(item: Row, product: Row, words: str) -> str | None:
    """The one in stock that has most of the named options, and is otherwise most the same."""
    by_price = -1 if _CHEAPEST.search(words) else 1 if _DEAREST.search(words) else 0

    def fit(other: Row) -> tuple[float, ...]:
        new = {key: it for key, it in other["options"].items() if item["options"][key] != it}
        named = {key: _how_named(key, it, words) for key, it in other["options"].items()}
        # An option that the item has now may be named only to say which item is meant.
        wanted = sum(share if key in new else share * 0.6 for key, share in named.items())
        is_asked_for = bool(by_price) or any(named[key] for key in new)
        return other["item_id"] in words, is_asked_for, wanted, by_price * other["price"], -len(new)

    fits = {it["item_id"]: fit(it) for it in others_in_stock(item, product)}
    best = max(fits.values(), default=())
    found = [key for key, it in fits.items() if it == best and any(it[:2])]
    return found[0] if len(found) == 1 else None


def _how_named(key: str, option: str, words: str) -> float:
    """From 0 to 1. "34-inch" names "34 inch" wholly, and "canister" half of "canister bag"."""
    said, option = set(terms(words)), fold(option)
    if option in ("yes", "no", "none"):
        feature = re.escape(fold(key).split()[0][:7])
        without = re.search(rf"\b(no|non|not|without)\W+(\w+ ){{0,2}}{feature}", words)
        return float(bool(re.search(feature, words)) and (option == "yes") != bool(without))
    if _SIZES.get(option, "\0") in words:
        return 1 + option.count("x")
    parts = set(terms(" ".join(re.findall(r"[\d.]+|[^\W\d]+", option))))
    if figures := re.findall(r"\d+(?:\.\d+)?", option):
        return float(set(figures) <= set(re.findall(r"\d+(?:\.\d+)?", words))) * (
            1 if said >= parts else 0.8
        )
    return len(parts & said) / len(parts) if parts else 0
