"""Dropout from random bytes. torch's own draws take a tenth of a training step."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """The rate is rounded to 256ths. One mask is shared along the axis `shared`."""

    def __init__(self, rate: float, shared: int | None = None) -> None:
        super().__init__()
        self.threshold = min(round(256 * rate), 255)
        self.shared = shared

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.threshold):
            return x
        shape = list(x.shape)
        if self.shared is not None:
            shape[self.shared] = 1
        count = torch.Size(shape).numel()
        bits = torch.empty(count // 8 + 1, dtype=torch.int64, device=x.device)
        draws = bits.random_(-(2**63), None).view(torch.uint8)[:count].view(shape)
        # This is `draws >= threshold`, which torch takes six times as long over.
        below = self.threshold - 1
        keep = draws.clamp_(below, self.threshold).sub_(below).to(x.dtype)
        return x * keep.mul_(256 / (256 - self.threshold))
