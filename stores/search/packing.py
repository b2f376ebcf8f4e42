"""Arrays and a little JSON as one string of bytes, which is read back without being copied."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json, to_json

_ALIGNMENT = 8

Parts = dict[str, Any]
"""A part is either bytes or something that JSON can hold."""


def pack(parts: Mapping[str, object]) -> bytes:
    raw = {name: it for name, it in parts.items() if isinstance(it, bytes)}
    plain = {name: it for name, it in parts.items() if name not in raw}
    header = to_json([plain, {name: len(it) for name, it in raw.items()}])
    pieces = (len(header).to_bytes(_ALIGNMENT), header, *raw.values())
    return b"".join(it for piece in pieces for it in (piece, bytes(-len(piece) % _ALIGNMENT)))


def unpack(packed: bytes) -> Parts:
    """What were bytes come as views."""
    end = _ALIGNMENT + int.from_bytes(packed[:_ALIGNMENT])
    plain, lengths = from_json(packed[_ALIGNMENT:end], cache_strings=False)
    parts: Parts = dict(plain)
    for name, length in lengths.items():
        start = end + -end % _ALIGNMENT
        parts[name] = memoryview(packed)[start : (end := start + length)]
    return parts
