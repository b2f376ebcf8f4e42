"""Sentence embeddings from a BERT or XLM-R model, in this process."""

import threading
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from langchain_core.embeddings import Embeddings
from tokenizers import Truncation

from najimi.models.local import encoder_graph
from najimi.models.local.checkpoint import Floats
from najimi.models.local.converted import ConvertedModel, well_formed
from najimi.models.local.install import install

_BATCH_TOKENS = 1024


class LocalEmbeddings(Embeddings):
    """Unit vectors from a sentence-transformers repository or folder, loaded on first use."""

    def __init__(self, name: str, cache_dir: Path) -> None:
        self.name = name
        self.cache_dir = cache_dir
        self._model: ConvertedModel | None = None
        self._loading = threading.Lock()

    def load(self) -> None:
        """Download, convert and open the model now."""
        self._loaded()

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        if not texts:
            return []
        model = self._loaded()
        tokens = [_tokenize(model, text) for text in texts]
        vectors: dict[int, Floats] = {}
        for batch in similar_lengths([len(row) for row in tokens]):
            vectors.update(zip(batch, _embed(model, [tokens[i] for i in batch]), strict=True))
        return [vectors[index].tolist() for index in range(len(texts))]

    def _loaded(self) -> ConvertedModel:
        with self._loading:
            if self._model is None:
                folder = install(
                    self.name, self.cache_dir, encoder_graph.check, encoder_graph.convert
                )
                self._model = ConvertedModel(folder, "embedding")
            return self._model


def _tokenize(model: ConvertedModel, text: str) -> list[int]:
    text = well_formed(text).strip()
    if model.settings["lower_case"]:
        text = text.lower()
    truncation = Truncation(max_length=model.settings["max_tokens"])
    return list(model.tokenizer.encode(text, truncation=truncation).ids)


def similar_lengths(lengths: list[int]) -> Iterator[list[int]]:
    """Indices of texts of similar length, so that little work goes into padding."""
    longest_first = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(lengths):
        size = max(1, _BATCH_TOKENS // lengths[longest_first[start]])
        yield longest_first[start : start + size]
        start += size


def _embed(model: ConvertedModel, rows: list[list[int]]) -> Iterator[Floats]:
    lengths = np.array([len(row) for row in rows], np.int32)
    padded = np.array([row + [0] * (lengths.max() - len(row)) for row in rows])
    (hidden,) = model.session.run(
        None, {"vectors": model.token_vectors(padded), "lengths": lengths}
    )
    for states, length in zip(hidden, lengths, strict=True):
        vector = _pool(states[:length], model.settings["pooling"])
        yield vector / np.linalg.norm(vector)


def _pool(states: Floats, pooling: str) -> Floats:
    if pooling == "cls":
        return np.asarray(states[0])
    return np.asarray(states.mean(axis=0) if pooling == "mean" else states.max(axis=0))
