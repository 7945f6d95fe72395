"""The joint model's mathematics, on made-up sides."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_xling.bitext.model import correspondence, learning, projection
from spacy_xling.bitext.model.decoding import decode
from spacy_xling.bitext.model.mean_field import mean_field
from spacy_xling.bitext.model.problem import Candidates, Problem
from spacy_xling.bitext.model.sides import Side
from spacy_xling.bitext.model.similarity import Similarity
from spacy_xling.bitext.model.weights import OF_PHRASES, Weights
from spacy_xling.structures.itg import is_itg
from spacy_xling.structures.trees import is_tree
from spacy_xling.ud import RELATIONS, UPOS

LABELS = ("root", *RELATIONS)
SEEDS = st.integers(0, 10**6)


def side(random, n, vectors=None):
    if vectors is None:  # all alike, so that few links are anchors
        vectors = 2 + random.normal(size=(n, 2, 8))
    arcs = np.log(random.dirichlet(np.ones(n + 1), n))
    words = ["".join(random.choice(list("abc"), 3)) for _ in range(n)]
    relations = random.dirichlet([0.1] * len(LABELS), n)
    return Side(words, random.integers(17, size=n), vectors, arcs, relations)


def problem_of(source, target):
    blocks = Candidates.of(source, target, Similarity.of(source, target))
    return Problem.of(source, target, blocks)


def random_problem(seed, n, m):
    random = np.random.default_rng(seed)
    problem = problem_of(side(random, n), side(random, m))
    return problem, random.normal(size=len(problem.names)) / 2, random


def as_matrix(heads):
    return np.eye(len(heads) + 1)[heads]


def test_correspondence_on_paper():
    """`in the house` and `majas`, with the verb before either: ran, jooksis."""
    source, target = as_matrix([0, 4, 4, 1]), as_matrix([0, 1])
    links = np.array([[1, 0], [0, 1], [0, 0], [0, 1.0]])

    def labelled(tags, labels):
        relations = np.eye(len(LABELS))[[LABELS.index(x) for x in labels.split()]]
        tags = np.array([UPOS.index(tag) for tag in tags.split()])
        return Side(labels.split(), tags, None, None, relations)

    english = labelled("VERB ADP DET NOUN", "root case det obl")
    estonian = labelled("VERB NOUN", "root obl")
    estonian.relations[1, [LABELS.index("obl"), LABELS.index("obj")]] = 0.75, 0.25
    masks = correspondence.link_masks(english, estonian)
    counts = correspondence.expected_counts(source, target, links, masks)
    assert {n: c for n, c in zip(correspondence.NAMES, counts) if c} == {
        "arc": 1,  # house-ran, majas-jooksis
        "arc of content words": 1,
        "same relation": 0.75,
        "arc, source's obl": 1,
        "arc, target's obl": 0.75,
        "arc, target's obj": 0.25,
        "two arcs to arc": 1,  # in-house-ran
        "arc to one word": 1,  # in-house
        "root": 1,
    }


@pytest.mark.parametrize("factor", range(3))
def test_the_pull_on_a_factor_is_the_features_gradient(factor):
    problem, theta, random = random_problem(0, 4, 3)
    weights = problem.split(theta).correspondence
    marginals = [random.random(shape) for shape in ((4, 5), (3, 4), (4, 3))]
    pull = correspondence.gradient(marginals, problem.masks, weights, factor)
    step, values = 1e-6 * random.normal(size=pull.shape), []
    for sign in 1, -1:
        moved = [m + sign * step if k == factor else m for k, m in enumerate(marginals)]
        values.append(weights @ correspondence.expected_counts(*moved, problem.masks))
    assert np.vdot(pull, step) == pytest.approx((values[0] - values[1]) / 2, rel=1e-5)


def enumerated_bound(problem, theta, posterior):
    """E[θ·φ] plus the entropies, with each side's trees listed one by one."""
    *own, own_blocks = problem.own_scores(theta)
    total, means = 0.0, []
    for scores, factor in zip(own, posterior.factors):
        n = len(scores)
        heads = filter(is_tree, map(list, product(range(n + 1), repeat=n)))
        trees = np.array(list(map(as_matrix, heads)))
        log_q = np.tensordot(trees, factor.scores, 2)
        log_q -= np.logaddexp.reduce(log_q)
        total += np.exp(log_q) @ (np.tensordot(trees, scores, 2) - log_q)
        means.append(np.tensordot(np.exp(log_q), trees, 1))
    scores = posterior.factors[2].scores
    log_partition, blocks = problem.blocks.chart.forest.marginals(scores)
    total += log_partition + np.vdot(own_blocks - scores, blocks)
    links = problem.blocks.to_links(blocks)
    counts = correspondence.expected_counts(*means, links, problem.masks)
    return total + problem.split(theta).correspondence @ counts


@pytest.mark.parametrize("scale", [1, 6])
def test_each_round_raises_the_bound_up_to_a_fixed_point(scale, monkeypatch):
    monkeypatch.setattr("spacy_xling.bitext.model.mean_field.SETTLED", 0)
    for seed in range(5):
        problem, theta, _ = random_problem(seed, 4, 3)
        theta[-len(correspondence.NAMES) :] *= scale
        bounds = []
        for rounds in 0, 1, 2, 3, 30:
            monkeypatch.setattr(
                "spacy_xling.bitext.model.mean_field.MAX_ROUNDS", rounds
            )
            posterior = mean_field(problem, theta)
            bounds.append(enumerated_bound(problem, theta, posterior))
            assert posterior.bounds[-1] == pytest.approx(bounds[-1])
        assert np.diff(bounds).min() > -1e-7 and bounds[-1] > bounds[0] + 1e-3
        for k, step in product(range(2), (-0.05, 0.05)):  # no nearby q does better
            factors = list(posterior.factors)
            moved = factors[k].scores + step * np.cos(seed + factors[k].scores * 9)
            factors[k] = factors[k]._replace(scores=moved)
            nearby = posterior._replace(factors=factors)
            assert enumerated_bound(problem, theta, nearby) < bounds[-1] + 1e-6


