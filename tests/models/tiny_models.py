"""Tiny random checkpoints, and the plain forward passes that their conversions must match."""

import json
import math

import numpy as np
from tokenizers import Tokenizer

WIDTH, INNER, HEADS, SHARED_HEADS, LAYERS = 64, 96, 4, 2, 2
CONTEXT, POSITIONS = 512, 16
CONTROLS = {
    "llama": ["<|im_start|>", "<|im_end|>"],
    "granite": ["<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>"],
}
WORDS = ["[UNK]", "[CLS]", "[SEP]", "my", "order", "is", "late", "where", "the", "parcel"]
_SIZES = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}


def write_decoder(folder, model_type="llama", tied=False, **settings):
    """Returns the config and the weights."""
    config = {
        **_SIZES,
        "model_type": model_type,
        "num_key_value_heads": SHARED_HEADS,
        "max_position_embeddings": CONTEXT,
        "rms_norm_eps": 1e-5,
        "rope_theta": 500.0,
        **settings,
    }
    controls = CONTROLS.get(model_type, CONTROLS["llama"])
    shared, table = WIDTH // HEADS * SHARED_HEADS, (256 + len(controls), WIDTH)
    layer = {
        "input_layernorm": (WIDTH,),
        "self_attn.q_proj": (WIDTH, WIDTH),
        "self_attn.k_proj": (shared, WIDTH),
        "self_attn.v_proj": (shared, WIDTH),
        "self_attn.o_proj": (WIDTH, WIDTH),
        "post_attention_layernorm": (WIDTH,),
        "mlp.gate_proj": (INNER, WIDTH),
        "mlp.up_proj": (INNER, WIDTH),
        "mlp.down_proj": (WIDTH, INNER),
    }
    layers = range(settings.get("num_hidden_layers", LAYERS))
    shapes = {f"model.layers.{i}.{name}": s for i in layers for name, s in layer.items()}
    shapes |= {"model.embed_tokens": table, "model.norm": (WIDTH,)}
    weights = _random(shapes if tied else shapes | {"lm_head": table})
    if not tied:
        weights["lm_head.weight"][128:] = 0  # Replies are then ASCII, and never end early.

    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    hidden = [byte for byte in range(256) if byte not in visible]
    # One token for each byte, numbered by its value.
    vocabulary = {chr(b): b for b in visible} | {chr(256 + i): b for i, b in enumerate(hidden)}
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    tokenizer = {
        "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
        "added_tokens": _special(controls, first=256),
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
    }
    _write(folder, config, weights, tokenizer)
    return config, weights


def write_encoder(folder, pooling="mean_tokens", **settings):
    """Returns the weights."""
    layer = {
        **{f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")},
        "attention.output.dense": (WIDTH, WIDTH),
        "attention.output.LayerNorm": (WIDTH,),
        "intermediate.dense": (INNER, WIDTH),
        "output.dense": (WIDTH, INNER),
        "output.LayerNorm": (WIDTH,),
    }
    shapes = {f"encoder.layer.{i}.{name}": s for i in range(LAYERS) for name, s in layer.items()}
    shapes["embeddings.LayerNorm"] = (WIDTH,)
    for name, rows in {"word": len(WORDS), "position": POSITIONS, "token_type": 2}.items():
        shapes[f"embeddings.{name}_embeddings"] = (rows, WIDTH)
    weights = _random(shapes, biases=True)
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    tokenizer = {
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
        "added_tokens": _special(WORDS[:3], first=0),
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
    }
    config = {**_SIZES, "model_type": "bert", "max_position_embeddings": POSITIONS, **settings}
    _write(folder, config, weights, tokenizer)
    modules = [{"type": "sentence_transformers.models.Pooling", "path": "1_Pooling"}]
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps({f"pooling_mode_{pooling}": True}))
    return weights


