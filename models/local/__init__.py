"""Models that run in this process on ONNX Runtime. Importing this package loads none of it."""

from pathlib import Path

from najimi.models.local.conversions import find_conversion
from najimi.models.local.defaults import DEFAULT_CHAT, DEFAULT_EMBEDDER

__all__ = ["DEFAULT_CHAT", "DEFAULT_EMBEDDER", "is_ready"]


def is_ready(name: str, cache_dir: Path) -> bool:
    """Whether the model is converted, so that using it needs no download."""
    return find_conversion(name, cache_dir) is not None
