from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_xling.structures.hmm import UNLINKED, link_posteriors


def by_enumeration(linked, unlinked, jumps):
    (m, n), reach = linked.shape, len(jumps) // 2

    def kind(last, i):
        return np.clip(i - last, -reach, reach) + reach

    def move(last, i):
        kinds = [kind(last, k) for k in range(n)]
        weights = [jumps[k] / kinds.count(k) for k in kinds]
        return (1 - UNLINKED) * weights[i] / sum(weights)

    links, counts, total = np.zeros((m, n)), np.zeros(len(jumps)), 0
    for origins in product([None, *range(n)], repeat=m):
        chance, last, taken = 1, -1, []
        for j, i in enumerate(origins):
            if i is None:
                chance *= UNLINKED * unlinked[j]
            else:
                chance *= move(last, i) * linked[j, i]
                taken.append((j, i, kind(last, i)))
                last = i
        total += chance
        for j, i, jump in taken:
            links[j, i] += chance
            counts[jump] += chance
    return links / total, counts / total


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(1, 4), st.integers(1, 2))
def test_forward_backward_against_every_alignment(seed, m, n, reach):
    random = np.random.default_rng(seed)
    given = random.random((m, n)), random.random(m), random.random(2 * reach + 1)
    counts = np.zeros(2 * reach + 1)
    links, jumps = by_enumeration(*given)
    assert link_posteriors(*given, counts) == pytest.approx(links)
    assert counts == pytest.approx(jumps)


def test_a_long_unlikely_sentence_does_not_underflow():
    linked = 1e-12 * (np.eye(100) + 1e-6)
    links = link_posteriors(linked, np.full(100, 1e-20), np.ones(15), np.zeros(15))
    assert links.diagonal().min() > 0.99