def decoder_logits(config, weights, tokens):
    size = WIDTH // HEADS
    rates = config["rope_theta"] ** -(np.arange(0, size, 2) / size)
    if scaling := config.get("rope_scaling"):
        rates = [_llama_3_rate(rate, **scaling) for rate in rates]
    angles = np.outer(range(len(tokens)), rates)
    future = np.triu(np.full((len(tokens), len(tokens)), -np.inf), 1)
    scale = config.get("attention_multiplier", size**-0.5)
    residual = config.get("residual_multiplier", 1)

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T

    def normalize(x, name):
        spread = np.sqrt((x**2).mean(-1, keepdims=True) + config["rms_norm_eps"])
        return x / spread * weights[f"{name}.weight"]

    def rotate(x):
        (a, b), cos, sin = np.split(x, 2, axis=-1), np.cos(angles), np.sin(angles)
        return np.concatenate([a * cos - b * sin, b * cos + a * sin], axis=-1)

    x = weights["model.embed_tokens.weight"][tokens] * config.get("embedding_multiplier", 1)
    for layer, rotates in enumerate(config.get("no_rope_layers", [1] * LAYERS)):
        name = f"model.layers.{layer}"
        normal = normalize(x, f"{name}.input_layernorm")
        q, k, v = (_heads(linear(normal, f"{name}.self_attn.{part}_proj")) for part in "qkv")
        k, v = (part.repeat(HEADS // SHARED_HEADS, axis=0) for part in (k, v))
        q, k = (rotate(q), rotate(k)) if rotates else (q, k)
        attended = _attend(q * scale, k, v, future)
        x = x + residual * linear(attended, f"{name}.self_attn.o_proj")
        normal = normalize(x, f"{name}.post_attention_layernorm")
        gate, up = (linear(normal, f"{name}.mlp.{part}_proj") for part in ("gate", "up"))
        x = x + residual * linear(gate / (1 + np.exp(-gate)) * up, f"{name}.mlp.down_proj")
    head = "lm_head" if "lm_head.weight" in weights else "model.embed_tokens"
    return linear(normalize(x, "model.norm"), head) / config.get("logits_scaling", 1)


def _llama_3_rate(rate, factor, low_freq_factor, high_freq_factor, **rest):
    context, wavelength = rest["original_max_position_embeddings"], 2 * math.pi / rate
    if wavelength < context / high_freq_factor:
        return rate
    if wavelength > context / low_freq_factor:
        return rate / factor
    smooth = (context / wavelength - low_freq_factor) / (high_freq_factor - low_freq_factor)
    return (1 - smooth) * rate / factor + smooth * rate


def encoder_states(weights, words):
    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalize(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    tokens = [WORDS.index(word) for word in ("[CLS]", *words, "[SEP]")]
    x = weights["embeddings.word_embeddings.weight"][tokens]
    x = x + weights["embeddings.position_embeddings.weight"][: len(tokens)]
    x = normalize(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for name in (f"encoder.layer.{i}" for i in range(LAYERS)):
        parts = ("query", "key", "value")
        q, k, v = (_heads(linear(x, f"{name}.attention.self.{part}")) for part in parts)
        attended = linear(
            _attend(q / math.sqrt(q.shape[-1]), k, v), f"{name}.attention.output.dense"
        )
        x = normalize(x + attended, f"{name}.attention.output")
        inner = linear(x, f"{name}.intermediate.dense")
        gelu = inner * (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
        x = normalize(x + linear(gelu, f"{name}.output.dense"), f"{name}.output")
    return x


def _heads(x):
    return x.reshape(len(x), -1, WIDTH // HEADS).swapaxes(0, 1)


def _attend(queries, keys, values, mask=0):
    odds = np.exp(queries @ keys.swapaxes(1, 2) + mask)
    return (odds / odds.sum(-1, keepdims=True) @ values).swapaxes(0, 1).reshape(-1, WIDTH)


def _random(shapes, biases=False):
    random, weights = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        # Sized so that activations stay near one, and every weight shows in the output.
        mean, spread = (1, 0.2) if len(shape) == 1 else (0, shape[1] ** -0.5)
        weights[f"{name}.weight"] = random.normal(mean, spread, shape).astype("<f4")
        if biases and not name.endswith("_embeddings"):
            weights[f"{name}.bias"] = random.normal(0, 0.2, shape[0]).astype("<f4")
    return weights


def _special(names, first):
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return [{"id": i, "content": n, "special": True, **flags} for i, n in enumerate(names, first)]


def _write(folder, config, weights, tokenizer):
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))
    Tokenizer.from_str(json.dumps({"version": "1.0", **tokenizer})).save(
        str(folder / "tokenizer.json")
    )
    entries, data = {}, b""
    for name, weight in weights.items():
        place = [len(data), len(data) + weight.nbytes]
        entries[name] = {"dtype": "F32", "shape": weight.shape, "data_offsets": place}
        data += weight.tobytes()
    header = json.dumps(entries).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
