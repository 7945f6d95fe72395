"""A BERT layer in 8-bit integers, on the oneDNN kernels that come with torch.

Every scale is fixed beforehand, so a sentence's result does not depend on its batch.
A few channels are up to a hundred times larger than the rest, and one scale for all
would round the rest away. So each input channel is shifted and scaled alone, with the
inverse folded into the weights (Xiao et al., 2023), and a large hidden unit is split
into several (after Zhao et al., 2019).
"""

from typing import NamedTuple

import torch
from torch import Tensor

from .operators import Int8Linear
from .packed import Dense, FloatLayer, attend

MARGIN = 1.25  # over the ranges that calibration saw
SMOOTHED = 0.1  # the share of the channels that get a scale of their own
SPARE_UNITS = 1 / 24  # the hidden units that splitting adds, as a share
GELU_MINIMUM = -0.17
# The largest weight. Without VNNI, two products with a byte must fit 16 bits together.
PEAKS = {"int8": 127, "int7": 64}


def value_ranges(inputs: list[Tensor]) -> Tensor:
    """(2, channels): the least and the largest value of each dense layer's inputs."""
    return torch.stack(torch.cat(inputs, dim=1).aminmax(dim=0))


class Grid(NamedTuple):
    """A byte `q` of channel `c` stands for `low[c] + q * step[c]`."""

    low: Tensor
    step: Tensor

    @classmethod
    def covering(cls, ranges: Tensor) -> "Grid":
        spread = MARGIN * (ranges[1] - ranges[0])
        spread = spread.clamp(min=max(float(spread.quantile(1 - SMOOTHED)), 1e-6))
        return cls(ranges.mean(0) - spread / 2, spread / 255)

    def reading(self, dense: Dense) -> Dense:
        """The same layer, for inputs that are bytes."""
        return Dense(dense.weight * self.step, dense.bias + dense.weight @ self.low)

    def writing(self) -> tuple[Tensor, Tensor]:
        """The factor and the offset that give bytes, once the fraction is cut off."""
        return 1 / self.step, 0.5 - self.low / self.step


def split_units(up: Dense, down: Dense, peaks: Tensor) -> tuple[Dense, Dense, float]:
    """Add hidden units, so that none need exceed the ceiling that is returned.

    GELU is the identity for large inputs. So a unit is nearly the sum of copies that
    are cut off at the ceiling, each of which starts where the one before stops.
    """
    spare = max(int(len(peaks) * SPARE_UNITS), 1)
    # Unit u needs a k-th copy if the ceiling is below peaks[u] / k.
    needs = MARGIN * peaks[:, None] / torch.arange(1, spare + 2)
    largest = needs.flatten().topk(spare + 1)
    ceiling = max(float(largest.values[-1]), 3.0)  # GELU bends below that
    units, k = torch.unravel_index(largest.indices[:-1], needs.shape)
    return (
        Dense(
            torch.cat([up.weight, up.weight[units]]),
            torch.cat([up.bias, up.bias[units] - (k + 1) * ceiling]),
        ),
        Dense(torch.cat([down.weight, down.weight[:, units]], dim=1), down.bias),
        ceiling,
    )


def round_rows(weight: Tensor, peak: int = PEAKS["int8"]) -> tuple[Tensor, Tensor]:
    """Signed bytes, and the scale of each row."""
    scale = weight.abs().amax(1).float().clamp(min=1e-12) / peak
    return (weight / scale[:, None]).round_().to(torch.int8), scale


def int8_dense(weight: Tensor, bias: Tensor, zero: int, peak: int) -> Int8Linear:
    """For unsigned bytes, of which `zero` stands for 0."""
    rounded, scale = round_rows(weight, peak)
    # Rounding a weight must not shift the output for an input at `zero`.
    bias = bias + zero * (weight.sum(1) - scale * rounded.sum(1))
    return Int8Linear(rounded, scale, bias)


def _bytes(x: Tensor) -> Tensor:
    """torch takes three times as long to go from floats straight to bytes."""
    return x.clamp_(0, 255).short().byte()


def _on_grid(x: Tensor, factor: Tensor, offset: Tensor) -> Tensor:
    return _bytes(torch.addcmul(offset, x, factor))


class Int8Layer:
    def __init__(self, layer: FloatLayer, ranges: Tensor, peak: int) -> None:
        width = layer.qkv.weight.shape[1]
        *narrow, hidden = ranges.tensor_split([width, 2 * width, 3 * width], dim=1)
        entry, attended, middle = map(Grid.covering, narrow)
        self.heads = layer.heads
        self.first_norm, self.second_norm = layer.first_norm, layer.second_norm
        self.entry, self.middle = entry.writing(), middle.writing()

        # Attention averages the values, so they can be on its output's grid already.
        weight, bias = entry.reading(layer.qkv)
        factor, offset = attended.writing()
        weight[-width:] *= factor[:, None]
        bias[-width:] = bias[-width:] * factor + offset
        self.qkv = int8_dense(weight, bias, 128, peak)
        self.merge = int8_dense(*attended.reading(layer.merge), 128, peak)

        up, down, ceiling = split_units(middle.reading(layer.up), layer.down, hidden[1])
        zero = int(255 * -GELU_MINIMUM / (ceiling - GELU_MINIMUM)) + 1
        step = ceiling / (255 - zero)
        self.hidden = step, zero
        self.up = int8_dense(*up, 128, peak)
        steps = torch.full(down.weight.shape[1:], step)
        self.down = int8_dense(*Grid(-zero * steps, steps).reading(down), zero, peak)

    def __call__(self, x: Tensor, lengths: list[int]) -> Tensor:
        qkv = self.qkv(_on_grid(x, *self.entry))
        attended = attend(qkv, lengths, self.heads, torch.empty_like(x))
        x = self.first_norm(self.merge(_bytes(attended)).add_(x))
        hidden = self.up.gelu(_on_grid(x, *self.middle), *self.hidden)
        return self.second_norm(self.down(hidden).add_(x))
