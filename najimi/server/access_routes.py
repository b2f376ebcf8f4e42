"""Who may come in: customers' and visitors' tokens, operators' keys, and the audit log."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel, Field

from najimi import inputs
from najimi.desk import waiting
from najimi.errors import InputError
from najimi.memory import Memory
from najimi.server.credentials import Credentials, main_key_only, operator_only
from najimi.server.paging import Limit, Offset, Page, one_more
from najimi.server.rates import Rates
from najimi.stores.desk import audit, operators
from najimi.stores.desk.audit import AuditEntry
from najimi.stores.desk.operators import Operator
from najimi.stores.records import new_id

VISITORS_A_MINUTE = 10
"""From one address."""
VISITOR_SECONDS = 30 * 86400


class TokenRequest(BaseModel):
    user: str
    seconds: Annotated[int, Field(ge=1, le=30 * 86400)] = 3600
    visitor_token: str | None = Field(
        default=None, description="From the widget. That visitor is merged into this customer."
    )


class Named(BaseModel):
    name: str


class AuditRequest(BaseModel):
    user: str | None = None
    offset: Offset = 0
    limit: Limit = 100


def routes(memory: Memory, credentials: Credentials) -> APIRouter:
    router, store = APIRouter(tags=["access"]), memory.services.store
    main_key, new_visitors = [Depends(main_key_only)], Rates("new visitors")

    @router.post("/v1/tokens", dependencies=main_key)
    def token(body: TokenRequest) -> dict[str, str]:
        """A token that opens one customer's threads and memories, and nothing else."""
        user = inputs.identifier(body.user)
        if body.visitor_token:
            visitor = credentials.bearer_of(body.visitor_token)
            if not (visitor and visitor.customer and visitor.is_visitor):
                raise InputError("visitor_token is not a visitor's token, or has expired.")
            with store.ledger.lock(f"merging {visitor.customer}"):
                if store.ledger.stamp(visitor.customer):
                    memory.merge(visitor.customer, into=user)
        return {"token": credentials.token(user, body.seconds)}

    @router.post("/widget/visitors", include_in_schema=False)
    async def visitor(request: Request) -> dict[str, str]:
        if request.headers.get("origin") not in store.settings.allowed_origins:
            raise HTTPException(403, "This site is not among the allowed_origins.")
        new_visitors.spend(request.client and request.client.host, VISITORS_A_MINUTE)
        user = f"visitor_{new_id()}"
        return {"token": credentials.token(user, VISITOR_SECONDS, visitor=True)}

    @router.get("/v1/operators", dependencies=main_key)
    def every_operator() -> list[Operator]:
        return operators.every(store.ledger)

    @router.post("/v1/operators/add", dependencies=main_key)
    def add_operator(body: Named) -> dict[str, str]:
        """The key is given only this once."""
        return {"key": operators.add(store.ledger, body.name)}

    @router.post("/v1/operators/revoke", dependencies=main_key, status_code=204)
    def revoke_operator(body: Named) -> None:
        waiting.revoke(memory.services, body.name)

    @router.post("/v1/audit/read", dependencies=[Depends(operator_only)])
    def audit_log(body: AuditRequest) -> Page[AuditEntry]:
        """Latest first."""
        user = None if body.user is None else inputs.identifier(body.user)
        found = audit.latest(store.ledger, user, body.offset, body.limit + 1)
        return one_more(found, body.offset, body.limit)

    return router
