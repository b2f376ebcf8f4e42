"""Masks secrets before a text is stored, logged or sent to a provider.

The rules read a plain copy of the text that has the same length, so that what they find can be cut
from the original and every other character stays as it came. Gaps in the patterns are bounded,
which keeps the work linear.
"""

import re

from najimi.text.secrets import identity, nearby, numbers, stated
from najimi.text.secrets.labels import PLACEHOLDERS, Found

__all__ = ["PLACEHOLDER", "holds_secret", "mask", "masked_under"]

PLACEHOLDER = re.compile("|".join(map(re.escape, PLACEHOLDERS)))
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u00a0\t‐‑‒–—−’“”", '   ------\'""'
)


def mask(text: str, asked: str | None = None) -> str:
    """`asked` is the assistant's previous question, which may show a bare answer to be a secret."""
    question = _plain(asked or "")
    # A mask can give its neighbour the boundary that a rule needs, so look again until none is new.
    while found := _secrets(_plain(text), question):
        text = _replace(text, found)
    return text


def masked_under(text: str, name: object) -> str:
    """A name gives a secret away as a question would: `password` holds a password."""
    return mask(text, f"What is your {name.replace('_', ' ')}?" if isinstance(name, str) else None)


def holds_secret(masked_text: str) -> bool:
    return PLACEHOLDER.search(masked_text) is not None


def _plain(text: str) -> str:
    """Narrow characters, with earlier masks blanked so that they are neither label nor value."""
    return PLACEHOLDER.sub(lambda match: "\0" * len(match[0]), text).translate(_NARROW)


def _replace(text: str, found: list[Found]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end, placeholder in sorted(found, key=lambda secret: secret[0]):
        if start >= position:
            pieces += text[position:start], placeholder
        position = max(position, end)
    return "".join(pieces) + text[position:]


def _secrets(plain: str, asked: str) -> list[Found]:
    """The surer rules go first, since they know the kind better."""
    sure = [*stated.find(plain), *identity.find(plain, asked), *numbers.find(plain)]
    return sure or [*nearby.find(plain, asked)]
