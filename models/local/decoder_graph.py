"""Convert a Llama, Granite or SmolLM3 chat model to a quantised ONNX graph."""

import json
from pathlib import Path

import numpy as np
from tqdm import tqdm

from najimi.models.local.checkpoint import Checkpoint, Floats
from najimi.models.local.onnx_graph import CONTRIB, Graph, write_graph
from najimi.models.local.prompt import chat_format
from najimi.models.local.quantize import BLOCK, quantize_blocks

CONTEXT = 4096
# Narrower models lose too much at 4 bits, and are fast enough at 8.
_FOUR_BITS_FROM_WIDTH = 1024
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
        decoder.build()
    tokens = checkpoint["model.embed_tokens.weight"]
    tokens *= checkpoint.config.get("embedding_multiplier", 1)
    np.save(folder / "tokens.npy", tokens.astype(np.float16))
    settings = {
        "format": chat_format(checkpoint.read_json("tokenizer.json")),
        "state_shape": [decoder.layers, 2, *decoder.state_shape],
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
        self.bits = 4 if config["hidden_size"] >= _FOUR_BITS_FROM_WIDTH else 8

    def build(self) -> None:
        graph = self.graph
        hidden = graph.input("vectors", np.float32, [1, "tokens", self.config["hidden_size"]])
        wanted = graph.input("wanted", np.int64, ["positions"])
        # For a reading alone, the layers above it get a single token, and their work is void.
        onward = graph.input("onward", np.int64, ["onward_tokens"])
        scored = graph.input("scored", np.int64, ["scored_positions"])
        placement = [
            graph.input("last_position", np.int32, [1]),
            graph.input("length", np.int32, []),
            *map(graph.constant, self.rotary_tables()),
        ]
        for layer in tqdm(range(self.layers), desc="Converting the model", unit="layer"):
            hidden = graph.op("Add", hidden, self.attention(hidden, layer, placement))
            if layer == int(self.layers * _READING_DEPTH):
                reading = graph.output("reading", [1, "positions", self.config["hidden_size"]])
                graph.op("Gather", hidden, wanted, axis=1, outputs=[reading])
                hidden = graph.op("Gather", hidden, onward, axis=1)
            if layer == self.layers - 1:
                # Past the last attention, no position depends on another.
                hidden = graph.op("Gather", hidden, scored, axis=1)
            hidden = graph.op("Add", hidden, self.feed_forward(hidden, layer))

        tied = "lm_head.weight" not in self.checkpoint
        head = self.checkpoint["model.embed_tokens.weight" if tied else "lm_head.weight"]
        head /= self.config.get("logits_scaling", 1)
        logits = self.linear(self.normalize(hidden, "model.norm"), head, bits=8)
        shape: list[int | str] = [1, "scored_positions", len(head)]
        graph.op("Identity", logits, outputs=[graph.output("logits", shape)])

    def attention(self, hidden: str, layer: int, placement: list[str]) -> str:
        graph, name = self.graph, f"model.layers.{layer}"
        packed = np.concatenate([self.weight(f"{name}.self_attn.{part}_proj") for part in "qkv"])
        # Despite its name, this list has a 1 for each of SmolLM3's layers that does rotate.
        rotates = (self.config.get("no_rope_layers") or [1] * self.layers)[layer]
        attended = graph.op(
            "GroupQueryAttention",
            self.linear(self.normalize(hidden, f"{name}.input_layernorm"), packed, self.bits),
            "",  # Keys and values come packed with the queries.
            "",
            *(graph.input(f"past.{layer}.{i}", np.float32, self.state_shape) for i in range(2)),
            *(placement if rotates else placement[:2]),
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
        return self.residual(attended, f"{name}.self_attn.o_proj")

    def feed_forward(self, hidden: str, layer: int) -> str:
        graph, name = self.graph, f"model.layers.{layer}"
        normal = self.normalize(hidden, f"{name}.post_attention_layernorm")
        gate = self.linear(normal, self.weight(f"{name}.mlp.gate_proj"), self.bits)
        up = self.linear(normal, self.weight(f"{name}.mlp.up_proj"), self.bits)
        silu = graph.op("QuickGelu", gate, domain=CONTRIB, alpha=1.0)
        return self.residual(graph.op("Mul", silu, up), f"{name}.mlp.down_proj")

    def residual(self, value: str, name: str) -> str:
        weight = self.weight(name) * self.config.get("residual_multiplier", 1)
        return self.linear(value, weight, self.bits)

    def linear(self, value: str, weight: Floats, bits: int) -> str:
        return self.graph.op(
            "MatMulNBits",
            value,
            *quantize_blocks(weight, bits),
            domain=CONTRIB,
            N=weight.shape[0],
            K=weight.shape[1],
            bits=bits,
            block_size=BLOCK,
            accuracy_level=4,  # Multiply in 8-bit integers.
        )

    def normalize(self, value: str, name: str) -> str:
        epsilon = self.config["rms_norm_eps"]
        return self.graph.op(
            "SimplifiedLayerNormalization", value, self.weight(name), epsilon=epsilon
        )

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
