"""Where converted models are kept: cache_dir/models/NAME/vCONVERTER-REVISION."""

import hashlib
import re
from pathlib import Path

from najimi.models.local.defaults import REVISIONS

# Raise this when a converter's output changes, so that older conversions are made again.
CONVERTER_VERSION = 3


def model_home(name: str, cache_dir: Path) -> Path:
    """The folder that holds the conversions of a Hugging Face repository or a local folder."""
    if folder := local_folder(name):
        name = f"{folder.name}-{_digest(str(folder))}"
    return cache_dir / "models" / re.sub(r"[^\w.-]|^\.", "--", name)


def conversion_path(name: str, cache_dir: Path, revision: str) -> Path:
    return model_home(name, cache_dir) / f"v{CONVERTER_VERSION}-{revision}"


def find_conversion(name: str, cache_dir: Path) -> Path | None:
    """A finished conversion. The hub is never asked, so a model stays at its first revision."""
    folder = local_folder(name)
    revision = folder_revision(folder) if folder else REVISIONS.get(name, "*")
    pattern = conversion_path(name, cache_dir, revision)
    return min(pattern.parent.glob(pattern.name), default=None)


def local_folder(name: str) -> Path | None:
    path = Path(name).expanduser()
    return path.resolve() if name and path.is_dir() else None


def folder_revision(folder: Path) -> str:
    """Changes when the weights or their settings do, without reading gigabytes."""
    patterns = ("*.safetensors", "*.json", "*/config.json")
    files = sorted(path for pattern in patterns for path in folder.glob(pattern) if path.exists())
    return _digest(str([(file.name, file.stat().st_size, file.stat().st_mtime) for file in files]))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
