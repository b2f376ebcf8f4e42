"""The keys and values of static prefixes, on disk. A file that is lost only costs time."""

import hashlib
import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from najimi.models.local.checkpoint import Floats

logger = logging.getLogger(__name__)


class PrefixFiles:
    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._folder = folder
        self._most_bytes = most_bytes

    def __contains__(self, tokens: Sequence[int]) -> bool:
        return self._path(tokens).exists()

    def load(self, tokens: Sequence[int]) -> Floats | None:
        path = self._path(tokens)
        try:
            states: Floats = np.load(path, mmap_mode="r")
        except OSError:
            return None
        except (ValueError, EOFError):
            with suppress(OSError):
                path.unlink()  # Damaged: make room for a sound one.
            return None
        with suppress(OSError):  # A read-only cache still serves.
            os.utime(path)
        return np.asarray(states)

    def save(self, tokens: Sequence[int], states: Floats) -> None:
        if states.nbytes > self._most_bytes:
            return
        unfinished = self._folder / "unfinished"
        try:
            self._folder.mkdir(exist_ok=True)
            with FileLock(self._folder / "lock"):
                self._make_room(states.nbytes)
                try:
                    with unfinished.open("wb") as file:
                        np.save(file, np.ascontiguousarray(states))
                    unfinished.replace(self._path(tokens))
                finally:
                    unfinished.unlink(missing_ok=True)
        except OSError as error:
            logger.warning("Cannot save a prompt's prefix in %s: %s", self._folder, error)

    def _make_room(self, needed: int) -> None:
        for path in sorted(self._folder.glob("*.npy"), key=lambda path: -path.stat().st_mtime):
            needed += path.stat().st_size
            if needed > self._most_bytes:
                path.unlink()

    def _path(self, tokens: Sequence[int]) -> Path:
        return self._folder / f"{hashlib.sha256(np.array(tokens, '<i4').tobytes()).hexdigest()}.npy"
