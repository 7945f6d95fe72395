"""Runs a network that takes padded sentences on flat arrays of words."""

from collections.abc import Callable, Sequence
from itertools import accumulate

import torch
from torch import Tensor

from ..encoder.batching import by_length, length_mask, pad

# Padded words in a batch. Smaller batches have less padding, and more overhead.
TRAINING_WORDS = 2048
PREDICTION_WORDS = 512


def in_batches(
    function: Callable[..., Sequence[Tensor]], lengths: list[int], *words: Tensor
) -> tuple[Tensor, ...]:
    """Apply a function of padded sentences to batches of similar length.

    `function(mask, *padded)` gets each of `words` padded, and returns tensors with a
    row for each word. Those come back in the original order. Rows of unequal width
    are filled up with -inf.
    """
    device = words[0].device
    starts = list(accumulate(lengths, initial=0))
    order: list[int] = []
    results = []
    large = torch.is_grad_enabled() or device.type != "cpu"
    for batch in by_length(lengths, TRAINING_WORDS if large else PREDICTION_WORDS):
        rows = [row for i in batch for row in range(starts[i], starts[i + 1])]
        index = torch.tensor(rows, device=device)
        mask = length_mask(torch.tensor([lengths[i] for i in batch], device=device))
        padded = [_padded_rows(x, index, mask) for x in words]
        results.append(function(mask, *padded))
        order.extend(rows)
    undo = torch.tensor(order, device=device).argsort()
    return tuple(_stack(parts).index_select(0, undo) for parts in zip(*results))


def _padded_rows(x: Tensor, index: Tensor, mask: Tensor) -> Tensor:
    """`pad(x[index], mask)`, with fewer passes over the rows and their gradient."""
    rows = x.index_select(0, pad(index, mask).flatten())
    if len(index) < len(rows):
        rows.index_fill_(0, (~mask).flatten().nonzero()[:, 0], 0)
    return rows.unflatten(0, mask.shape)


def _stack(parts: Sequence[Tensor]) -> Tensor:
    if parts[0].ndim == 2:
        width = max(part.shape[1] for part in parts)
        fill = torch.nn.functional.pad
        parts = [fill(p, (0, width - p.shape[1]), value=-torch.inf) for p in parts]
    return torch.cat(list(parts))
