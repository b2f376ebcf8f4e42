"""Measuring and shortening texts."""

import math


def count_tokens(text: str) -> int:
    """An estimate on the high side, so that a budget holds whatever the tokenizer."""
    narrow = len(text.encode("ascii", "ignore"))
    return math.ceil(narrow / 3.5 + (len(text) - narrow) * 1.3)


def clip(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def within_tokens(text: str, tokens: int) -> str:
    """The text, or as much of its start and end as fits."""
    if (cost := count_tokens(text)) <= tokens:
        return text
    half = max(len(text) * tokens // cost // 2, 1)
    return f"{text[:half]} … {text[-half:]}"
