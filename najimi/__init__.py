"""Najimi: a customer-support assistant that remembers each customer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from najimi.errors import ChangedError, HeldError, InputError, ModelError, NajimiError, StoreError

if TYPE_CHECKING:
    from najimi.assistant import Assistant, Turn
    from najimi.memory import Memory
    from najimi.packs.tools import Refusal, ToolContext
    from najimi.stores.layers.attachments import Attachment
    from najimi.stores.records import Hit, Verdict

__all__ = [
    "Assistant",
    "Attachment",
    "ChangedError",
    "HeldError",
    "Hit",
    "InputError",
    "Memory",
    "ModelError",
    "NajimiError",
    "Refusal",
    "StoreError",
    "ToolContext",
    "Turn",
    "Verdict",
]

# Loaded on first use, so that `najimi --help` does not wait for LangGraph.
_HOMES = {
    "Assistant": "najimi.assistant",
    "Turn": "najimi.assistant",
    "Memory": "najimi.memory",
    "Attachment": "najimi.stores.layers.attachments",
    "Refusal": "najimi.packs.tools",
    "ToolContext": "najimi.packs.tools",
    "Hit": "najimi.stores.records",
    "Verdict": "najimi.stores.records",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'najimi' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
