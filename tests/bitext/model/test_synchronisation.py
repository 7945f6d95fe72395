"""Phrases in the joint model, on made-up sides."""

import numpy as np
import pytest

from spacy_xling.bitext.model import learning, synchronisation
from spacy_xling.bitext.model.decoding import decode
from spacy_xling.bitext.model.factors import PhraseTrees
from spacy_xling.bitext.model.mean_field import mean_field
from spacy_xling.bitext.model.synchronisation import KINDS, NAMES, ByKind
from spacy_xling.bitext.model.weights import Weights

from ...structures.test_chart import every_tree
from .test_inference import problem_of, side


def chart(n, phrases):
    """Scores for nouns' phrases. Any other is unlikely."""
    scores = np.full((n + 1, n + 1, len(KINDS)), -12.0)
    for span, score in phrases.items():
        scores[span][0] = score
    return scores


def random_problem(seed, n, m):
    random = np.random.default_rng(seed)
    shapes = [(k + 1, k + 1, len(KINDS)) for k in (n, m)]
    sides = (
        side(random, len(x) - 1)._replace(spans=x - 2)
        for x in (random.normal(size=shape) for shape in shapes)
    )
    problem = problem_of(*sides)
    return problem, random.normal(size=len(problem.names)) / 2, random


def test_the_features_on_paper():
    source, target = np.zeros((2, 4, 4, len(KINDS)))
    source[0, 2, 0], source[2, 3, 1], target[1, 2, :2] = 1.0, 0.5, (0.5, 0.25)
    bispans, chosen = np.array([[0, 2, 1, 2], [2, 3, 0, 1]]), np.array([0.8, 0.5])
    counts = synchronisation.expected_counts(source, target, chosen, bispans)
    assert {n: c for n, c in zip(NAMES, counts) if c} == pytest.approx(
        {
            "source phrase": 1.5,
            "target phrase": 0.75,
            "bispan": 1.3,
            "bispan of two words": 0.5,
            "bispan's ratio of lengths": 0.8 * np.log(2),
            "both phrases": 0.6,
            "same kind": 0.4,
            "source phrase alone": 0.2 + 0.25,
            "noun phrase with noun phrase": 0.4,
            "noun phrase with verb phrase": 0.2,
        }
    )


@pytest.mark.parametrize("factor", [2, 3, 4])
def test_the_pull_on_a_factor_is_the_features_gradient(factor):
    problem, theta, random = random_problem(0, 4, 3)
    coupling = problem.couplings(theta)[-1]
    marginals = [random.random(own.shape) for own in problem.own_scores(theta)]
    pull = coupling.gradient(marginals, coupling.weights, factor)
    before, step = coupling.counts(marginals), random.normal(size=pull.shape)
    marginals[factor] = marginals[factor] + step
    change = coupling.weights @ (coupling.counts(marginals) - before)
    assert len(problem.phrases.bispans) and np.vdot(pull, step) == pytest.approx(change)


def test_labelled_spans_against_brute_force():
    scores = np.random.default_rng(0).normal(size=(4, 4, 2))
    weights = np.exp(scores)
    trees = {t: np.prod([weights[s].sum() for s in t]) for t in every_tree(3)}
    log_partition, marginals = PhraseTrees().marginals(scores)
    assert log_partition == pytest.approx(np.log(sum(trees.values())))
    with_span = sum(weight for tree, weight in trees.items() if (1, 3) in tree)
    share = weights[1, 3] / weights[1, 3].sum()
    assert marginals[1, 3] == pytest.approx(with_span * share / sum(trees.values()))


def test_the_bound_rises_and_stays_below_the_partition_function():
    """With phrases of one kind, whose trees can be listed."""
    random = np.random.default_rng(0)
    spans = [dict.fromkeys([(0, 1), (1, 2), (0, 2)], x) for x in (0.3, -0.4)]
    charts = [np.where(chart(2, own) > -9, chart(2, own), -50) for own in spans]
    problem = problem_of(*(side(random, 2)._replace(spans=own) for own in charts))
    theta = np.array([float("span parser" in name) for name in problem.names])
    theta[-len(NAMES) :] = random.normal(size=len(NAMES))
    own, coupling = problem.own_scores(theta), problem.couplings(theta)[-1]
    totals = []
    for trees in ((a, b) for a in every_tree(2) for b in every_tree(2)):
        fixed = [np.maximum(chart(2, dict.fromkeys(tree, 1)), 0) for tree in trees]
        state = [None, None, np.zeros_like(own[2]), *fixed]
        pull = coupling.gradient(state, coupling.weights, 2)
        alone = sum(map(np.vdot, fixed, charts)) + coupling.weights @ coupling.counts(
            state
        )
        totals.append(alone + problem.phrases.forest.marginals(own[2] + pull)[0])
    exact = np.logaddexp.reduce(totals) + 2 * np.log(2)  # and each side's dependencies
    bounds = mean_field(problem, theta).bounds
    assert np.diff(bounds).min() > -1e-9 and bounds[0] < bounds[-1] < exact
    assert exact - bounds[-1] < exact - bounds[0] - 0.05


def translated(doubt):
    """Both have the same words. The target may group them as the source, or not."""
    random = np.random.default_rng(0)
    source = side(random, 4, random.normal(size=(4, 2, 32)))
    sure = chart(4, {(0, 4): 8, (2, 4): 8})
    unsure = chart(4, {(0, 4): 8, (2, 4): 8, (1, 3): 8 + doubt})
    return problem_of(source._replace(spans=sure), source._replace(spans=unsure))


@pytest.mark.parametrize(("doubt", "span"), [(0.3, (2, 4)), (12, (1, 3))])
def test_a_translation_settles_a_doubt_and_forces_nothing(doubt, span):
    problem = translated(doubt)
    posterior = mean_field(problem, Weights.load().vector(problem.names))
    found = decode(problem, posterior, 0.5)
    assert [own.spans for own in found.phrases] == [[(0, 4), (2, 4)], [(0, 4), span]]
    assert list(found.links) == [(i, i) for i in range(4)]


def test_the_gradient_on_links_alone():
    """It is exact where no weight ties the links to the trees."""
    problem, theta, random = random_problem(1, 3, 3)
    own = np.isin(problem.names, [*problem.blocks.names, *NAMES[2:5]])
    theta *= own | np.array(["parser" in name for name in problem.names])
    step = 1e-5 * random.normal(size=len(theta)) * own
    gold = learning.Gold([None] * 3, [None] * 3, 2 * np.eye(3) - 1)
    (_, gradient), (above, _), (below, _) = (
        learning.likelihood(problem, gold, theta + sign * step) for sign in (0, 1, -1)
    )
    assert gradient @ step == pytest.approx((above - below) / 2, abs=1e-8)
    assert gradient[problem.names.index("both phrases")] != 0


def test_labels_by_kind():
    scores = np.log(np.array([0.3, 0.3, 0.35, 0.05])).reshape(1, 1, 4)
    own = ByKind.of(scores, ["NP", "S NML", "NP VP", "unheard"])
    found = dict(zip(KINDS, np.exp(own.scores[0, 0]).round(3)))
    assert {k: p for k, p in found.items() if p} == {
        "noun": 0.6,
        "verb": 0.35,
        "other": 0.05,
    }
    assert own.label((0, 0), np.exp(own.scores)) == 2
    assert own.label((0, 0), np.eye(len(KINDS))[None, :1]) == 0
