"""Dense layers of torch and of thinc that predict through the fast `linear`."""

from typing import Any

import torch
from thinc.api import NumpyOps
from torch import Tensor, nn

from ..encoder.backends.operators import linear


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


class LinearOps(NumpyOps):
    """The same for a layer of thinc's."""

    @torch.no_grad()
    def affine(self, X: Any, W: Any, b: Any) -> Any:
        return linear(*map(torch.tensor, (X, W, b))).numpy()
