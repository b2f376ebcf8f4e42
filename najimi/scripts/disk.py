"""Looking for bytes in a data folder, as somebody with the disk in their hands would."""

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path


def found_on_disk(folder: Path, needles: Iterable[bytes]) -> dict[str, int]:
    """How many of the needles each file holds, for the files that hold any."""
    wanted, found = list(needles), {}
    for path in sorted(folder.rglob("*")):
        # An empty file may be the ledger's locks, which opening it here would drop.
        if not path.is_file() or not path.stat().st_size:
            continue
        if count := sum(map(_read_elsewhere(path).__contains__, wanted)):
            found[path.relative_to(folder).as_posix()] = count
    return found


def _read_elsewhere(path: Path) -> bytes:
    """Closing any handle on a database that this process has open would drop its locks."""
    if "sqlite" not in path.name or path.name.endswith("-wal"):
        return path.read_bytes()
    copy = "import shutil, sys; shutil.copyfileobj(open(sys.argv[1], 'rb'), sys.stdout.buffer)"
    return subprocess.run(
        [sys.executable, "-I", "-c", copy, path], capture_output=True, check=True
    ).stdout
