"""The distribution over phrase-structure trees: inside-outside and CKY. Both are O(n³).

A tree is a set of spans of which no two cross, and it scores the sum of theirs. So a
phrase may have any number of parts. Each tree has just one derivation from these items:

    parts(i, j)    two or more parts, of which the first is whole(i, k), then any(k, j)
    whole(i, j)    one word, or a phrase over parts(i, j)
    any(i, j)      parts(i, j) or whole(i, j)

A sentence's `scores[i, j]`, of shape (n + 1, n + 1), scores the words `i:j` as a
phrase.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Span = tuple[int, int]
T = TypeVar("T")

PAYS_OFF = 0.45  # a likelier span raises the expected F1, if that is about 0.9
_BATCHED = 4  # so many lengths share a padded batch


def span_marginals(sentences: Sequence[Any]) -> list[tuple[float, Floats]]:
    """For each sentence: the log partition function, and each span's probability."""
    return _in_batches(_marginals, sentences)


def best_spans(sentences: Sequence[Any]) -> list[list[Span]]:
    """For each sentence: the best tree's spans, top down and from the left."""
    return _in_batches(_best, sentences)


def likeliest_spans(marginals: Sequence[Floats]) -> list[list[Span]]:
    """The trees with the highest expected F1, or nearly."""
    return best_spans([own - PAYS_OFF for own in marginals])


def log_sum_exp(x: Floats) -> Floats:
    """Over the last axis."""
    peak = x.max(-1)
    return peak + np.log(np.exp(x - peak[..., None]).sum(-1))


def _in_batches(
    function: Callable[[Floats, list[int]], Iterable[T]], sentences: Sequence[Any]
) -> list[T]:
    batches, found = defaultdict(list), dict[int, T]()
    for number, scores in enumerate(sentences):
        batches[len(scores) // _BATCHED].append(number)
    for numbers in batches.values():
        sizes = [len(sentences[number]) for number in numbers]
        padded = np.zeros((len(sizes), max(sizes), max(sizes)))
        for row, number, size in zip(padded, numbers, sizes):
            row[:size, :size] = sentences[number]
        found.update(zip(numbers, function(padded, [size - 1 for size in sizes])))
    return [found[number] for number in range(len(sentences))]


def _marginals(scores: Floats, lengths: list[int]) -> Iterator[tuple[float, Floats]]:
    whole, either, parts = _inside(scores, log_sum_exp, np.logaddexp)
    roots = np.arange(len(scores)), np.array(lengths), np.array(lengths)
    # How often each item is used.
    of_whole, of_either, marginals = np.zeros((3, *scores.shape))
    of_either[roots] = 1.0
    for width in range(scores.shape[1] - 1, 0, -1):
        spans = _of_width(scores, width)
        as_whole, as_either = of_whole[:, :-width, width], of_either[:, width:, width]
        is_phrase = np.exp(-np.logaddexp(0, -scores[spans]))
        used = as_whole + as_either
        if width == 1:
            marginals[spans] = used * is_phrase
            break
        marginals[spans] = as_whole + as_either * is_phrase
        shares = _splits(whole, either, width) - parts[:, :-width, width, None]
        shares = np.exp(shares, out=shares) * used[..., None]
        of_whole[:, :-width, 1:width] += shares
        of_either[:, width:, width - 1 : 0 : -1] += shares
    for total, own, n in zip(either[roots].tolist(), marginals, lengths):
        yield total, own[: n + 1, : n + 1].clip(0, 1)


def _best(scores: Floats, lengths: list[int]) -> Iterator[list[Span]]:
    whole, either, _ = _inside(scores, lambda x: x.max(-1), np.maximum)
    for own, first, rest, length in zip(scores, whole, either, lengths):
        found, stack = [], [(0, length, False)]
        while stack:
            i, j, is_whole = stack.pop()
            if own[i, j] > 0 or (is_whole and j - i > 1):
                found.append((i, j))
            if (width := j - i) > 1:
                splits = first[i, 1:width] + rest[j, width - 1 : 0 : -1]
                k = i + 1 + int(splits.argmax())
                stack += [(k, j, False), (i, k, True)]
        yield found


def _inside(
    scores: Floats, total: Callable[[Floats], Floats], plus: np.ufunc
) -> tuple[Floats, Floats, Floats]:
    """`whole` and `parts` are by start and width, and `either` by stop and width."""
    whole, either, parts = np.zeros((3, *scores.shape))
    for width in range(1, scores.shape[1]):
        own = scores[_of_width(scores, width)]
        below = total(_splits(whole, either, width)) if width > 1 else 0.0
        parts[:, :-width, width] = below
        either[:, width:, width] = below + plus(0, own)
        whole[:, :-width, width] = below + own if width > 1 else plus(0, own)
    return whole, either, parts


def _splits(whole: Floats, either: Floats, width: int) -> Floats:
    """(sentences, starts, the first part's widths)."""
    return whole[:, :-width, 1:width] + either[:, width:, width - 1 : 0 : -1]


def _of_width(scores: Floats, width: int) -> tuple[Any, ...]:
    starts = np.arange(scores.shape[1] - width)
    return slice(None), starts, starts + width
