"""Convert a Llama, Granite or SmolLM3 chat model to two ONNX graphs, run one after the other."""

import json
from pathlib import Path

import numpy as np
from tqdm import tqdm

from najimi.models.local.checkpoint import Checkpoint, Floats
from najimi.models.local.onnx_graph import CONTRIB, Graph, Shape, write_graph
from najimi.models.local.prompt import chat_format
from najimi.models.local.quantize import mixed_products

CONTEXT = 4096
UPPER = "upper"
"""The folder of the layers above the reading, which a head does not need."""
# Just past the middle, a sentence's meaning is clearest. Later layers turn to the next word.
_READING_DEPTH = 0.55


def check(checkpoint: Checkpoint) -> None:
    checkpoint.require("model_type", "llama", "granite", "smollm3")
    checkpoint.require("hidden_act", "silu", None)
    for setting in ("use_sliding_window", "attention_bias", "mlp_bias", "quantization_config"):
        checkpoint.require(setting, None, False)
    is_scaled = checkpoint.config.get("rope_scaling")
    checkpoint.require("rope_type", "default", "llama3", *([] if is_scaled else [None]))
    chat_format(checkpoint.read_json("tokenizer.json"))


def convert(checkpoint: Checkpoint, folder: Path) -> None:
    with write_graph(folder) as graph:
        decoder = _Decoder(checkpoint, graph)
        decoder.build_lower()
    (folder / UPPER).mkdir()
    with write_graph(folder / UPPER) as graph:
        _Decoder(checkpoint, graph).build_upper()
    tokens = checkpoint["model.embed_tokens.weight"]
    tokens *= checkpoint.config.get("embedding_multiplier", 1)
    np.save(folder / "tokens.npy", tokens.astype(np.float16))
    settings = {
        "format": chat_format(checkpoint.read_json("tokenizer.json")),
        "state_shape": [decoder.layers, 2, *decoder.state_shape],
        "reading_layer": decoder.reading_layer,
    }
    (folder / "chat.json").write_text(json.dumps(settings))


class _Decoder:
    """Reads new tokens' vectors, extends the keys and values, and scores the `wanted` positions."""

    def __init__(self, checkpoint: Checkpoint, graph: Graph) -> None:
        self.checkpoint = checkpoint
        self.config = config = checkpoint.config
        self.graph = graph
        self.layers: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.shared_heads: int = config.get("num_key_value_heads") or self.heads
        self.head_size: int = config.get("head_dim") or config["hidden_size"] // self.heads
        self.context: int = min(CONTEXT, config["max_position_embeddings"])
        self.state_shape = [1, self.shared_heads, self.context, self.head_size]
        self.reading_layer = int(self.layers * _READING_DEPTH)
        self.shape: Shape = [1, "tokens", config["hidden_size"]]
        self.vectors = graph.input("vectors", np.float32, self.shape)
        self.placement = [
            graph.input("last_position", np.int32, [1]),
            graph.input("length", np.int32, []),
            *map(graph.constant, self.rotary_tables()),
        ]

    def build_lower(self) -> None:
        hidden = self.attention(self.vectors, 0)
        hidden = self.layers_after(hidden, range(self.reading_layer))
        self.graph.op("Identity", hidden, outputs=[self.graph.output("result", self.shape)])

    def build_upper(self) -> None:
        graph, last = self.graph, self.layers - 1
        hidden = self.layers_after(self.vectors, range(self.reading_layer, last))
        # Past the last attention, no position depends on another.
        hidden = graph.op("Gather", hidden, graph.input("wanted", np.int64, ["scored"]), axis=1)
        tied = "lm_head.weight" not in self.checkpoint
        head = self.weight("model.embed_tokens" if tied else "lm_head")
        head /= self.config.get("logits_scaling", 1)
        (logits,) = self.normal_products(self.feed_forward(hidden, last), "model.norm", head)
        graph.op("Identity", logits, outputs=[graph.output("result", [1, "scored", len(head)])])

    def layers_after(self, hidden: str, layers: range) -> str:
        """From just after one layer's attention to just after a later one's."""
        for layer in tqdm(layers, desc="Converting the model", unit="layer"):
            hidden = self.attention(self.feed_forward(hidden, layer), layer + 1)
        return hidden

    def attention(self, hidden: str, layer: int) -> str:
        graph, name = self.graph, f"model.layers.{layer}"
        packed = np.concatenate([self.weight(f"{name}.self_attn.{part}_proj") for part in "qkv"])
        # Despite its name, this list has a 1 for each of SmolLM3's layers that does rotate.
        rotates = (self.config.get("no_rope_layers") or [1] * self.layers)[layer]
        attended = graph.op(
            "GroupQueryAttention",
            *self.normal_products(hidden, f"{name}.input_layernorm", packed),
            "",  # Keys and values come packed with the queries.
            "",
            *(graph.input(f"past.{layer}.{i}", np.float32, self.state_shape) for i in range(2)),
            *(self.placement if rotates else self.placement[:2]),
            outputs=[
                f"attended.{layer}",
                *(graph.output(f"present.{layer}.{i}", self.state_shape) for i in range(2)),
            ],
            domain=CONTRIB,
            num_heads=self.heads,
            kv_num_heads=self.shared_heads,
            scale=float(self.config.get("attention_multiplier", self.head_size**-0.5)),
            do_rotary=int(rotates),
        )
        return self.added_to(hidden, attended, f"{name}.self_attn.o_proj")

    def feed_forward(self, hidden: str, layer: int) -> str:
        graph, name = self.graph, f"model.layers.{layer}"
        weights = (self.weight(f"{name}.mlp.{part}_proj") for part in ("gate", "up"))
        gate, up = self.normal_products(hidden, f"{name}.post_attention_layernorm", *weights)
        silu = graph.op("QuickGelu", gate, domain=CONTRIB, alpha=1.0)
        return self.added_to(hidden, graph.op("Mul", silu, up), f"{name}.mlp.down_proj")

    def added_to(self, hidden: str, value: str, name: str) -> str:
        weight = self.weight(name) * self.config.get("residual_multiplier", 1)
        return self.graph.op("Add", hidden, *mixed_products(self.graph, value, weight))

    def normal_products(self, value: str, norm: str, *weights: Floats) -> list[str]:
        gains, epsilon = self.weight(norm), self.config["rms_norm_eps"]
        normal = self.graph.op("SimplifiedLayerNormalization", value, gains, epsilon=epsilon)
        return mixed_products(self.graph, normal, *weights)

    def rotary_tables(self) -> tuple[Floats, Floats]:
        exponents = np.arange(0, self.head_size, 2) / self.head_size
        rates = self.config.get("rope_theta", 1e4) ** -exponents
        if self.config.get("rope_type") == "llama3":
            # Slow rotations are slowed further, fast ones kept, and those between are blended.
            low, high = self.config["low_freq_factor"], self.config["high_freq_factor"]
            turns = rates * self.config["original_max_position_embeddings"] / (2 * np.pi)
            kept = np.clip((turns - low) / (high - low), 0, 1)
            rates = rates * (kept + (1 - kept) / self.config["factor"])
        angles = np.outer(np.arange(self.context), rates)
        return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

    def weight(self, name: str) -> Floats:
        return self.checkpoint[f"{name}.weight"]
