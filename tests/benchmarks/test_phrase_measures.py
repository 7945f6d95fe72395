import numpy as np
import pytest
from bootstrap import compared
from phrases import branching, strict_f1

from ..formats.test_brackets import tree_of


def test_baselines_and_the_strict_score_on_paper():
    tree = tree_of("(S (X “) (NP (X a)) (S (VP (X b) (NP (X c) (X d)))) (X .))")
    right, left = branching(tree, right=True), branching(tree, right=False)
    assert [phrase[:2] for phrase in right] == [(1, 5), (2, 5), (3, 5)]
    assert [phrase[:2] for phrase in left] == [(1, 3), (1, 4), (1, 5)]
    found = right, left, right[2:]
    assert [strict_f1([tree], [own]) for own in found] == pytest.approx(
        [100, 0, 200 / 3]
    )


def test_the_bootstrap_against_the_normal_interval():
    """Only the paired differences count, however much the sentences vary."""
    random = np.random.default_rng(0)
    first, gains = 50 * random.normal(size=400), random.normal(0.1, 1, 400)
    found = compared(
        lambda total: total[0] / 400, first[:, None], (first + gains)[:, None]
    )
    margin = 1.96 * gains.std() / 20
    assert found["gain"] == pytest.approx(gains.mean())
    assert found["interval"] == pytest.approx(
        [gains.mean() - margin, gains.mean() + margin], abs=0.01
    )
