"""Round weights to a few bits, in the layout that ONNX Runtime's MatMulNBits reads."""

import numpy as np
from numpy.typing import NDArray

from najimi.models.local.checkpoint import Floats

BLOCK = 32
# Few enough blocks that the passes below stay in the processor's cache.
_BLOCKS_AT_ONCE = 2048


def quantize_blocks(weight: Floats, bits: int) -> tuple[NDArray[np.uint8], Floats]:
    """Packed levels and a scale for each run of BLOCK weights in a row."""
    blocks = weight.reshape(-1, BLOCK)
    levels = np.empty(blocks.shape, np.uint8)
    scales = np.empty(len(blocks), np.float32)
    for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
        part = slice(start, start + _BLOCKS_AT_ONCE)
        rounded, scales[part] = _fit(np.ascontiguousarray(blocks[part].T), 2 ** (bits - 1))
        levels[part] = rounded.T
    if bits == 4:
        levels = levels[:, 0::2] | (levels[:, 1::2] << np.uint8(4))
    return levels.reshape(len(weight), -1, BLOCK * bits // 8), scales


def _fit(columns: Floats, middle: int) -> tuple[Floats, Floats]:
    """For each column, the rounding with the least squared error among a few step sizes."""
    low, high = columns.min(axis=0), columns.max(axis=0)
    # There is one more level below zero than above, so the largest weight is sent there.
    peak = np.where(-low > high, low, high)
    unit = columns / np.where(peak == 0, 1, -peak)

    def rounded(reach: float | Floats) -> Floats:
        return np.asarray(np.rint(unit * reach).clip(-middle, middle - 1))

    def fit(levels: Floats) -> tuple[Floats, Floats]:
        overlap = np.einsum("ij,ij->j", levels, columns)
        scale = overlap / np.maximum(np.einsum("ij,ij->j", levels, levels), 1)
        return scale, scale * overlap

    reaches = middle + np.array([-0.6, 0, 0.6], np.float32)
    explained = [fit(rounded(reach))[1] for reach in reaches]
    levels = rounded(reaches[np.argmax(explained, axis=0)])
    return levels + middle, fit(levels)[0]
