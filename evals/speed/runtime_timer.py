"""Time one runtime: a job as JSON in, its figures as the last line out.

This runs under the peers' interpreter too, so only the function that times Najimi imports it.
"""

import json
import random
import sys
import time
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

Write = Callable[[list[int], int], list[int]]
"""So many likeliest tokens after a prompt, past any end mark, reusing whatever prefix is cached."""
_CONTEXT = 4096


def _greedy(scores: Callable[[list[int]], Any]) -> Write:
    def write(prompt: list[int], count: int) -> list[int]:
        tokens = list(prompt)
        for _ in range(count):
            tokens.append(int(np.argmax(scores(tokens))))
        return tokens[len(prompt) :]

    return write


def _najimi(path: str, threads: int) -> Write:
    engine = import_module("najimi.models.local.engine").Engine(Path(path))

    def write(prompt: list[int], count: int) -> list[int]:
        with engine.predictor(0, urgent=True) as predict:
            return _greedy(predict)(prompt, count)

    return write


def _onnx(path: str, threads: int) -> Write:
    genai = import_module("onnxruntime_genai")
    config = genai.Config(path)
    options = {"session_options": {"intra_op_num_threads": threads}}
    config.overlay(json.dumps({"model": {"decoder": options}, "search": {"max_length": _CONTEXT}}))
    model = genai.Model(config)
    generator = genai.Generator(model, genai.GeneratorParams(model))
    held: list[int] = []

    def scores(tokens: list[int]) -> Any:
        most = min(len(held), len(tokens) - 1)
        if (kept := next((i for i in range(most) if held[i] != tokens[i]), most)) < len(held):
            generator.rewind_to(kept)
        generator.append_tokens(tokens[kept:])
        held[:] = tokens
        return generator.get_logits()

    return _greedy(scores)


def _openvino(path: str, threads: int) -> Write:
    genai, tensor = import_module("openvino_genai"), import_module("openvino").Tensor
    # By default, it keeps the prefixes of earlier prompts.
    pipeline = genai.LLMPipeline(path, "CPU", INFERENCE_NUM_THREADS=threads)
    return lambda prompt, count: pipeline.generate(
        tensor(np.array([prompt], np.int64)), max_new_tokens=count, ignore_eos=True
    ).tokens[0]


def _llama(path: str, threads: int) -> Write:
    model = import_module("llama_cpp").Llama(
        path, n_ctx=_CONTEXT, n_threads=threads, n_threads_batch=threads, verbose=False
    )
    return lambda prompt, count: list(islice(model.generate(prompt, temp=0), count))


_RUNTIMES = {
    "najimi": _najimi,
    "onnxruntime-genai": _onnx,
    "openvino-genai": _openvino,
    "llama-cpp-python": _llama,
}


def _measure(
    name: str, path: str, threads: int, sizes: list[int], opening: list[int]
) -> list[object]:
    write = _RUNTIMES[name](path, threads)
    prompt, prefix, piece, output = sizes
    chance = random.Random(0)

    def fresh(count: int) -> list[int]:
        """Random, so that no cache has seen them, and clear of the control tokens."""
        return chance.sample(range(1_000, 30_000), count)

    def seconds(cached: list[int], new: int, count: int) -> float:
        times = []
        for _ in range(3):
            tokens, start = cached + fresh(new), time.perf_counter()
            write(tokens, count)
            times.append(time.perf_counter() - start)
        return median(times)

    cached = fresh(prefix)
    write(cached + fresh(piece), 4)  # Warms up, and fills the cache.
    judging = seconds(cached, piece, 1)
    # Not every runtime can pause after a prompt, so the prompt's time is taken off instead.
    writing = seconds(cached, piece, 1 + output) - judging
    reading = seconds([], prompt, 1)
    rates = (prompt / reading, piece / judging, output / writing)
    return [version(name), *(round(rate, 1) for rate in rates), write(opening, 8)]


if __name__ == "__main__":
    print(f"\n{json.dumps(_measure(**json.load(sys.stdin)))}")
