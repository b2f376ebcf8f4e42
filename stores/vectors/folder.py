"""The embedded Chroma: a folder that one process owns, and that its child works on."""

import os
import pickle
import shutil
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from najimi.errors import StoreError
from najimi.stores.vectors.child_process import ChildDiedError, ChildError, child
from najimi.stores.vectors.chroma import COLLECTION, Chroma, Vectors

_COUNT_IN_HEADER = 20  # then comes the size of an element
_SECONDS_FOR_AN_ORPHAN = 20


class ChromaFolder(Chroma):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._ownership = FileLock(folder.with_suffix(".lock"), thread_local=False)
        # Held by the child, which outlives a killed owner until its last request is done.
        self._child_lock = folder.with_suffix(".child.lock")

    def claim(self) -> bool:
        """Become the one process that uses the folder. Two would damage it, unnoticed."""
        if self._ownership.is_locked:
            return True
        try:
            self._ownership.acquire(blocking=False)
            with FileLock(self._child_lock, timeout=_SECONDS_FOR_AN_ORPHAN):
                return True
        except Timeout:
            self._ownership.release()
            return False

    def is_torn(self) -> bool:
        """Chroma rewrites this file in place, and cannot open one that a kill cut short."""
        for path in self.folder.glob("*/index_metadata.pickle"):
            with path.open("rb") as file:
                file.seek(max(path.stat().st_size - 1, 0))
                if file.read() != pickle.STOP:
                    return True
        return False

    def get(self, ids: Sequence[str]) -> dict[str, Vectors]:
        return super().get(ids) if self.folder.exists() else {}

    def scrub(self) -> None:
        """Leave no bytes of removed vectors in the folder."""
        if not self.folder.exists():
            return
        super().scrub()
        try:
            self._ask("rewrite")
        finally:
            self._disconnect()
        try:
            self._wipe_stray_memory()
        except (OSError, struct.error) as error:
            raise StoreError(f"Cannot clear the vector index {self.folder}: {error}.") from error

    def destroy(self) -> None:
        self._disconnect()
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def close(self) -> None:
        self._disconnect()
        self._ownership.release()

    def _call(self, method: str, **arguments: object) -> Any:
        return self._ask("call", method, arguments)

    def _ask(self, request: str, *arguments: object) -> Any:
        try:
            with child.lock:
                with suppress(ChildDiedError):  # Every request is safe to repeat in a new child.
                    self._connect()
                    return child.ask(self.folder, request, *arguments)
                self._connect()
                return child.ask(self.folder, request, *arguments)
        except ChildError as error:
            raise StoreError(
                f"Cannot use the vector index {self.folder}: {error}."
                " If it is damaged, `najimi reindex` rebuilds it from the ledger."
            ) from error

    def _connect(self) -> None:
        if self in child.users:
            return
        child.users.add(self)
        try:
            # A request of its own, so that an orphan never touches a folder that has a new owner.
            child.ask(self.folder, "lock", str(self._child_lock), _SECONDS_FOR_AN_ORPHAN)
            # Versions up to 0.2 may have left text there, which the child must never load.
            with suppress(OSError, struct.error):  # Chroma itself reports a damaged folder.
                self._wipe_stray_memory()
            child.ask(self.folder, "open", COLLECTION)
        except ChildError:
            self._disconnect()
            raise

    def _disconnect(self) -> None:
        with child.lock, suppress(ChildDiedError):
            if self in child.users:
                child.users.remove(self)
                child.ask(self.folder, "close")

    def _wipe_stray_memory(self) -> None:
        """Chroma saves buffers that it never filled, which may hold removed vectors."""
        for header in self.folder.glob("*/header.bin"):
            count, size = struct.unpack_from("=QQ", header.read_bytes(), _COUNT_IN_HEADER)
            # The lengths are read only under the cosine distance, which is not used here.
            _zero(header.with_name("length.bin"), start=0)
            _zero(header.with_name("data_level0.bin"), start=count * size)


def _zero(path: Path, start: int) -> None:
    changed = False
    with path.open("r+b") as file:
        file.seek(start)
        while chunk := file.read(2**16):
            if chunk.count(0) < len(chunk):
                file.seek(-len(chunk), os.SEEK_CUR)
                file.write(bytes(len(chunk)))
                changed = True
        if changed:
            file.flush()
            os.fsync(file.fileno())
