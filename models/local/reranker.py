"""A cross-encoder, which reads a query and a text together and scores how well one answers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Truncation

from najimi.models.local import reranker_graph
from najimi.models.local.checkpoint import Floats
from najimi.models.local.converted import ConvertedModel, well_formed
from najimi.models.local.embedder import similar_lengths
from najimi.models.local.install import install


class Reranker:
    def __init__(self, name: str, cache_dir: Path) -> None:
        folder = install(name, cache_dir, reranker_graph.check, reranker_graph.convert)
        self._model = ConvertedModel(folder, "reranker")
        self._second_text = np.array(self._model.settings["second_text"], np.float32)

    def scores(self, query: str, texts: Sequence[str]) -> Floats:
        """Logits, which mean something only beside each other."""
        model = self._model
        cut = Truncation(max_length=model.settings["max_tokens"])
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
            vectors[sides == 1] += self._second_text
            (scores[batch],) = model.session.run(None, {"vectors": vectors, "lengths": lengths})
        return scores
