"""Keeps what is particular to one customer out of what all customers share."""

import re
from collections.abc import Iterable

from najimi.stores.db.ledger import Reader
from najimi.stores.records import Fact
from najimi.text.phrases import Phrases

_LITERAL = re.compile(
    r"[\w.+-]{1,64}@[\w.-]+|https?://\S+|[A-Za-z#$¥€£-]{0,16}\d[\dA-Za-z,.-]{0,64}\d[\dA-Za-z]*"
    r"|(?<=[a-z,;:] )(?!I\b)[A-Z][A-Za-z]+"  # a capital inside a sentence: a name
    r"|[㐀-鿿ァ-ヺー]{1,8}(?=さん|様|と申|といい|と言い|[都府県市区町]\b|[県市区町][にのでへ])"
)
_GENERAL = ("reply_style", "recurring_issues")


class Particulars:
    """A customer's id, the values of their facts, and the names and figures in what they said."""

    def __init__(
        self, reader: Reader | None, said: Iterable[str], *, slots_only: bool = False
    ) -> None:
        words = [found for text in said for found in _LITERAL.findall(text)]
        if reader:
            facts = [it for it in reader.find(Fact) if it.slot not in _GENERAL]
            words += [reader.customer, *(it.value for it in facts if it.slot or not slots_only)]
        self._values = Phrases((word for word in words if len(word) > 1), loosely=True)

    def found_in(self, text: str) -> bool:
        return self._values.found_in(text)

    def taken_out(self, text: str) -> str:
        return self._values.strike(text, "\0").replace("\0", "X")
