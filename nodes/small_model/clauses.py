"""Cuts a message into pieces that a small model can read one at a time."""

import re
from itertools import pairwise

from najimi.text.sentences import sentences

LONGEST_PIECE = 300

_CLAUSE_END = re.compile(
    r"[,;:]\s+|[、，；]\s*|\s[-–—]\s+|—"
    r"|\s(?=(?:and|but|so|because|since|as) (?:I|my|we|please|can|could)\b)"
    r"|(?<=ので)(?![、，すはしも])|(?<=ですが)(?![、，])"
)


def clauses(sentence: str) -> list[str]:
    """Split so that the pieces, joined, are the sentence again."""
    cuts = [0, *(match.end() for match in _CLAUSE_END.finditer(sentence)), len(sentence)]
    return [sentence[start:end] for start, end in pairwise(cuts) if start < end]


def pieces(message: str) -> list[str]:
    """The distinct sentences, with run-on ones cut so that no question grows with the message."""
    found = []
    for sentence in sentences(message):
        start = 0
        while len(sentence) - start > LONGEST_PIECE:
            head = sentence[start : start + LONGEST_PIECE]
            cut = len("".join(clauses(head)[:-1])) or head.rfind(" ") + 1 or LONGEST_PIECE
            found.append(head[:cut])
            start += cut
        found.append(sentence[start:])
    return list(dict.fromkeys(piece.strip() for piece in found if any(map(str.isalnum, piece))))
