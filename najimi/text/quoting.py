"""Somebody's words inside a prompt or a brief."""

import json


def quote(text: str) -> str:
    """One line that no tag, quotation mark or line break inside it can escape from."""
    return json.dumps(" ".join(text.split()), ensure_ascii=False).replace("<", "\\u003c")
