"""The application, and running it."""

import asyncio
import json
import logging
import math
import socket
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from filelock import FileLock, Timeout
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Gauge,
    ProcessCollector,
    generate_latest,
)

from najimi.assistant import Assistant
from najimi.errors import InputError, NajimiError, StoreError
from najimi.models.chat import CALLS_AT_ONCE
from najimi.server import chat_routes, memory_routes, operator_routes
from najimi.server.credentials import Credentials
from najimi.server.guard import Guard
from najimi.server.remote import ADDRESS_FILE, LOCK_FILE
from najimi.stores.queues import verdicts

CONSOLE = Path(__file__).with_name("console")


def create_app(assistant: Assistant) -> FastAPI:
    store, registry = assistant.services.store, CollectorRegistry()
    credentials = Credentials(store.settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with ThreadPoolExecutor(CALLS_AT_ONCE) as turns:
            asyncio.get_running_loop().set_default_executor(turns)
            yield

    app = FastAPI(
        title="Najimi", version=version("najimi"), docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.add_middleware(Guard, settings=store.settings, credentials=credentials, registry=registry)
    app.add_exception_handler(NajimiError, _explain)
    app.add_exception_handler(RequestValidationError, _explain)
    app.include_router(chat_routes.routes(assistant))
    app.include_router(memory_routes.routes(assistant.memory))
    app.include_router(operator_routes.routes(assistant, credentials))
    app.mount("/console", StaticFiles(directory=CONSOLE))
    ProcessCollector(registry=registry)
    queued = Gauge("najimi_judge_queue", "Messages that wait for a verdict.", registry=registry)

    @app.get("/health")
    def health() -> dict[str, str]:
        store.ledger.get_meta("embedder")
        return {"status": "ok"}

    @app.get("/metrics", include_in_schema=False)
    def metrics() -> Response:
        try:
            queued.set(len(verdicts.waiting(store.ledger)))
        except StoreError:
            queued.set(math.nan)
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    def console() -> FileResponse:
        return FileResponse(CONSOLE / "index.html")

    return app


def serve(assistant: Assistant, host: str, port: int) -> None:
    """Returns once a signal has stopped it and the requests in hand are answered."""
    app, folder = create_app(assistant), assistant.services.store.folder
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    reached_at = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
        host, f"[{host}]" if ":" in host else host
    )
    url = f"http://{reached_at}:{listener.getsockname()[1]}"
    with suppress(Timeout):  # The command line goes through whichever server came first.
        (lock := FileLock(folder / LOCK_FILE)).acquire(blocking=False)
        (folder / ADDRESS_FILE).write_text(url)
    log = logging.getLogger("najimi.server")
    log.setLevel(logging.INFO)
    log.info("The console is at %s", url)
    config = uvicorn.Config(
        app, access_log=False, log_level="warning", timeout_graceful_shutdown=60
    )
    try:
        uvicorn.Server(config).run([listener])
    finally:
        lock.release()


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        detail = "; ".join(
            f"{'.'.join(map(str, it['loc']))}: {it['msg']}" for it in error.errors()[:5]
        )
        return Response(json.dumps({"detail": detail}), 422, media_type="application/json")
    status = 400 if isinstance(error, InputError) else 503
    return Response(json.dumps({"detail": str(error)}), status, media_type="application/json")
