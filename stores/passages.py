"""How a record is cut into the passages that are embedded, and what their vectors are called."""

import hashlib

from najimi.stores.records import Record
from najimi.text.length import count_tokens
from najimi.text.sentences import sentences

# Vector ids follow from the cuts, so a change here needs a migration that rebuilds the index.
PASSAGE_TOKENS = 256
_LONGEST_PIECE = 190  # characters; keeps even Japanese without full stops inside a passage


def split(text: str) -> list[str]:
    """Whole sentences, gathered into passages that an embedder reads to the end."""
    if count_tokens(text) <= PASSAGE_TOKENS:
        return [text]
    parts = [""]
    for sentence in sentences(text):
        for start in range(0, len(sentence), _LONGEST_PIECE):
            piece = sentence[start : start + _LONGEST_PIECE]
            if count_tokens(parts[-1] + piece) > PASSAGE_TOKENS:
                parts.append("")
            parts[-1] += piece
    return [part for part in parts if part.strip()]


def passages(record: Record) -> dict[str, str]:
    """The record's passages by vector id.

    An id is keyed by the record's random id, so it gives nothing away, and changes with the text,
    so a stale vector is never mistaken for a current one.
    """
    if not record.embedded:
        return {}
    return {
        hashlib.blake2b(f"{record.id}\0{text}".encode(), digest_size=10).hexdigest(): text
        for part in record.parts
        for text in split(part)
    }
