"""Small text functions that treat English and Japanese alike."""

import math
import re
import unicodedata
from itertools import pairwise
from typing import Literal

Language = Literal["en", "ja"]

JAPANESE = "ぁ-ゖァ-ヺー々㐀-鿿"
_JAPANESE_CHARACTER = re.compile(f"[{JAPANESE}ｦ-ﾟ]")
_LATIN_WORD = re.compile(r"\b[A-Za-z]+\b(?!-?\d)", re.ASCII)
_SENTENCE_END = re.compile(
    r"[。！？]+[」』）]*\s*"
    rf"|[!?]+(?=[{JAPANESE}])"
    r"|(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\bNo)(?<!\b\d)(?<![.!?])[.!?]+[\"')]*\s+"
    r"|\n\s*"
)
_ASKING = re.compile(
    r"(^|[.,!] |please )(wh(at|o|ere|en|ich|y)|how|do|does|did|is|are|am|can|could|would|tell|show"
    r"|remind|list|give|recommend|suggest|explain|help|say)\b|\b(wonder|forgot|know|remember)"
    r"|教え|知り|覚え|[何誰]|どこ|どれ|いつ(?!も)|おすすめ|(か|かな|っけ)$",
    re.IGNORECASE,
)


def fold(text: str) -> str:
    """The form in which texts are compared: width, case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def language_of(text: str) -> Language | None:
    """None when the text gives no sign, as with a bare order id."""
    japanese, words = len(_JAPANESE_CHARACTER.findall(text)), len(_LATIN_WORD.findall(text))
    if not japanese and not words:
        return None
    return "ja" if japanese > words * 1.5 else "en"


def sentences(text: str) -> list[str]:
    """Split so that the pieces, joined, are the text again."""
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts) if start < end]


def count_tokens(text: str) -> int:
    """An estimate on the high side, so that a budget holds whatever the tokenizer."""
    narrow = len(text.encode("ascii", "ignore"))
    return math.ceil(narrow / 3.5 + (len(text) - narrow) * 1.3)


def clip(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def find_span(text: str, words: str) -> str | None:
    """The part of `text` that says `words`, in its own characters, whatever their width or case."""
    words = words.strip()
    if words and words in text:
        return words
    letters, origins = [], []
    for position, character in enumerate(text):
        for letter in _bare(character):
            letters.append(letter)
            origins.append(position)
    wanted = _bare(words)
    start = "".join(letters).find(wanted)
    if not wanted or start < 0:
        return None
    return text[origins[start] : origins[start + len(wanted) - 1] + 1]


def _bare(text: str) -> str:
    return "".join(unicodedata.normalize("NFKD", text).casefold().replace("’", "'").split())


def question_in(text: str) -> str | None:
    """The last question that the text asks."""
    asking = ("?", "？", "か。", "ください。")
    return next((s.strip() for s in reversed(sentences(text)) if s.strip().endswith(asking)), None)


def asks_for_something(text: str) -> bool:
    """Also without a question mark, which people leave out."""
    return bool(question_in(text) or _ASKING.search(text))


def within_tokens(text: str, tokens: int) -> str:
    """The text, or as much of its start and end as fits."""
    if (cost := count_tokens(text)) <= tokens:
        return text
    half = max(len(text) * tokens // cost // 2, 1)
    return f"{text[:half]} … {text[-half:]}"
