"""Convert a BERT or DeBERTa-v3 cross-encoder to ONNX."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from najimi.models.local.checkpoint import Checkpoint
from najimi.models.local.encoder_graph import Encoder
from najimi.models.local.onnx_graph import CONTRIB, Graph, write_graph

MOST_TOKENS = 256
_BERT, _DEBERTA = ["BertForSequenceClassification"], ["DebertaV2ForSequenceClassification"]


def check(checkpoint: Checkpoint) -> None:
    checkpoint.require("architectures", _BERT, _DEBERTA)
    checkpoint.require("hidden_act", "gelu", None)
    checkpoint.require("position_embedding_type", "absolute", None)
    if checkpoint.config["architectures"] == _DEBERTA:
        checkpoint.require("pos_att_type", ["p2c", "c2p"], "p2c|c2p")
        checkpoint.require("share_att_key", True)
        checkpoint.require("norm_rel_ebd", "layer_norm")
        checkpoint.require("position_biased_input", False)
        checkpoint.require("max_relative_positions", -1, None)
        checkpoint.require("conv_kernel_size", 0, None)
        checkpoint.require("type_vocab_size", 0)
        checkpoint.require("pooler_hidden_act", "gelu")


def convert(checkpoint: Checkpoint, folder: Path) -> None:
    config = checkpoint.config
    with write_graph(folder) as graph:
        if config["architectures"] == _BERT:
            encoder = Encoder(checkpoint, graph)
            _score(encoder, encoder.build(first_position=0, only_first=True), "Tanh")
            sides = encoder.weight("embeddings.token_type_embeddings.weight")
        else:
            encoder = deberta = _Deberta(checkpoint, graph)
            _score(encoder, deberta.encode(), "Gelu")
            sides = np.zeros((2, config["hidden_size"]), np.float32)
    encoder.save_tokens(folder)
    settings = {
        "max_tokens": min(MOST_TOKENS, config["max_position_embeddings"]),
        "second_text": (sides[1] - sides[0]).tolist(),
    }
    (folder / "reranker.json").write_text(json.dumps(settings))


def _score(encoder: Encoder, hidden: str, activation: str) -> None:
    graph, weight = encoder.graph, encoder.weight
    first = graph.op("Gather", hidden, np.array(0, np.int64), axis=1)
    dense = weight("pooler.dense.weight"), weight("pooler.dense.bias")
    pooled = graph.op(activation, graph.op("Gemm", first, *dense, transB=1))
    scores = graph.output("scores", ["texts"])
    graph.op("MatMul", pooled, weight("classifier.weight")[-1], outputs=[scores])


class _Deberta(Encoder):
    """It has no positions. Attention also scores each query and key against their distance."""

    def __init__(self, checkpoint: Checkpoint, graph: Graph) -> None:
        super().__init__(checkpoint, graph)
        self._heads = self.config["num_attention_heads"]
        self._scale = (3 * self.config["hidden_size"] / self._heads) ** -0.5

    def encode(self) -> str:
        op = self.graph.op
        table = self.normalize(self.weight("encoder.rel_embeddings.weight"), "encoder")
        distances = np.arange(1 - MOST_TOKENS, MOST_TOKENS + 1)
        needed = (
            op("Sub", _ints(MOST_TOKENS), self.width),
            op("Add", _ints(MOST_TOKENS), self.width),
        )
        for_queries, for_keys = (
            op("Gather", table, op("Slice", self._buckets(it), *needed))
            for it in (-distances, distances)
        )
        hidden = self.normalize(self.vectors, "embeddings")
        for layer in range(self.config["num_hidden_layers"]):
            hidden = self._layer(hidden, f"encoder.layer.{layer}", for_queries, for_keys)
        return hidden

    def _layer(self, hidden: str, name: str, for_queries: str, for_keys: str) -> str:
        op = self.graph.op
        names = [f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        query, key, value = self.linears(hidden, *names)
        by_query = self._against(query, *self.linears(for_queries, names[1]))
        by_key = self._against(key, *self.linears(for_keys, names[0]))
        bias = op("Add", by_query, op("Transpose", by_key, perm=[0, 1, 3, 2]))
        attended = op(
            "MultiHeadAttention",
            *(query, key, value, "", self.lengths, bias),
            domain=CONTRIB,
            num_heads=self._heads,
            scale=self._scale,
        )
        return self.after_attention(attended, hidden, name)

    def _against(self, tokens: str, distances: str) -> str:
        """For each head, a square of token i against the vector for the distance j - i."""
        op, width = self.graph.op, self.width
        distances = op("Mul", distances, np.array(self._scale, np.float32))
        distances = op("Reshape", distances, _ints(0, self._heads, -1))
        tokens = op("Reshape", tokens, _ints(0, 0, self._heads, -1))
        every = op(
            "MatMul",
            op("Transpose", tokens, perm=[0, 2, 1, 3]),
            op("Transpose", distances, perm=[1, 2, 0]),
        )
        # Read again in rows that are one shorter, each row moves one place further to the right.
        flat = op("Reshape", every, _ints(0, 0, -1))
        flat = op("Slice", flat, op("Sub", width, _ints(1)), _ints(-1), _ints(2))
        rows = op("Reshape", flat, op("Concat", _ints(0, 0), width, _ints(-1), axis=0))
        return op("Slice", rows, _ints(0), width, _ints(3))

    def _buckets(self, distances: NDArray[np.int64]) -> NDArray[np.int64]:
        """Near distances each have a row of the table, and far ones share on a log scale."""
        buckets = self.config["position_buckets"]
        near, size = buckets // 2, np.abs(distances)
        span = np.log((self.config["max_position_embeddings"] - 1) / near)
        far = near + np.ceil(np.log(np.maximum(size, near) / near) / span * (near - 1))
        signed = np.sign(distances) * np.where(size <= near, size, far)
        return np.asarray(np.clip(signed + buckets, 0, 2 * buckets - 1), np.int64)


def _ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)
