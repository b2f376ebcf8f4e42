"""What every request meets first: credential, rate and size. It also counts and logs them."""

import logging
import math
import time
from collections import OrderedDict

from fastapi import HTTPException
from prometheus_client import CollectorRegistry, Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from najimi.errors import cause
from najimi.server.credentials import Caller, Credentials
from najimi.settings import Settings

log = logging.getLogger("najimi.server")

OPERATORS_SHARE = 100
"""How many customers' worth of requests the operator's key may make."""
_REMEMBERED_CALLERS = 100_000
_HEADERS = {
    "content-security-policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        credentials: Credentials,
        registry: CollectorRegistry,
    ) -> None:
        self._app, self._settings, self._credentials = app, settings, credentials
        self._allowances = OrderedDict[Caller, tuple[float, float]]()
        self._seconds = Histogram(
            "najimi_request_seconds", "Time to answer.", ["route", "status"], registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status, received = time.perf_counter(), 0, 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            self._check_size(received := received + len(message.get("body", b"")))
            return message

        async def noted(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            if scope["path"].startswith("/v1/"):
                self._admit(scope)
            await self._app(scope, counted, noted)
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await answer(scope, receive, noted)
        except Exception as error:  # Left to the server, its message would be logged, text and all.
            log.error("A request failed: %s", cause(error))
            if not status:
                await JSONResponse({"detail": "The server failed."}, 500)(scope, receive, noted)
        route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - started
        self._seconds.labels(route, status).observe(seconds)
        log.info("%s %d %.0f ms", route, status, 1000 * seconds)

    def _admit(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        if (caller := self._credentials.caller(headers.get("authorization", ""))) is None:
            needed = "Send the operator's key, or a token that has not expired, as a Bearer."
            raise HTTPException(401, needed, {"www-authenticate": "Bearer"})
        self._spend(caller)
        self._check_size(int(headers.get("content-length", 0)))
        scope.setdefault("state", {})["caller"] = caller

    def _spend(self, caller: Caller) -> None:
        most = self._settings.requests_a_minute * (1 if caller.customer else OPERATORS_SHARE)
        left, then = self._allowances.pop(caller, (most, 0))
        left = min(most, left + ((now := time.monotonic()) - then) * most / 60)
        self._allowances[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._allowances) > _REMEMBERED_CALLERS:
            self._allowances.popitem(last=False)
        if left < 1:
            wait = {"retry-after": str(math.ceil((1 - left) * 60 / most))}
            raise HTTPException(429, f"The limit is {most} requests a minute.", wait)

    def _check_size(self, size: int) -> None:
        if size > (most := self._settings.largest_request):
            raise HTTPException(413, f"A request may have {most:,} bytes.")
