"""Approximates the joint model by q(t) q(t') q(a)."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...structures.marginals import tree_marginals
from . import correspondence
from .problem import Problem
from .sides import Floats

MAX_ROUNDS = 8
SETTLED = 0.02  # no marginal moved further in a round
_STEPS = (1.0, 0.5, 0.25, 0.125)

Inference = Callable[[Floats], tuple[float, Floats]]


class Factor(NamedTuple):
    scores: Floats
    log_partition: float
    marginals: Floats


class Posterior(NamedTuple):
    factors: list[Factor]  # the source's tree, the target's tree, the alignment
    bounds: list[float]  # on the log partition function, after each update

    @property
    def marginals(self) -> list[Floats]:
        return [factor.marginals for factor in self.factors]


def independent_links(problem: Problem, scores: Floats) -> tuple[float, Floats]:
    """In place of the ITG: each single link is there or not, whatever the others do."""
    sizes = problem.blocks.to_blocks(np.ones(problem.blocks.chart.shape))
    scores = np.where(sizes == 1, scores, -np.inf)
    normalisers = np.logaddexp(0, scores)
    return float(normalisers.sum()), np.exp(scores - normalisers)


def inferences(problem: Problem, itg: bool = True) -> list[Inference]:
    """For each factor: from its scores to its log partition function and marginals."""
    alone = partial(independent_links, problem)
    align = problem.blocks.chart.forest.marginals if itg else alone
    return [tree_marginals, tree_marginals, align]


def mean_field(problem: Problem, theta: Floats, itg: bool = True) -> Posterior:
    """Start each factor alone, and update each in turn from the others' marginals.

    Features that take two parts of one factor can make a full update overshoot, so it
    is shortened until the bound does not fall.
    """
    own, weights = problem.own_scores(theta), problem.split(theta)[-1]
    infer = inferences(problem, itg)

    def grids(factors: list[Factor]) -> tuple[Floats, Floats, Floats]:
        source, target, blocks = (factor.marginals for factor in factors)
        return source, target, problem.blocks.to_links(blocks)

    def bound(factors: list[Factor]) -> float:
        """E[θ·φ] plus the entropies."""
        alone = sum(
            factor.log_partition + np.vdot(scores - factor.scores, factor.marginals)
            for factor, scores in zip(factors, own)
        )
        counts = correspondence.expected_counts(*grids(factors), problem.masks)
        return float(alone + weights @ counts)

    factors = [Factor(scores, *f(scores)) for f, scores in zip(infer, own)]
    bounds = [bound(factors)]
    for _ in range(MAX_ROUNDS if weights.any() else 0):
        before = factors
        for k in (2, 1, 0):
            pull = correspondence.gradient(grids(factors), problem.masks, weights, k)
            wanted = own[k] + (problem.blocks.to_blocks(pull) if k == 2 else pull)
            for step in _STEPS:
                scores = factors[k].scores + step * (wanted - factors[k].scores)
                trial = [
                    *factors[:k],
                    Factor(scores, *infer[k](scores)),
                    *factors[k + 1 :],
                ]
                if (value := bound(trial)) >= bounds[-1] - 1e-9:
                    factors = trial
                    bounds.append(value)
                    break
        moves = (np.abs(a.marginals - b.marginals) for a, b in zip(before, factors))
        if all((move < SETTLED).all() for move in moves):
            break
    return Posterior(factors, bounds)
