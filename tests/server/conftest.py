import signal
import sys
import threading

import httpx
import pytest
import uvicorn

from najimi.evals.harness.servers import Service, free_port
from najimi.server.app import create_app

KEY = "an-operators-key-for-tests"


def client_for(port, credential):
    headers = {"authorization": f"Bearer {credential}"}
    return httpx.Client(
        base_url=f"http://127.0.0.1:{port}", headers=headers, trust_env=False, timeout=60
    )


@pytest.fixture
def serving(open_assistant, eventually):
    """Starts a real server on a thread, and gives its assistant and an operator's client."""
    running = []

    def start(**settings):
        assistant, port = open_assistant(operator_key=KEY, **settings), free_port()
        server = uvicorn.Server(
            uvicorn.Config(create_app(assistant), port=port, log_config=None, access_log=False)
        )
        running.append((server, thread := threading.Thread(target=server.run)))
        thread.start()
        eventually(lambda: server.started)
        return assistant, client_for(port, KEY)

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()


@pytest.fixture
def serve_command(gemini, data_dir):
    port = free_port()
    service = Service(
        [sys.executable, "-m", "najimi", "serve", "--port", port], port, signal.SIGTERM
    )
    service.start()
    yield service, client_for(port, (data_dir / "operator.key").read_text())
    service.stop()
