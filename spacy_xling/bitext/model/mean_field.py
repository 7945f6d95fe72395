"""Approximates the joint model by a product of factors, as in q(t) q(t') q(a)."""

from typing import NamedTuple

import numpy as np

from .problem import ALIGNMENT, ARCS, SPANS, Problem
from .sides import Floats

MAX_ROUNDS = 8
SETTLED = 0.02  # no marginal moved further in a round
_STEPS = (1.0, 0.5, 0.25, 0.125)
_ORDER = ALIGNMENT, *ARCS[::-1], *SPANS[::-1]  # the weaker parser goes first


class Factor(NamedTuple):
    scores: Floats
    log_partition: float
    marginals: Floats


class Posterior(NamedTuple):
    factors: list[Factor]  # in the problem's order
    bounds: list[float]  # on the log partition function, after each update

    @property
    def marginals(self) -> list[Floats]:
        return [factor.marginals for factor in self.factors]


def mean_field(problem: Problem, theta: Floats, itg: bool = True) -> Posterior:
    """Start each factor alone, and update each in turn from the others' marginals.

    Features that take two parts of one factor can make a full update overshoot, so it
    is shortened until the bound does not fall.
    """
    own, structures = problem.own_scores(theta), problem.structures(itg)
    couplings = [each for each in problem.couplings(theta) if each.weights.any()]
    factors = [Factor(x, *kind.marginals(x)) for kind, x in zip(structures, own)]
    marginals = [factor.marginals for factor in factors]
    coupled = [each.weights @ each.counts(marginals) for each in couplings]
    bounds = [_bound(factors, own, coupled)]

    def update(k: int) -> None:
        mine = {c: each for c, each in enumerate(couplings) if k in each.factors}
        pulls = (each.gradient(marginals, each.weights, k) for each in mine.values())
        wanted = own[k] + sum(pulls)
        for step in _STEPS if mine else ():
            scores = factors[k].scores + step * (wanted - factors[k].scores)
            trial, values = factors.copy(), coupled.copy()
            trial[k] = Factor(scores, *structures[k].marginals(scores))
            moved = [factor.marginals for factor in trial]
            for c, each in mine.items():
                values[c] = each.weights @ each.counts(moved)
            if (bound := _bound(trial, own, values)) >= bounds[-1] - 1e-9:
                factors[:], marginals[:], coupled[:] = trial, moved, values
                return bounds.append(bound)

    for _ in range(MAX_ROUNDS):
        before = marginals.copy()
        for k in _ORDER[: len(factors)]:
            update(k)
        if all((np.abs(a - b) < SETTLED).all() for a, b in zip(before, marginals)):
            break
    return Posterior(factors, bounds)


def _bound(factors: list[Factor], own: list[Floats], coupled: list[Floats]) -> float:
    """E[θ·φ] plus the entropies."""
    alone = (
        factor.log_partition + np.vdot(scores - factor.scores, factor.marginals)
        for factor, scores in zip(factors, own)
    )
    return float(sum(alone) + sum(coupled))
