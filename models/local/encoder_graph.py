"""Convert a BERT or XLM-R sentence-transformers model to ONNX."""

import json
from pathlib import Path

import numpy as np

from najimi.errors import ModelError
from najimi.models.local.checkpoint import Checkpoint, Floats
from najimi.models.local.onnx_graph import CONTRIB, Graph, write_graph
from najimi.models.local.quantize import products

_POOLING_FLAGS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}


def check(checkpoint: Checkpoint) -> None:
    checkpoint.require("model_type", "bert", "roberta", "xlm-roberta")
    checkpoint.require("hidden_act", "gelu", None)
    checkpoint.require("position_embedding_type", "absolute", None)
    _pooling(checkpoint)


def convert(checkpoint: Checkpoint, folder: Path) -> None:
    config = checkpoint.config
    # RoBERTa numbers its positions from just past the padding id.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    with write_graph(folder) as graph:
        encoder = Encoder(checkpoint, graph)
        hidden = encoder.build(first_position, only_first=_pooling(checkpoint) == "cls")
        shape = ["texts", "read", config["hidden_size"]]
        graph.op("Identity", hidden, outputs=[graph.output("hidden", shape)])
    encoder.save_tokens(folder)

    stated = checkpoint.read_json("sentence_bert_config.json")
    positions = config["max_position_embeddings"] - first_position
    settings = {
        "pooling": _pooling(checkpoint),
        "max_tokens": min(stated.get("max_seq_length") or positions, positions),
        "lower_case": stated.get("do_lower_case", False),
    }
    (folder / "embedding.json").write_text(json.dumps(settings))


def _pooling(checkpoint: Checkpoint) -> str:
    modes = ["mean"]
    for module in checkpoint.read_json("modules.json"):
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            stated = checkpoint.read_json(f"{module['path']}/config.json")
            flags = [key for key, on in stated.items() if key.startswith("pooling_mode_") and on]
            modes = [flag.removeprefix("pooling_mode_") for flag in flags]
            modes = modes or [stated.get("pooling_mode", "mean")]
        elif kind not in ("Transformer", "Normalize"):
            raise ModelError(f"its {kind} module is not supported")
    mode = "+".join(_POOLING_FLAGS.get(mode, mode) for mode in modes)
    if mode not in _POOLING_FLAGS.values():
        raise ModelError(f"its pooling ({mode}) is not supported")
    return mode


class Encoder:
    def __init__(self, checkpoint: Checkpoint, graph: Graph) -> None:
        self.checkpoint = checkpoint
        self.config = checkpoint.config
        self.graph = graph
        self.vectors = graph.input(
            "vectors", np.float32, ["texts", "tokens", self.config["hidden_size"]]
        )
        self.lengths = graph.input("lengths", np.int32, ["texts"])
        self.width = graph.op("Shape", self.vectors, start=1, end=2)

    def build(self, first_position: int, only_first: bool) -> str:
        positions = self.weight("embeddings.position_embeddings.weight")[first_position:]
        positions = positions + self.weight("embeddings.token_type_embeddings.weight")[0]
        used_positions = self.graph.op("Slice", positions, np.array([0], np.int64), self.width)
        hidden = self.add_and_normalize(self.vectors, used_positions, "embeddings")
        layers = self.config["num_hidden_layers"]
        for layer in range(layers):
            name = f"encoder.layer.{layer}"
            hidden = self.layer(hidden, name, only_first and layer == layers - 1)
        return hidden

    def layer(self, hidden: str, name: str, only_first: bool) -> str:
        key, value = self.linears(
            hidden, f"{name}.attention.self.key", f"{name}.attention.self.value"
        )
        if only_first:
            # The first token is the whole result, and nothing after this needs the others.
            hidden = self.graph.op("Gather", hidden, np.array([0], np.int64), axis=1)
        (query,) = self.linears(hidden, f"{name}.attention.self.query")
        attended = self.graph.op(
            "MultiHeadAttention",
            *(query, key, value, "", self.lengths),
            domain=CONTRIB,
            num_heads=self.config["num_attention_heads"],
        )
        return self.after_attention(attended, hidden, name)

    def after_attention(self, attended: str, hidden: str, name: str) -> str:
        (attended,) = self.linears(attended, f"{name}.attention.output.dense")
        hidden = self.add_and_normalize(attended, hidden, f"{name}.attention.output")
        (expanded,) = self.linears(hidden, f"{name}.intermediate.dense")
        (contracted,) = self.linears(self.graph.op("Gelu", expanded), f"{name}.output.dense")
        return self.add_and_normalize(contracted, hidden, f"{name}.output")

    def linears(self, value: str, *names: str) -> list[str]:
        each = products(self.graph, value, (self.weight(f"{name}.weight") for name in names))
        biases = (self.weight(f"{name}.bias") for name in names)
        return [self.graph.op("Add", *pair) for pair in zip(each, biases, strict=True)]

    def add_and_normalize(self, value: str, other: str, name: str) -> str:
        return self.normalize(self.graph.op("Add", value, other), name)

    def normalize(self, value: str | Floats, name: str) -> str:
        return self.graph.op(
            "LayerNormalization",
            value,
            self.weight(f"{name}.LayerNorm.weight"),
            self.weight(f"{name}.LayerNorm.bias"),
            epsilon=self.config.get("layer_norm_eps", 1e-12),
        )

    def save_tokens(self, folder: Path) -> None:
        tokens = self.weight("embeddings.word_embeddings.weight")
        np.save(folder / "tokens.npy", tokens.astype(np.float16))

    def weight(self, name: str) -> Floats:
        # A model saved with a task head nests the encoder under its family's name.
        nested = (f"{family}.{name}" for family in ("bert", "roberta", "deberta"))
        return self.checkpoint[next((key for key in nested if key in self.checkpoint), name)]
