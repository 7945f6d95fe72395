"""Dense layers of torch and of thinc that predict through the fast `linear`."""

from typing import Any

import torch
from thinc.api import NumpyOps
from torch import Tensor, nn

from ..encoder.backends.operators import linear

ROWS = 64


def dense(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """`linear`, for a layer that is trained.

    Training in bfloat16 on a CPU compiles a kernel for each new shape, which takes half
    as long as running it. So the rows are filled up to a multiple of `ROWS`.
    """
    if not (x.is_cpu and torch.is_autocast_enabled("cpu")):
        return linear(x, weight, bias)
    rows = x.flatten(0, -2).to(torch.get_autocast_dtype("cpu"))
    filled = torch.cat([rows, rows.new_zeros(-len(rows) % ROWS, rows.shape[1])])
    result, _ = linear(filled, weight, bias).split([len(rows), -len(rows) % ROWS])
    return result.unflatten(0, x.shape[:-1])


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return dense(input, self.weight, self.bias)


class LinearOps(NumpyOps):
    """The same for a layer of thinc's."""

    @torch.no_grad()
    def affine(self, X: Any, W: Any, b: Any) -> Any:
        return linear(*map(torch.tensor, (X, W, b))).numpy()
