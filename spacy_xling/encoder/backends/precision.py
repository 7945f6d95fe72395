"""Which number formats this machine computes in natively. Emulating one is slow."""

from functools import cache

import torch

from .integer import PEAKS, Int8Dense
from .operators import HAS_ONEDNN, onednn_has_bfloat16


def _has_any(*instructions: str) -> bool:
    return any(map(torch.cpu.get_capabilities().get, instructions))


@cache
def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return _has_any("avx512_bf16", "amx_bf16", "bf16") and onednn_has_bfloat16()


@cache
def has_integers(device: torch.device, precision: str) -> bool:
    """Whether oneDNN computes `int8` or `int7` fast, with no sum that saturates."""
    if device.type != "cpu" or not (_has_any("avx2") and HAS_ONEDNN):
        return False

    dense = Int8Dense(torch.ones(64, 64), torch.zeros(64), 0, PEAKS[precision])
    product = dense(torch.full((1, 64), 255, dtype=torch.uint8))
    return abs(float(product[0, 0]) - 255 * 64) < 1
