"""Scores word links against gold ones."""

from collections.abc import Iterable, Sequence, Set
from itertools import starmap

from ..formats.links import Link


def alignment_error_rate(
    predicted: Iterable[Set[Link]],
    sure: Iterable[Set[Link]],
    possible: Iterable[Set[Link]],
) -> float:
    """Och and Ney's 1 − (|A ∩ S| + |A ∩ P|) / (|A| + |S|) on a corpus, in per cent.

    A sure link is possible too, whether or not `possible` repeats it.
    """
    pairs = zip(predicted, sure, possible, strict=True)
    return error_rate(list(map(sum, zip((0, 0), *starmap(link_counts, pairs)))))


def link_counts(found: Set[Link], sure: Set[Link], possible: Set[Link]) -> list[int]:
    """That fraction's numerator and denominator, for one pair."""
    right = len(found & sure) + len(found & (sure | possible))
    return [right, len(found) + len(sure)]


def error_rate(counts: Sequence[int]) -> float:
    right, total = counts
    return 100 * (total - right) / total if total else 0.0
