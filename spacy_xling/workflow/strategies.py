"""The selection strategies. Zhang and Zhang's equations 8 to 10 are logarithms here."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Probs = NDArray[np.floating]


def _log_product(factors: Probs) -> float | None:
    """None, for a sentence that is never selected, if a factor is not positive."""
    return (
        float(np.log(factors, dtype=np.float64).sum()) if (factors > 0).all() else None
    )


def prob(head_probs: Probs) -> float | None:
    """Equation 8: the product of the chosen heads' probabilities."""
    return _log_product(head_probs)


def delta(head_probs: Probs, rival_probs: Probs) -> float | None:
    """Equation 9: the product of their leads over the next best heads.

    A sentence in which the tree overrode a word's best head is excluded.
    """
    return _log_product(head_probs - rival_probs)


def pos(as_target: Probs, as_source: Probs) -> float | None:
    """Equation 10, from (words, tags) probabilities under the two language IDs."""
    chosen = np.arange(len(as_target)), as_target.argmax(axis=1)
    return _log_product(1 - np.abs(as_target[chosen] - as_source[chosen]))


def stratified(
    scores: Iterable[float | None], lengths: Iterable[int]
) -> list[float | None]:
    """Each score's percentile among sentences of its length, so none is favoured."""
    ranks: list[float | None] = []
    by_length = defaultdict(list)
    for i, (score, length) in enumerate(zip(scores, lengths, strict=True)):
        ranks.append(None)
        if score is not None:
            by_length[length].append((score, i))
    for group in by_length.values():
        for rank, (_, i) in enumerate(sorted(group)):
            ranks[i] = (rank + 0.5) / len(group)
    return ranks


def best(scores: Iterable[float | None], count: int) -> set[int]:
    """The indices of the highest scores, in memory for `count` of them."""
    ranked = ((-score, i) for i, score in enumerate(scores) if score is not None)
    return {i for _, i in heapq.nsmallest(count, ranked)}
