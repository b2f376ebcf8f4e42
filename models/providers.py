"""Builds LangChain objects from "provider:name". A provider is imported only when it is chosen."""

import sys
from typing import TYPE_CHECKING

from najimi.errors import ModelError
from najimi.models import profiles
from najimi.models.failures import loading
from najimi.settings import Settings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel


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

        profile = profiles.BY_PROVIDER.get(provider, profiles.ANY)
        timeout = profile.timeout_arguments(settings.model_timeout)
        built: BaseChatModel = init_chat_model(
            model, model_provider=provider, **profile.chat_arguments, **timeout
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

        profile = profiles.BY_PROVIDER.get(provider, profiles.ANY)
        timeout = profile.timeout_arguments(settings.model_timeout)
        return init_embeddings(model, provider=provider, **profile.embedder_arguments, **timeout)


def profile_of(model: object) -> profiles.Profile:
    inner = profiles.unbound(model)
    known = (profile for where, profile in profiles.BY_CLASS.items() if is_instance(inner, *where))
    return next(known, profiles.ANY)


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
