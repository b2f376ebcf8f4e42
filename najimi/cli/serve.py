"""najimi serve, and najimi mcp"""

import signal
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from najimi.cli.options import DataDir, Embeddings, Model, Pack, User, open_assistant, open_memory
from najimi.cli.output import note
from najimi.errors import InputError


def serve(
    host: Annotated[str, Option(help="Only this machine, by default.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    data_dir: DataDir = None,
    model: Model = None,
    embeddings: Embeddings = None,
    pack: Pack = None,
) -> None:
    """Serve the HTTP API and the console."""
    _require("server", "fastapi", "uvicorn", "jwt", "prometheus_client")
    from najimi.server import app, remote
    from najimi.settings import Settings

    # Settled before opening, which already sends what waits for the judge.
    allowed = bool(Settings.load().allow_free_tier)
    with open_assistant(
        data_dir, model, embeddings=embeddings, pack=pack, allow_free_tier=allowed
    ) as assistant:
        if assistant.services.settings.operator_key is None:
            note(f"The operator's key is in {assistant.services.store.folder / remote.KEY_FILE}.")
        # The server raises the signal again once it has stopped, and the judge has yet to finish.
        signal.signal(signal.SIGTERM, lambda *_: None)
        app.serve(assistant, host, port)


def mcp(user: User, data_dir: DataDir = None, embeddings: Embeddings = None) -> None:
    """Serve one customer's memory to an MCP client, on standard input and output."""
    _require("mcp", "mcp")
    from najimi.agents.mcp import build

    with open_memory(data_dir, embeddings=embeddings) as memory:
        build(memory, user).run()


def _require(extra: str, *packages: str) -> None:
    if not all(map(find_spec, packages)):
        raise InputError(f'This needs the `{extra}` extra: in the clone, pip install ".[{extra}]".')
