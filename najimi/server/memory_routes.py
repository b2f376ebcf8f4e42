"""POST /v1/memory/METHOD, for each served method of Memory."""

import inspect
from datetime import timedelta
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Header, HTTPException, Response
from pydantic import BaseModel

from najimi.memory import Memory
from najimi.server.credentials import Calling
from najimi.server.methods import CHANGING, OWN, PURGING, SERVED, Method
from najimi.server.paging import Page, page
from najimi.stores import decay, repeats
from najimi.stores.records import now

Key = Annotated[str | None, Header(max_length=200, description="A retry with it changes nothing.")]
CURVE_DAYS = range(0, 721, 30)


class Customer(BaseModel):
    user: str


def routes(memory: Memory) -> APIRouter:
    router = APIRouter(prefix="/v1/memory", tags=["memory"])
    for name in SERVED:
        _serve(router, memory, Method.of(name))

    @router.post("/fading")
    def fading(body: Customer, caller: Calling) -> dict[str, list[float]]:
        """By id, each fact's and episode's strength every 30 days from now, if it is not used."""
        caller.must_reach(body.user)
        times, scale = (
            [now() + timedelta(days=it) for it in CURVE_DAYS],
            memory._store.settings.fade_days,
        )
        return {
            record.id: [round(decay.strength(record, at, scale), 3) for at in times]
            for record in (*memory.facts(body.user), *memory.episodes(body.user))
        }

    return router


def _serve(router: APIRouter, memory: Memory, method: Method) -> None:
    store, name = memory._store, method.name

    def endpoint(body: Any, caller: Calling, idempotency_key: Key = None) -> Any:
        if name in OWN or name in PURGING:
            caller.must_reach(body.user)
        else:
            caller.must_be_operator()
        if name in PURGING and caller.customer and not store.settings.purge_on_request:
            raise HTTPException(403, "Customers may not purge here.")
        changes = idempotency_key and (name in CHANGING or name in PURGING)
        request = (name, body.user, idempotency_key) if changes else None
        with repeats.once(store.ledger, request) as is_first:
            if not is_first:
                return Response(status_code=204)
            result = method.call(memory, body)
        return page(result, body.offset, body.limit) if method.paged else result

    endpoint.__annotations__["body"] = method.request
    router.post(
        f"/{name}",
        name=name,
        description=inspect.getdoc(getattr(Memory, name)),
        response_model=Page.__class_getitem__(get_args(method.result))
        if method.paged
        else method.result,
        responses={
            204: {"description": "A request with this Idempotency-Key has been carried out."}
        },
    )(endpoint)
