"""Comparing texts whatever their width, case or spacing."""

import unicodedata


def fold(text: str) -> str:
    """The form in which texts are compared: width, case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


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
