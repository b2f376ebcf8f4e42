"""The operator's key, and the expiring tokens that it signs for single customers."""

import hashlib
import hmac
import os
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import jwt
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from najimi.errors import InputError
from najimi.server.remote import KEY_FILE, operator_key
from najimi.settings import Settings

SHORTEST_KEY = 16


@dataclass(frozen=True)
class Caller:
    customer: str | None
    """None for an operator."""

    def must_reach(self, user: str) -> None:
        if self.customer not in (None, user):
            raise HTTPException(403, "This token is for another customer.")

    def must_be_operator(self) -> None:
        if self.customer is not None:
            raise HTTPException(403, "This needs the operator's key.")


class Credentials:
    def __init__(self, settings: Settings) -> None:
        path = settings.data_dir / KEY_FILE
        if settings.operator_key is None:
            with suppress(FileExistsError):
                made = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
                with os.fdopen(made, "w") as file:
                    file.write(secrets.token_urlsafe(32))
        self.key = operator_key(settings)
        if len(self.key) < SHORTEST_KEY:
            raise InputError(f"The operator's key needs at least {SHORTEST_KEY} characters.")
        self._signing = hashlib.sha256(b"tokens\0" + self.key.encode()).digest()

    def token(self, user: str, seconds: int) -> str:
        return jwt.encode({"sub": user, "exp": int(time.time()) + seconds}, self._signing, "HS256")

    def caller(self, authorization: str) -> Caller | None:
        scheme, _, given = authorization.partition(" ")
        if scheme.lower() != "bearer":
            return None
        if hmac.compare_digest(given.encode(), self.key.encode()):
            return Caller(None)
        try:
            claims = jwt.decode(
                given, self._signing, ["HS256"], options={"require": ["sub", "exp"]}
            )
        except jwt.InvalidTokenError:
            return None
        return Caller(claims["sub"])


async def _caller(request: Request, _: Annotated[object, Depends(HTTPBearer())]) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def operator_only(caller: Annotated[Caller, Depends(_caller)]) -> None:
    caller.must_be_operator()


Calling = Annotated[Caller, Depends(_caller)]
