"""Matrix products in 8-bit integers, which a processor does several times faster than floats."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from najimi.models.local.checkpoint import Floats
from najimi.models.local.onnx_graph import CONTRIB, Graph

_LARGEST_LEVEL = 63  # With 127, sums overflow on processors without VNNI.
_STEP, _ZERO = np.array(1 / 127, np.float32), np.array(128, np.uint8)
_MIXED_AT_ONCE = 64


def products(graph: Graph, value: str, weights: Iterable[Floats]) -> list[str]:
    """`value @ weight.T` for each."""
    unit, peak = _scaled(graph, value)
    each = (graph.op("DynamicQuantizeMatMul", unit, *_levels(it), domain=CONTRIB) for it in weights)
    return [graph.op("Mul", it, peak) for it in each]


def mixed_products(graph: Graph, value: str, *weights: Floats) -> list[str]:
    """The same for a chat model, in which a few features are so large that the rest round to zero.

    Both sides are first turned by one rotation, as in QuaRot (Ashkboos et al.). That spreads each
    feature over its neighbours, and leaves the product as it was.
    """
    width = weights[0].shape[1]
    rotation = _hadamard(math.gcd(width, _MIXED_AT_ONCE))
    runs = graph.op("Reshape", value, np.array([-1, len(rotation)], np.int64))
    mixed = graph.op(
        "Reshape", graph.op("MatMul", runs, rotation), np.array([1, -1, width], np.int64)
    )
    unit, peak = _scaled(graph, mixed)
    # With a fixed step, a token's result does not depend on which others share its pass.
    rounded = graph.op("QuantizeLinear", unit, _STEP, _ZERO)
    results = []
    for it in weights:
        levels, scales = _levels((it.reshape(-1, len(rotation)) @ rotation).reshape(it.shape))
        inputs = (rounded, levels, _STEP, scales, _ZERO)
        product = graph.op("MatMulIntegerToFloat", *inputs, domain=CONTRIB)
        results.append(graph.op("Mul", product, peak))
    return results


def _scaled(graph: Graph, value: str) -> tuple[str, str]:
    """Each token is divided by its own peak, as a few have far larger values than the rest."""
    peak = graph.op("ReduceMax", graph.op("Abs", value), np.array([-1], np.int64))
    peak = graph.op("Add", peak, np.array(1e-9, np.float32))
    return graph.op("Div", value, peak), peak


def _levels(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    scales = np.abs(weight).max(axis=1) / _LARGEST_LEVEL + np.float32(1e-12)
    return np.rint(weight / scales[:, None]).astype(np.int8).T, scales


def _hadamard(size: int) -> Floats:
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / np.float32(size**0.5)
