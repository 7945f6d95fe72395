"""Groups sentences by length, and pads them."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indices, shortest first, into batches of at most `budget` padded items."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def length_mask(lengths: Tensor) -> Tensor:
    """(sentences, longest): true where there is a word."""
    positions = torch.arange(int(lengths.max()), device=lengths.device)
    return positions < lengths[:, None]


def pad(words: Tensor, mask: Tensor) -> Tensor:
    """(words, ...) to (sentences, longest, ...). `padded[mask]` undoes it."""
    padded = words.new_zeros(*mask.shape, *words.shape[1:])
    padded[mask] = words
    return padded
