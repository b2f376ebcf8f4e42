"""Starts `child.py` on first need, and talks to it. One child serves every folder of a process."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

_PROGRAM = Path(__file__).with_name("child.py")
# What Python and its libraries need in order to start. Other variables may hold secrets.
_PASSED_ON = (
    *("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "TEMP", "LANG", "LC_ALL", "LC_CTYPE"),
    *("PYTHONHOME", "PYTHONUTF8", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"),
)


class ChildError(Exception):
    """The child could not do what it was asked."""


class ChildDiedError(ChildError):
    pass


class ChildProcess:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        """Hold it around `ask` and any use of `users`."""
        self.users: set[object] = set()
        """Those who have a folder open in the child that is running now."""
        self._process: Any = None

    def ask(self, folder: Path, request: str, *arguments: object) -> Any:
        """Call a method of the child's `Folder`."""
        try:
            self._process = self._process or _start()
            pickle.dump((str(folder), request, arguments), self._process.stdin)
            self._process.stdin.flush()
            failure, result = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.stop()
            raise ChildDiedError(f"Chroma's process stopped ({error})") from error
        except BaseException:
            self.stop()  # After Ctrl-C, this answer would be taken for the next request's.
            raise
        if failure:
            raise ChildError(failure)
        return result

    def stop(self) -> None:
        """The child first finishes the request that it is working on."""
        with self.lock:
            process, self._process = self._process, None
            self.users.clear()
            if process:
                process.stdout.close()
                with suppress(OSError):
                    process.stdin.close()
                process.wait()

    def disown(self) -> None:
        """After a fork. A copy of the pipe would keep the child alive when its parent has died."""
        if self._process:
            self._process.stdin.raw.close()
            self._process.stdout.raw.close()
            self._process.poll()
        self.lock, self.users, self._process = threading.RLock(), set(), None


def _start() -> "subprocess.Popen[bytes]":
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    environment["OPENBLAS_NUM_THREADS"] = "1"
    return subprocess.Popen(
        [sys.executable, "-P", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        cwd=_PROGRAM.parent,  # Chroma reads any `.env` in its working folder.
    )


child = ChildProcess()
atexit.register(child.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=child.disown)
