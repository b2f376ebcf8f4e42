"""A throwaway PostgreSQL and Chroma server on loopback, for the load benchmark and the tests."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from najimi.errors import InputError, StoreError

SECONDS_TO_START = 120


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Service:
    def __init__(
        self, command: Sequence[object], port: int, stop_with: int = signal.SIGKILL, **how: Any
    ) -> None:
        self.port, self._command, self._stop_with, self._how = port, command, stop_with, how

    def start(self) -> None:
        quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(list(map(str, self._command)), **(quiet | self._how))
        for _ in range(SECONDS_TO_START * 10):
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            if self.process.poll() is not None:
                break
            time.sleep(0.1)
        raise StoreError(f"{self._command[0]} did not start.")

    def stop(self) -> None:
        self.process.send_signal(self._stop_with)
        self.process.wait()


@dataclass(frozen=True)
class Servers:
    postgres: Service
    chroma: Service

    def environment(self, database: str = "postgres") -> Mapping[str, str]:
        return {
            "NAJIMI_DATABASE_URL": f"postgresql://najimi@127.0.0.1:{self.postgres.port}/{database}",
            "NAJIMI_CHROMA_URL": f"http://127.0.0.1:{self.chroma.port}",
        }


@contextmanager
def running() -> Iterator[Servers]:
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if found is None:
        raise InputError("This needs PostgreSQL's initdb and postgres.")
    tools, pg_port, chroma_port = Path(found).resolve().parent, free_port(), free_port()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="najimi-servers-")))
        owner: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, owner.setdefault("user", "nobody"))
        new = [tools / "initdb", "-D", folder / "pg", "-U", "najimi", "-A", "trust", "-E", "UTF8"]
        subprocess.run(
            [*map(str, new), "--no-locale", "--no-sync"], check=True, capture_output=True, **owner
        )
        postgres = [tools / "postgres", "-D", folder / "pg", "-p", pg_port, "-k", folder, "-N", 200]
        chroma = [Path(sys.executable).with_name("chroma"), "run", "--path", folder / "chroma"]
        servers = Servers(
            Service([*postgres, "-h", "127.0.0.1"], pg_port, signal.SIGQUIT, **owner),
            Service([*chroma, "--host", "127.0.0.1", "--port", chroma_port], chroma_port),
        )
        for service in (servers.postgres, servers.chroma):
            service.start()
            stack.callback(service.stop)
        yield servers
