from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_xling.structures.itg import bispan_forest, is_itg, itg_forest


def has_inside_out_pattern(order):
    """Wu's two orders of four that no ITG derives."""
    patterns = (tuple(np.argsort(four)) for four in combinations(order, 4))
    return any(pattern in ((1, 3, 0, 2), (2, 0, 3, 1)) for pattern in patterns)


def all_blocks(n, m, longest=2):
    return np.array(
        [
            (i, i + a, j, j + b)
            for a in range(1, longest + 1)
            for b in range(1, longest + 1)
            for i in range(n - a + 1)
            for j in range(m - b + 1)
            if 1 in (a, b)
        ]
    )


def alignments(blocks, source_nulls, target_nulls):
    """Every set of blocks that is apart, links who must be, and is in ITG order."""
    sets = [([], set(), set())]
    for b, (i, i_stop, j, j_stop) in enumerate(blocks.tolist()):
        rows, columns = set(range(i, i_stop)), set(range(j, j_stop))
        sets += [
            ([*chosen, b], a | rows, c | columns)
            for chosen, a, c in sets
            if not (a & rows or c & columns)
        ]
    for chosen, rows, columns in sets:
        order = [j for _, _, j, _ in sorted(blocks[chosen].tolist())]
        if (
            rows.issuperset(np.flatnonzero(~source_nulls))
            and columns.issuperset(np.flatnonzero(~target_nulls))
            and not has_inside_out_pattern(order)
        ):
            yield chosen


def test_permutations_are_counted_once():
    for n, schroeder in enumerate([1, 2, 6, 22, 90, 394], 1):
        blocks, never = all_blocks(n, n, longest=1), np.zeros(n, dtype=bool)
        log_count, _ = itg_forest(blocks, never, never, 10**5).marginals(
            np.zeros(n * n)
        )
        assert np.exp(log_count) == pytest.approx(schroeder)
        assert sum(is_itg(enumerate(p)) for p in permutations(range(n))) == schroeder


@given(st.integers(1, 5), st.integers(1, 4), st.integers(0, 10**6))
def test_against_every_alignment(n, m, seed):
    random = np.random.default_rng(seed)
    blocks = all_blocks(n, m)
    blocks = blocks[random.random(len(blocks)) < 0.8]
    nulls = random.random(n) < 0.7, random.random(m) < 0.7
    scores = 2 * random.normal(size=len(blocks))
    forest, every = itg_forest(blocks, *nulls, 10**5), list(alignments(blocks, *nulls))
    if not every:
        assert forest is None
        return
    weights = np.exp([scores[chosen].sum() for chosen in every])
    expected = np.zeros(len(blocks))
    for chosen, weight in zip(every, weights):
        expected[chosen] += weight / weights.sum()
    log_partition, marginals = forest.marginals(scores)
    assert log_partition == pytest.approx(np.log(weights.sum()))
    np.testing.assert_allclose(marginals, expected, atol=1e-9)
    assert forest.best(scores) == every[weights.argmax()]


def test_a_chart_past_the_limit_is_refused():
    always = np.ones(12, dtype=bool)
    assert itg_forest(all_blocks(12, 12), always, always, 5000) is None
    spans = np.array(list(combinations(range(5), 2)))
    few = all_blocks(4, 4, longest=1), always[:4], always[:4]
    whole, _ = bispan_forest(*few, spans, spans, 10**5)
    found = [bispan_forest(*few, spans, spans, limit) for limit in range(1, 4000, 7)]
    assert found[0] is None and found[-1]
    assert all(np.array_equal(own[0].edges, whole.edges) for own in found if own)


def choices(blocks, source_spans, target_spans):
    """Every set of an alignment's bispans in which any two nest or lie apart."""

    def relation(a, b):
        if a[1] <= b[0] or b[1] <= a[0]:
            return {"apart"}
        holds = {"in": (a, b), "around": (b, a)}
        return {k for k, (x, y) in holds.items() if y[0] <= x[0] and x[1] <= y[1]}

    def relations(a, b):
        return relation(a[:2], b[:2]) & relation(a[2:], b[2:])

    sets = [()]
    for bispan in (a + b for a in source_spans for b in target_spans):
        found = [relations(block, bispan) - {"around"} for block in blocks]
        if all(found) and {"in"} in found:
            sets += [
                (*chosen, bispan)
                for chosen in sets
                if all(relations(x, bispan) and x[:2] != bispan[:2] for x in chosen)
            ]
    return sets


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 10**6))
def test_against_every_alignment_with_every_choice_of_bispans(n, m, seed):
    random = np.random.default_rng(seed)
    blocks = all_blocks(n, m)
    blocks = blocks[random.random(len(blocks)) < 0.5]
    nulls = random.random(n) < 0.8, random.random(m) < 0.8
    spans = [
        [span for span in combinations(range(k + 1), 2) if random.random() < 0.6]
        for k in (n, m)
    ]
    every = [
        (chosen, bispans)
        for chosen in alignments(blocks, *nulls)
        for bispans in choices(list(map(tuple, blocks[chosen].tolist())), *spans)
    ]
    arrays = (np.array(own, int).reshape(-1, 2) for own in spans)
    found = bispan_forest(blocks, *nulls, *arrays, 10**5)
    assert bool(found) == bool(every)
    if not found:
        return
    leaf = {tuple(b): len(blocks) + k for k, b in enumerate(found[1].tolist())}
    leaves = [[*chosen, *map(leaf.get, bispans)] for chosen, bispans in every]
    scores = random.normal(size=len(blocks) + len(leaf))
    weights = np.exp([scores[own].sum() for own in leaves])
    expected = np.zeros(len(scores))
    for own, weight in zip(leaves, weights):
        expected[own] += weight / weights.sum()
    log_partition, marginals = found[0].marginals(scores)
    assert log_partition == pytest.approx(np.log(weights.sum()))
    np.testing.assert_allclose(marginals, expected, atol=1e-9)
