"""The checks behind `najimi doctor`."""

import platform
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec

from najimi.errors import ModelError, NajimiError, StoreError
from najimi.models import local
from najimi.models.chat import Chat
from najimi.models.embedder import Embedder
from najimi.models.free_tier import TERMS
from najimi.packs.pack import load_pack
from najimi.settings import Settings
from najimi.stores.forgetting.purge import recovered
from najimi.stores.queues import verdicts
from najimi.stores.store import Store

_LOCAL_PACKAGES = ("onnx", "onnxruntime", "tokenizers", "huggingface_hub")


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str


def examine(settings: Settings, *, call_models: bool) -> Iterator[Finding]:
    """Without `call_models`, nothing is downloaded and no provider is called."""
    chat, embedder = Chat(None, settings), Embedder(None, settings)
    studio = "installed" if find_spec("langgraph_api") else "not installed (extra `studio`)"
    yield Finding("python", True, platform.python_version())
    yield Finding("studio", True, studio)
    yield _try("model", lambda: _describe(chat.name, settings))
    yield _try("embedder", lambda: _describe(embedder.name, settings))
    if call_models:
        yield _try("model call", lambda: "answered: " + "".join(chat.stream(["Say OK."]))[:40])
        yield _try("embedder call", lambda: f"{len(embedder.query('test'))} dimensions")
    if any(model.name.startswith("gemini:") for model in (chat, embedder)):
        yield _try("free tier", lambda: _free_tier(chat, embedder, settings))
    yield _try("pack", lambda: _pack(settings))
    if not (settings.data_dir.exists() or settings.database_url):
        yield Finding("data", True, f"{settings.data_dir} will be made on first use")
        return
    try:
        store = recovered(Store(settings, embedder))
    except NajimiError as error:
        yield Finding("data", False, str(error))
        return
    with closing(store):
        yield _try("data", lambda: _ledger(store))
        yield _try("index", lambda: _index(store, call_models))
        waiting = len(verdicts.waiting(store.ledger))
        yield Finding("judge", True, f"{waiting} messages wait for a verdict")


def _try(check: str, describe: Callable[[], str]) -> Finding:
    try:
        return Finding(check, True, describe())
    except NajimiError as error:
        return Finding(check, False, str(error))


def _describe(name: str, settings: Settings) -> str:
    provider, _, model = name.partition(":")
    if not model:
        raise ModelError(f'{name!r} is not a model. Write it as "provider:name".')
    if provider == "gemini" and settings.gemini_api_key is None:
        raise ModelError(f"{name} needs a key. Set GOOGLE_API_KEY or GEMINI_API_KEY.")
    if provider != "local":
        return f"{name} (--call-models tries it)"
    if not all(map(find_spec, _LOCAL_PACKAGES)):
        raise ModelError("Set GOOGLE_API_KEY, or install Najimi with its `local` extra.")
    ready = local.is_ready(model, settings.cache_dir)
    return f"{name}, {'ready' if ready else 'downloaded on first use'}"


def _free_tier(chat: Chat, embedder: Embedder, settings: Settings) -> str:
    chat.free_tier.check()
    embedder.free_tier.check()
    state = "allowed" if settings.allow_free_tier else "not seen so far"
    return f"{state}. Gemini's free tier {TERMS}."


def _pack(settings: Settings) -> str:
    pack = load_pack(settings.pack)
    return f"{pack.name}: {', '.join(pack.workflows)}"


def _ledger(store: Store) -> str:
    if store.ledger.is_shared:
        return f"PostgreSQL {store.ledger.name}, {len(store.ledger.customers())} customers"
    with store.ledger.connect() as connection:
        if (damage := connection.exec_driver_sql("PRAGMA quick_check").scalar()) != "ok":
            raise StoreError(f"{store.ledger.name} is damaged: {damage}")
    return f"{store.folder}, {len(store.ledger.customers())} customers"


def _index(store: Store, call_models: bool) -> str:
    made_by = store.ledger.get_meta("embedder")
    if made_by is None:
        return "empty"
    if call_models:
        store.index.signature()
    elif made_by["name"] != store.embedder.name:
        raise StoreError(
            f"It was made by {made_by['name']}, not {store.embedder.name}. Run `najimi reindex`."
        )
    match store.index.disagreements():
        case None:
            return "in use by another process, so not checked"
        case 0:
            return "agrees with the ledger"
        case count:
            raise StoreError(f"{count} vectors are missing or left over. Run `najimi reindex`.")
