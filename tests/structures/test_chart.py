from itertools import combinations

import numpy as np
import pytest

from spacy_xling.structures.chart import best_spans, likeliest_spans, span_marginals

from ..util import low_recursion_limit


def every_tree(n):
    """All sets of spans of which no two cross."""
    trees = [()]
    for i, j in combinations(range(n + 1), 2):
        fits = [t for t in trees if not any(a < i < b < j for a, b in t)]
        trees += [(*tree, (i, j)) for tree in fits]
    return trees


def drawn(lengths, seed, scale=2.0):
    random = np.random.default_rng(seed)
    return [scale * random.normal(size=(n + 1, n + 1)) for n in lengths]


def test_the_enumeration_has_schroeders_numbers():
    """Each word, and the whole of two or more, may be a phrase or not."""
    found = [len(every_tree(n)) // 2 ** (n + 1) for n in range(2, 6)]
    assert found == [1, 3, 11, 45]


@pytest.mark.parametrize("seed", range(3))
def test_a_batch_agrees_with_brute_force(seed):
    batch = drawn([4, 1, 5, 2, 3, 5], seed)
    for scores, (log_partition, marginals), best in zip(
        batch, span_marginals(batch), best_spans(batch)
    ):
        trees = every_tree(len(scores) - 1)
        totals = np.array([sum(scores[span] for span in tree) for tree in trees])
        assert log_partition == pytest.approx(np.logaddexp.reduce(totals))
        expected = np.zeros_like(scores)
        for tree, total in zip(trees, totals):
            for span in tree:
                expected[span] += np.exp(total - log_partition)
        np.testing.assert_allclose(marginals, expected, atol=1e-12)
        assert best == sorted(trees[totals.argmax()], key=lambda s: (s[0], -s[1]))


def test_extreme_scores_stay_finite():
    batch = drawn([30], 0, scale=2000.0)
    ((log_partition, marginals),) = span_marginals(batch)
    (best,) = best_spans(batch)
    assert log_partition == pytest.approx(sum(batch[0][s] for s in best), abs=1)
    assert likeliest_spans([marginals]) == [best]


def test_a_tree_deeper_than_the_recursion_limit():
    n = 300
    scores = np.full((n + 1, n + 1), -5.0)
    scores[:-1, n] = 5.0
    with low_recursion_limit(100):
        assert best_spans([scores]) == [[(i, n) for i in range(n)]]
