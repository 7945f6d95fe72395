"""The confidence-aware loss: Zhang and Zhang's equations 11 and 12."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.util import get_array_module


def word_weights(
    confidence: NDArray[np.floating], lengths: Sequence[int]
) -> NDArray[np.float32]:
    """Each word's `c / n` of equation 12, for the mean over a batch's sentences."""
    return (confidence / np.repeat(lengths, lengths) / len(lengths)).astype(np.float32)


def weighted_loss(log_probs: Any, gold: Any, weights: Any) -> tuple[float, Any]:
    """`-Σ weight · log p(gold)`, and its gradient with respect to `log_probs`.

    A word whose weight is zero is left out, whatever its gold is.
    """
    xp: Any = get_array_module(log_probs)
    gold, weights = xp.asarray(gold), xp.asarray(weights)
    words = xp.flatnonzero(weights)
    gradient = xp.zeros_like(log_probs)
    gradient[words, gold[words]] = -weights[words]
    return float(-(weights[words] * log_probs[words, gold[words]]).sum()), gradient


def ambiguous_loss(log_probs: Any, allowed: Any, weights: Any) -> tuple[float, Any]:
    """The same, where each word's gold is any of the classes that its row allows."""
    xp: Any = get_array_module(log_probs)
    allowed, weights = xp.asarray(allowed), xp.asarray(weights)
    words = xp.flatnonzero(weights * allowed.any(axis=1))
    right = xp.where(allowed[words], log_probs[words], -xp.inf)
    peak = right.max(axis=1, keepdims=True)
    total = peak + xp.log(xp.exp(right - peak).sum(axis=1, keepdims=True))
    gradient = xp.zeros_like(log_probs)
    gradient[words] = -weights[words, None] * xp.exp(right - total)
    return float(-(weights[words] * total[:, 0]).sum()), gradient
