"""Lets the command line work through the server that owns its data folder."""

import inspect
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, cast

import httpx
from filelock import FileLock, Timeout
from pydantic import TypeAdapter
from pydantic_core import to_json

from najimi.errors import InputError, StoreError
from najimi.memory import Memory
from najimi.settings import Settings

ADDRESS_FILE = "server.url"
LOCK_FILE = "server.lock"
KEY_FILE = "operator.key"
_NEEDS_THE_KEY = "A server owns this data folder. Set NAJIMI_OPERATOR_KEY to its key."


def operator_key(settings: Settings) -> str:
    if settings.operator_key:
        return settings.operator_key.get_secret_value()
    try:
        return (settings.data_dir / KEY_FILE).read_text().strip()
    except OSError:
        raise InputError(_NEEDS_THE_KEY) from None


def through_server(memory: Memory, chosen: Collection[str]) -> Memory:
    """`chosen` names the options that were given, which a server could not honour."""
    is_served = _address(memory.services.store.folder) is not None
    return cast(Memory, _Served(memory, chosen)) if is_served else memory


class _Served(AbstractContextManager["_Served"]):
    """Stands for a Memory, and sends to the server those methods that it offers."""

    def __init__(self, memory: Memory, chosen: Collection[str]) -> None:
        self._memory, self._chosen = memory, chosen

    def __exit__(self, *_: object) -> None:
        self._memory.close()

    def __getattr__(self, name: str) -> Any:
        from najimi.server.methods import SERVED

        return partial(self._send, name) if name in SERVED else getattr(self._memory, name)

    def _send(self, name: str, *args: Any, **kwargs: Any) -> Any:
        if (url := _address(self._memory.services.store.folder)) is None:
            return getattr(self._memory, name)(*args, **kwargs)
        if chosen := self._chosen:
            raise InputError(
                f"A server owns this data folder, with its own settings: leave out --{min(chosen)}."
            )
        key = operator_key(self._memory.services.settings)
        headers = {"authorization": f"Bearer {key}", "content-type": "application/json"}
        post = partial(
            httpx.post, f"{url}/v1/memory/{name}", headers=headers, timeout=None, trust_env=False
        )
        return _call(post, name, *args, **kwargs)


def _address(folder: Path) -> str | None:
    if not (folder / ADDRESS_FILE).exists():
        return None
    try:
        with FileLock(folder / LOCK_FILE).acquire(blocking=False):
            return None
    except Timeout:
        return (folder / ADDRESS_FILE).read_text()


def _call(post: Callable[..., httpx.Response], name: str, *args: Any, **kwargs: Any) -> Any:
    from najimi.server.methods import LARGEST_PAGE, Method

    method = Method.of(name)
    bound = inspect.signature(getattr(Memory, name)).bind(None, *args, **kwargs).arguments
    given = {key: value for key, value in bound.items() if key in method.request.model_fields}
    if not method.paged:
        return TypeAdapter(method.result).validate_python(_ask(post, given))
    found: dict[str, Any] = {"items": [], "next_offset": 0}
    while (offset := found["next_offset"]) is not None:
        more = _ask(post, given | {"offset": offset, "limit": LARGEST_PAGE})
        found = more | {"items": found["items"] + more["items"]}
    return TypeAdapter(method.result).validate_python(found["items"])


def _ask(post: Callable[..., httpx.Response], given: dict[str, Any]) -> Any:
    try:
        answer = post(content=to_json(given))
    except httpx.TransportError as error:
        raise StoreError(f"The server that owns this data folder did not answer: {error}") from None
    if answer.status_code == 401:
        raise InputError(_NEEDS_THE_KEY)
    if answer.is_error:
        raise (InputError if answer.status_code in (400, 422) else StoreError)(
            answer.json()["detail"]
        )
    return answer.json()
