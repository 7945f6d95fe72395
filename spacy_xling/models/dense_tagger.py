"""A tagger for vectors that already know their sentence."""

from typing import Any

import torch
from torch import Tensor, nn

from ..ud import UPOS
from .linear import Linear


class DenseScorer(nn.Module):
    """One layer, which is the same for every language ID."""

    def __init__(self, n_in: int, n_languages: int) -> None:
        super().__init__()
        self.output = Linear(n_in, len(UPOS))

    def forward(self, x: Tensor, *sentences: Any) -> tuple[Tensor]:
        return (self.output(x).float().log_softmax(-1),)

    @torch.no_grad()
    def soften(self, temperature: float) -> None:
        for weight in self.parameters():
            weight.div_(temperature)