@given(SEEDS, st.integers(1, 8), st.integers(1, 8), st.sampled_from([1, 6]))
def test_any_posterior_decodes_to_trees_and_links(seed, n, m, scale):
    problem, theta, _ = random_problem(seed, n, m)
    theta[-len(correspondence.NAMES) :] *= scale
    posterior = mean_field(problem, theta)
    source, target, links, *_ = decode(problem, posterior, 0.5)
    assert is_tree(source.heads) and is_tree(target.heads)
    assert all(0 <= probability <= 1 for probability in links.values())


def test_the_bound_is_the_partition_function_until_the_factors_are_coupled():
    problem, theta, _ = random_problem(1, 3, 3)
    theta[-len(correspondence.NAMES) :] = 0
    source, target, blocks = problem.own_scores(theta)
    trees = [list(heads) for heads in product(range(4), repeat=3) if is_tree(heads)]

    def exact(root):
        """With the root feature, for which the mean field's is a true lower bound."""
        total = 0.0
        for a, b in product(map(as_matrix, trees), repeat=2):
            links = blocks + problem.blocks.to_blocks(root * np.outer(a[:, 0], b[:, 0]))
            own = np.vdot(source, a) + np.vdot(target, b)
            total += np.exp(own + problem.blocks.chart.forest.marginals(links)[0])
        return np.log(total)

    assert mean_field(problem, theta).bounds == [pytest.approx(exact(0))]
    theta[problem.names.index("root")] = 3.0
    bounds = mean_field(problem, theta).bounds
    assert bounds[0] < bounds[-1] < exact(3.0)


@settings(max_examples=15)
@given(SEEDS, st.booleans())
def test_the_gradient_against_finite_differences(seed, has_links):
    """It is exact where the factors are not coupled.

    With gold trees alone, it is there for the features that take one arc of each, too.
    """
    problem, theta, random = random_problem(seed, 4, 3)
    links = random.integers(-1, 2, size=(4, 3)).astype(float) * has_links
    gold = learning.Gold([2, 0, None, None], [None, 3, None], links)
    step = 1e-5 * random.normal(size=len(theta))
    for k, name in enumerate(problem.names):
        if name in correspondence.NAMES:
            theta[k] = 0
            step[k] *= not has_links and " to " not in name
    (_, gradient), (above, _), (below, _) = (
        learning.likelihood(problem, gold, theta + sign * step) for sign in (0, 1, -1)
    )
    assert gradient @ step == pytest.approx((above - below) / 2, abs=1e-8)


def translation(random, doubt):
    """Two sides with the same words and tree. The target's parser is unsure."""
    heads = [2, 0, 4, 2, 4]
    source = side(random, 5, random.normal(size=(5, 2, 32)))
    sure = np.log(0.98 * as_matrix(heads) + 0.004)
    unsure = sure.copy()
    unsure[4, [2, 4]] = np.log([doubt, 1 - doubt])
    labels = [LABELS.index(x) for x in ("nsubj", "root", "compound", "obj", "nmod")]
    relations = np.eye(len(LABELS))[labels]
    source = source._replace(arcs=sure, tags=np.full(5, 7), relations=relations)
    return heads, problem_of(source, source._replace(arcs=unsure))


@pytest.mark.parametrize(("doubt", "head"), [(0.7, 4), (1 - 1e-7, 2)])
def test_a_translation_settles_a_doubt_and_forces_nothing(doubt, head):
    heads, problem = translation(np.random.default_rng(0), doubt)
    posterior = mean_field(problem, Weights.load().vector(problem.names))
    source, target, links, *_ = decode(problem, posterior, 0.5)
    assert (source.heads, target.heads) == (heads, [*heads[:4], head])
    assert list(links) == [(i, i) for i in range(5)]


def test_trees_alone_teach_that_arcs_agree():
    random = np.random.default_rng(0)
    pairs = [translation(random, 0.7) for _ in range(16)]
    examples = [(p, learning.Gold(h, h, np.zeros((5, 5)))) for h, p in pairs]
    start = np.array([float("parser" in name) for name in pairs[0][1].names])
    theta = learning.fit(examples, start)
    heads, problem = translation(random, 0.7)
    before, after = (
        decode(problem, mean_field(problem, t), 0.5) for t in (start, theta)
    )
    assert before.target.heads != heads == after.target.heads


def test_anchors_that_no_itg_can_order_give_way():
    random = np.random.default_rng(0)
    source = side(random, 4, random.normal(size=(4, 2, 64)))
    target = source._replace(vectors=source.vectors[[1, 3, 0, 2]])
    problem = problem_of(source, target)
    links = decode(problem, mean_field(problem, np.ones(len(problem.names))), 0.5).links
    found = set(links) & {(1, 0), (3, 1), (0, 2), (2, 3)}
    assert len(found) == 3 and is_itg(found)


def test_the_default_weights_name_every_feature():
    weights, names = Weights.load(), random_problem(0, 2, 2)[0].names
    names += [*projection.TAG_NAMES, *projection.RELATION_NAMES, *OF_PHRASES]
    assert sorted(weights.features) == sorted(weights.untrusted) == sorted(names)
