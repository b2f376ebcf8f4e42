"""A server in a process of its own, whose model only waits. It needs Linux."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from najimi.assistant import Assistant
from najimi.evals.harness.instant import InstantEmbeddings, InstantModel
from najimi.evals.harness.servers import Service, free_port


class Size(NamedTuple):
    megabytes: int
    threads: int


def at(folder: Path, model_seconds: float, settings: Mapping[str, str]) -> Service:
    command = [sys.executable, "-m", __name__, folder, port := free_port(), model_seconds]
    return Service(command, port, env={**os.environ, **settings})


def size_of(worker: Service) -> Size:
    status = dict(
        re.findall(r"(\w+):\s+(\d+)", Path(f"/proc/{worker.process.pid}/status").read_text())
    )
    return Size(int(status["VmRSS"]) >> 10, int(status["Threads"]))


if __name__ == "__main__":
    from najimi.server.app import serve

    model = InstantModel(delay=float(sys.argv[3]))
    with Assistant.open(sys.argv[1], model, InstantEmbeddings()) as assistant:
        serve(assistant, "127.0.0.1", int(sys.argv[2]))
