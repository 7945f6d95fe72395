"""Makes what runs a stored encoder, which itself is never run.

A runner takes the pieces of sentences end to end, and the sentences' lengths. It gives
the (pieces, width) states of each layer, from 0.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from .integer import PEAKS, Int8Layer, value_ranges
from .packed import FloatLayer, Layer, PackedBert, is_bert
from .stock import StockRunner

Runner = Callable[[Tensor, list[int]], Iterable[Tensor]]


def make_runner(stored: Any, precision: str, ranges: Tensor | None) -> Runner:
    dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32
    if not is_bert(stored.config):
        return StockRunner(stored, dtype)

    def layer(number: int) -> Layer:
        exact = FloatLayer(stored, number, dtype)
        if precision not in PEAKS or ranges is None:
            return exact
        return Int8Layer(exact, ranges[number].float(), PEAKS[precision])

    return PackedBert(stored, list(map(layer, range(stored.config.num_hidden_layers))))


def calibrate(stored: Any, ids: Tensor, lengths: list[int]) -> Tensor:
    """What `Int8Layer` needs to know of each layer, from a run on these sentences."""
    (x,) = PackedBert(stored, [])(ids, lengths)
    x = x[: len(ids)]
    ranges = []
    for number in range(stored.config.num_hidden_layers):
        *inputs, x = FloatLayer(stored, number, torch.float32).trace(x, lengths)
        ranges.append(value_ranges(inputs))
    return torch.stack(ranges).half()
