"""POST /chatwoot. Its credential is Chatwoot's signature, so it is outside /v1."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from najimi.errors import StoreError
from najimi.server.chatwoot import events
from najimi.server.chatwoot.bot import Bot


def routes(bot: Bot, secret: str) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post("/chatwoot", status_code=204)
    async def receive(request: Request) -> None:
        body = await request.body()
        proof = (request.headers.get(f"x-chatwoot-{it}", "") for it in ("timestamp", "signature"))
        if not events.is_signed(secret, body, *proof):
            raise HTTPException(401, "The signature is wrong, or more than five minutes old.")
        try:
            event = events.read(body)
        except (ValueError, RecursionError):
            raise HTTPException(400, "That is not an event as Chatwoot sends them.") from None
        try:
            if event:
                await run_in_threadpool(bot.receive, event)
        except StoreError as error:  # Chatwoot tries again after a 500, but not after a 503.
            raise HTTPException(500, str(error)) from None

    return router
