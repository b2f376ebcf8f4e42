"""Finding a customer by what an operator is likely to know of them."""

import re
from collections.abc import Collection, Iterator

import sqlalchemy as sa

from najimi.stores.db import tables
from najimi.stores.db.ledger import Ledger
from najimi.stores.layers.slots import find_slot
from najimi.stores.records import now
from najimi.text.folding import fold

FEWEST_DIGITS = 4
WHOLE_NUMBER = 9
_A_NUMBER = re.compile(r"[\d+().-]+")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_facts = tables.facts.c


def find(ledger: Ledger, query: str) -> list[str]:
    """Exact matches first. Every word must be in the id, or in one name or address."""
    words, whole = [_plain(it) for it in query.split()], _plain(query)
    digits = _digits(whole) if _A_NUMBER.fullmatch(whole) else ""
    is_exact: dict[str, bool] = {}
    known = [(it, "id", it) for it in ledger.customers()]
    for customer, slot, value in (*known, *_values(ledger, "name", "email", "phone")):
        held = _plain(value)
        is_the_number = slot == "phone" and _is_same_number(digits, _digits(held))
        if is_the_number or all(word in held for word in words):
            is_exact[customer] = is_exact.get(customer) or held == whole
    return sorted(is_exact, key=lambda it: (not is_exact[it], it))


def names(ledger: Ledger, customers: Collection[str]) -> dict[str, str]:
    return {who: value for who, _, value in _values(ledger, "name", among=customers)}


def _values(
    ledger: Ledger, *slots: str, among: Collection[str] | None = None
) -> Iterator[tuple[str, str, str]]:
    """The customer, slot and value of each fact that is true now, oldest first."""
    usual = {
        key: it.name for it in map(find_slot, slots) for key in (it.name, *it.aliases, *it.akin)
    }
    query = sa.select(_facts.customer, _facts.slot, _facts.value).where(
        _facts.slot.in_(usual),
        _facts.doubt.is_(None),
        _facts.valid_from <= now(),
        *(it.is_(None) | (it > now()) for it in (_facts.valid_to, _facts.expires_at)),
    )
    if among is not None:
        query = query.where(_facts.customer.in_(among))
    with ledger.connect() as connection:
        for customer, slot, value in connection.execute(query.order_by(_facts.valid_from)):
            yield customer, usual[slot], value


def _plain(text: str) -> str:
    return "".join(fold(text).split()).translate(_TO_HIRAGANA)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _is_same_number(typed: str, held: str) -> bool:
    """With or without its country code: 090-1234-5678 is +81 90 1234 5678."""
    same_end = len(typed) >= WHOLE_NUMBER and held.endswith(typed[-WHOLE_NUMBER:])
    return same_end or (len(typed) >= FEWEST_DIGITS and typed in held)
