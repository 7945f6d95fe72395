"""Runs an encoder outside BERT's family through its own code, on padded sentences."""

from typing import Any

import torch
from torch import Tensor, nn

from ..batching import length_mask, pad


class StockRunner:
    """It runs a twin, since a forward pass leaves hooks that cannot be pickled."""

    def __init__(self, stored: Any, dtype: torch.dtype) -> None:
        with torch.device("meta"):
            twin = type(stored)(stored.config)
        twin.set_input_embeddings(stored.get_input_embeddings())
        for old, new in zip(stored.modules(), twin.modules(), strict=True):
            own = dtype if isinstance(old, nn.Linear) else torch.float32
            for name, weight in old.named_parameters(recurse=False):
                setattr(new, name, nn.Parameter(weight.to(own), requires_grad=False))
            for name, buffer in old.named_buffers(recurse=False):
                setattr(new, name, buffer)
        self.twin = twin.eval()
        self.mixed = dtype == torch.bfloat16

    def __call__(self, ids: Tensor, lengths: list[int]) -> list[Tensor]:
        mask = length_mask(torch.tensor(lengths, device=ids.device))
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=self.mixed):
            output = self.twin(
                input_ids=pad(ids, mask),
                attention_mask=mask.long(),
                output_hidden_states=True,
            )
        return [layer[mask].float() for layer in output.hidden_states]
