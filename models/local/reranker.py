"""A cross-encoder, which reads a query and a text together and scores how well one answers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Truncation

from najimi.errors import ModelError
from najimi.models.local import encoder_graph
from najimi.models.local.checkpoint import Floats
from najimi.models.local.converted import ConvertedModel, well_formed
from najimi.models.local.embedder import similar_lengths
from najimi.models.local.install import install

MOST_TOKENS = 256


class Reranker:
    def __init__(self, name: str, cache_dir: Path) -> None:
        folder = install(name, cache_dir, encoder_graph.check, encoder_graph.convert)
        if not (folder / "head.npz").exists():
            raise ModelError(f"{name} is not a cross-encoder.")
        self._model = ConvertedModel(folder, "embedding")
        with np.load(folder / "head.npz") as saved:
            self._head = dict(saved)

    def scores(self, query: str, texts: Sequence[str]) -> Floats:
        """Logits, which mean something only beside each other."""
        model, head = self._model, self._head
        cut = Truncation(max_length=min(MOST_TOKENS, model.settings["max_tokens"]))
        pairs = [
            model.tokenizer.encode((well_formed(query), well_formed(text)), truncation=cut)
            for text in texts
        ]
        scores = np.zeros(len(texts), np.float32)
        for batch in similar_lengths([len(pair.ids) for pair in pairs]):
            lengths = np.array([len(pairs[index].ids) for index in batch], np.int32)
            tokens, sides = np.zeros((2, len(batch), lengths.max()), np.int64)
            for row, index in enumerate(batch):
                tokens[row, : lengths[row]] = pairs[index].ids
                sides[row, : lengths[row]] = pairs[index].type_ids
            vectors = model.token_vectors(tokens)
            vectors[sides == 1] += head["second_text"]
            (hidden,) = model.session.run(None, {"vectors": vectors, "lengths": lengths})
            pooled = np.tanh(hidden[:, 0] @ head["pooler"].T + head["pooler_bias"])
            scores[batch] = pooled @ head["score"]
        return scores
