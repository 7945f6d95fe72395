"""The confidence-aware losses: Zhang and Zhang's equations 11 and 12, and the CRF's."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.util import get_array_module

from ..structures.chart import Span, span_marginals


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


def chart_loss(
    charts: Sequence[Any], trees: Iterable[Iterable[Span]], weights: Iterable[float]
) -> tuple[float, Any]:
    """`-Σ weight · log p(tree)`, and its gradient for all the charts' scores, flat."""
    loss, gradients = 0.0, []
    for scores, (log_partition, gradient), tree, weight in zip(
        charts, span_marginals(charts), trees, weights
    ):
        loss += weight * (log_partition - sum(scores[span] for span in tree))
        for span in tree:
            gradient[span] -= 1
        gradients.append(weight * gradient.ravel())
    return float(loss), np.concatenate(gradients, dtype=np.float32)
