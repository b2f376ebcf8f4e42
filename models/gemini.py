"""Gemini's clients, and the arguments that make them safe to use. Slow to import."""

import warnings
from typing import Any

from google import genai
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_google_genai import ChatGoogleGenerativeAI, GoogleGenerativeAIEmbeddings
from pydantic import SecretStr

from najimi.errors import ModelError
from najimi.settings import Settings

DIMENSIONS = 768
API_VERSION = "v1beta"
"""Google's client would default to v1, which serves no preview model."""

# Older embedders read the request's taskType. Newer ones ignore it and want these prefixes.
_TASK_TYPE_MODELS = ("embedding-001", "embedding-004", "embedding-005")
_QUERY_PREFIX = "task: search result | query: "
_DOCUMENT_PREFIX = "title: none | text: "

# When a call fails, LangChain calls its response's `json()` without awaiting it. That does no harm.
warnings.filterwarnings("ignore", "coroutine 'ClientResponse.json' was never", RuntimeWarning)


def chat_model(name: str, settings: Settings) -> ChatGoogleGenerativeAI:
    return ChatGoogleGenerativeAI(
        model=name,
        api_key=_key(settings),
        base_url=settings.gemini_base_url,
        api_version=API_VERSION,
        vertexai=False,
    )


def call_options(model: BaseChatModel, settings: Settings) -> dict[str, Any]:
    """Arguments for every chat call. The constructor's `store` is not sent, so it goes here."""
    # The client's own retries ignore retryDelay. Its max_retries counts the first attempt.
    options: dict[str, Any] = {"max_retries": 1, "timeout": _http_timeout(settings)}
    # Vertex AI has no such parameter, and the client refuses it there.
    return options if _on_vertex(model) else options | {"store": False}


class _WithCallIds(ChatGoogleGenerativeAI):
    """Gemini 3 matches a tool's result to its call by id, and the client sends neither."""

    def _prepare_request(self, messages: list[BaseMessage], **options: Any) -> dict[str, Any]:
        request = super()._prepare_request(messages, **options)
        parts = [part for content in request["contents"] for part in content.parts or ()]
        ids = [call["id"] for it in messages for call in getattr(it, "tool_calls", ())]
        for kind in ("function_call", "function_response"):
            found = [it for part in parts if (it := getattr(part, kind))]
            for each, key in zip(found, ids, strict=False):
                each.id = each.id or key
        return request


def with_call_ids(model: BaseChatModel) -> BaseChatModel:
    """Vertex AI refuses the ids, and a subclass of the user's is left as it is."""
    if type(model) is not ChatGoogleGenerativeAI or _on_vertex(model):
        return model
    copy = model.model_copy()
    copy.__class__ = _WithCallIds
    return copy


def _on_vertex(model: BaseChatModel) -> bool:
    return bool(getattr(getattr(model, "client", None), "vertexai", False))


def embeddings(name: str, settings: Settings) -> Embeddings:
    key = _key(settings)
    inner = GoogleGenerativeAIEmbeddings(model=name, api_key=key, vertexai=False)
    # The class ignores every timeout but that of a client handed to it.
    inner.client = genai.Client(
        api_key=key.get_secret_value(),
        vertexai=False,
        http_options=genai.types.HttpOptions(
            base_url=settings.gemini_base_url,
            api_version=API_VERSION,
            timeout=int(_http_timeout(settings) * 1000),
        ),
    )
    return SearchEmbeddings(inner)


class SearchEmbeddings(Embeddings):
    """Gemini's embeddings, told which texts are queries and which are documents."""

    def __init__(self, inner: GoogleGenerativeAIEmbeddings) -> None:
        self._inner = inner
        self._dimensions = inner.output_dimensionality or DIMENSIONS
        self._prefixed = not inner.model.endswith(_TASK_TYPE_MODELS)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        if self._prefixed:
            texts = [_DOCUMENT_PREFIX + text for text in texts]
        return self._inner.embed_documents(texts, output_dimensionality=self._dimensions)

    def embed_queries(self, texts: list[str]) -> list[list[float]]:
        texts = [_QUERY_PREFIX * self._prefixed + text for text in texts]
        return self._inner.embed_documents(
            texts, task_type="RETRIEVAL_QUERY", output_dimensionality=self._dimensions
        )

    def embed_query(self, text: str) -> list[float]:
        if self._prefixed:
            text = _QUERY_PREFIX + text
        return self._inner.embed_query(text, output_dimensionality=self._dimensions)


def _key(settings: Settings) -> SecretStr:
    if not settings.gemini_api_key:
        raise ModelError("Gemini needs an API key: set GOOGLE_API_KEY or GEMINI_API_KEY.")
    return settings.gemini_api_key


def _http_timeout(settings: Settings) -> float:
    """Frees the socket of a call that its deadline left behind.

    The client also sends this to the server as a deadline, so it is never made very short.
    """
    return min(max(settings.model_timeout, 10), 3600)
