"""Models that run in this process on ONNX Runtime. Importing this package loads none of it."""

from pathlib import Path

from najimi.models.local.conversions import find_conversion

DEFAULT_CHAT = "ibm-granite/granite-3.3-2b-instruct"
DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"


def is_ready(name: str, cache_dir: Path) -> bool:
    """Whether the model is converted, so that using it needs no download."""
    return find_conversion(name, cache_dir) is not None
