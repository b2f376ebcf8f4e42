"""Builds LangChain objects from "provider:name". A provider is imported only when it is chosen."""

import sys
from typing import TYPE_CHECKING, Any

from najimi.errors import ModelError
from najimi.models.failures import loading
from najimi.settings import Settings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel

OLLAMA_CONTEXT = 32_768
"""Room for the largest prompt. At its default, Ollama cuts a long one without a word."""


def build_chat(name: str, settings: Settings) -> "BaseChatModel":
    provider, model = _split(name)
    with loading(name):
        if provider == "local":
            from najimi.models.local.chat import LocalChatModel

            return LocalChatModel(model=model, cache_dir=settings.cache_dir)
        if provider == "gemini":
            from najimi.models import gemini

            return gemini.chat_model(model, settings)
        from langchain.chat_models import init_chat_model

        context: dict[str, Any] = {"num_ctx": OLLAMA_CONTEXT} if provider == "ollama" else {}
        built: BaseChatModel = init_chat_model(
            model, model_provider=provider, **_options(provider, settings), **context
        )
        return built


def build_embeddings(name: str, settings: Settings) -> "Embeddings":
    provider, model = _split(name)
    with loading(name):
        if provider == "local":
            from najimi.models.local.embedder import LocalEmbeddings

            return LocalEmbeddings(model, settings.cache_dir)
        if provider == "gemini":
            from najimi.models import gemini

            return gemini.embeddings(model, settings)
        from langchain.embeddings import init_embeddings

        return init_embeddings(model, provider=provider, **_options(provider, settings))


def is_instance(model: object, module: str, class_name: str) -> bool:
    """`isinstance` without the import: a class that was never imported has no instances."""
    return isinstance(model, getattr(sys.modules.get(module), class_name, ()))


def describe(model: object) -> str:
    """A name for a user's own object: its class, and its model's name if it has one."""
    for attribute in ("model", "model_name", "model_id"):
        if isinstance(value := getattr(model, attribute, None), str) and value:
            return f"{type(model).__name__}:{value}"
    return type(model).__name__


def _split(name: str) -> tuple[str, str]:
    provider, _, model = name.partition(":")
    if not provider or not model:
        raise ModelError(
            f"{name!r} is not a model's name. Write provider:name, such as ollama:llama3.2, "
            "or just gemini or local."
        )
    return provider, model


def _options(provider: str, settings: Settings) -> dict[str, Any]:
    # Ollama's client has no timeout of its own, so a call left behind would never end.
    return {"client_kwargs": {"timeout": settings.model_timeout}} if provider == "ollama" else {}
