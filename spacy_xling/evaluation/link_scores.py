"""Scores word links against gold ones."""

from collections.abc import Iterable, Set

from ..formats.links import Link


def alignment_error_rate(
    predicted: Iterable[Set[Link]],
    sure: Iterable[Set[Link]],
    possible: Iterable[Set[Link]],
) -> float:
    """Och and Ney's 1 − (|A ∩ S| + |A ∩ P|) / (|A| + |S|) on a corpus, in per cent.

    A sure link is possible too, whether or not `possible` repeats it.
    """
    right = total = 0
    for a, s, p in zip(predicted, sure, possible, strict=True):
        right += len(a & s) + len(a & (s | p))
        total += len(a) + len(s)
    return 100 * (total - right) / total if total else 0.0
