"""Telling English from Japanese."""

import re
from typing import Literal

Language = Literal["en", "ja"]
JAPANESE = "ぁ-ゖァ-ヺー々㐀-鿿"
_JAPANESE_CHARACTER = re.compile(f"[{JAPANESE}ｦ-ﾟ]")
_LATIN_WORD = re.compile(r"\b[A-Za-z]+\b(?!-?\d)", re.ASCII)
# A particle after a Latin word makes it part of a Japanese sentence: "Pixel 9 が故障".
_PARTICLE_AFTER_A_NAME = re.compile(f"[A-Za-z0-9] ?(?:[がのをはにでとも]|って|から)[{JAPANESE}、 ]")
_ENGLISH_GRAMMAR = re.compile(r"\b(?:I|[Mm]y|you|is|are|was|it|the|to|does|what)\b", re.ASCII)


def language_of(text: str) -> Language | None:
    """None when the text gives no sign, as with a bare order id."""
    japanese, words = len(_JAPANESE_CHARACTER.findall(text)), len(_LATIN_WORD.findall(text))
    if not japanese and not words:
        return None
    if _PARTICLE_AFTER_A_NAME.search(text) and not _ENGLISH_GRAMMAR.search(text):
        return "ja"
    return "ja" if japanese > words * 1.5 else "en"
