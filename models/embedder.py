"""Unit vectors from any embedding model, checked before anything is stored."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from najimi.concurrency import in_thread, run_blocking, run_in_daemon
from najimi.errors import InputError, ModelError
from najimi.models import deadline, openai, providers
from najimi.models.choice import embedder_name
from najimi.models.failures import calling
from najimi.models.free_tier import FreeTier
from najimi.settings import Settings
from najimi.tracing import Tracing

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_google_genai import GoogleGenerativeAIEmbeddings

    from najimi.models.local.embedder import LocalEmbeddings

BATCH_SIZE = 100

T = TypeVar("T")
Vectors = NDArray[np.float32]


class Embedder:
    """An embedding model that is built on first need. It keeps none of the texts it is given."""

    def __init__(self, embeddings: "Embeddings | str | None", settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._embeddings: Embeddings | None = None
        self._dimensions = 0
        self._tracing = Tracing(settings.traces)
        if embeddings is None or isinstance(embeddings, str):
            self.name = embedder_name(settings, embeddings)
        elif providers.is_instance(embeddings, "najimi.models.local.embedder", "LocalEmbeddings"):
            self._embeddings = embeddings
            self.name = f"local:{cast('LocalEmbeddings', embeddings).name}"
        elif hasattr(embeddings, "embed_documents") and hasattr(embeddings, "embed_query"):
            self._embeddings, self.name = _for_search(embeddings), providers.describe(embeddings)
        else:
            raise InputError('The embeddings must be a LangChain object or a "provider:name".')
        self.free_tier = FreeTier(self.name, settings)
        self._is_local = self.name.startswith("local:")
        self.timeout = None if self._is_local else settings.model_timeout
        """With None, a call is made once, on the caller's own thread."""

    async def wait_for(self, work: Callable[[], T]) -> T:
        """Run work that embeds. A local model needs the processor, and a hosted one only time."""
        return await (in_thread(work) if self._is_local else run_in_daemon(work))

    def documents(self, texts: Sequence[str]) -> Vectors:
        """One row for each text. The timeout applies to each batch."""
        return self._in_batches(lambda it: self._built().embed_documents(it), texts, patient=True)

    def queries(self, texts: Sequence[str], *, patient: bool = True) -> Vectors:
        """Several at once. Unless `patient`, a rate limit is not waited out.

        LangChain has no call for that, so only Gemini's are embedded apart from documents.
        """
        inner = self._built()
        embed = getattr(inner, "embed_queries", inner.embed_documents)
        return self._in_batches(embed, texts, patient)

    def _in_batches(
        self, embed: Callable[[list[str]], object], texts: Sequence[str], patient: bool
    ) -> Vectors:
        batches = []
        for start in range(0, len(texts), BATCH_SIZE):
            batch = list(texts[start : start + BATCH_SIZE])
            rows = self._call(partial(embed, batch), patient)
            batches.append(self._unit_rows(rows, len(batch)))
        return np.concatenate(batches) if batches else np.empty((0, self._dimensions), np.float32)

    def query(self, text: str) -> Vectors:
        row = self._call(partial(self._built().embed_query, text), patient=True)
        return cast(Vectors, self._unit_rows([row], 1)[0])

    def _call(self, embed: Callable[[], object], patient: bool) -> object:
        with self._tracing.span("model.embed", self.name):
            guarded = self.free_tier.guarding()(embed)
            if self.timeout is None:
                with calling(self.name):
                    return guarded()
            work = partial(asyncio.to_thread, guarded)
            return run_blocking(deadline.call(self.name, self.timeout, work, retries=patient))

    def _built(self) -> "Embeddings":
        with self._lock:
            if self._embeddings is None:
                self._embeddings = providers.build_embeddings(self.name, self._settings)
            return self._embeddings

    def _unit_rows(self, rows: object, count: int) -> Vectors:
        try:
            vectors = np.asarray(rows, dtype=np.float64)
        except (TypeError, ValueError):
            raise ModelError(f"{self.name} did not return vectors of one size.") from None
        if vectors.ndim != 2 or not vectors.size:
            raise ModelError(f"{self.name} did not return vectors.")
        if len(vectors) != count:
            raise ModelError(f"{self.name} returned {len(vectors)} vectors for {count} texts.")
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not np.isfinite(lengths).all():
            raise ModelError(f"{self.name} returned values that are not finite.")
        self._dimensions = self._dimensions or vectors.shape[1]
        if vectors.shape[1] != self._dimensions:
            raise ModelError(
                f"{self.name} returned {vectors.shape[1]} dimensions after {self._dimensions}."
            )
        return (vectors / np.where(lengths == 0, 1, lengths)).astype(np.float32)


def _for_search(embeddings: "Embeddings") -> "Embeddings":
    if providers.is_instance(embeddings, "langchain_openai", "OpenAIEmbeddings"):
        return cast("Embeddings", cast(Any, embeddings).model_copy(update=openai.EMBED_AS_TEXT))
    if not providers.is_instance(
        embeddings, "langchain_google_genai", "GoogleGenerativeAIEmbeddings"
    ):
        return embeddings
    from najimi.models.gemini import SearchEmbeddings

    return SearchEmbeddings(cast("GoogleGenerativeAIEmbeddings", embeddings))
