"""Fits θ by likelihood: the gradient is E[φ | gold] - E[φ].

Gold clamps a factor softly. So whatever it leaves open is latent, and so are links
that the pruned ITG cannot derive: the nearest alignments stand in for them.

One factor is clamped at a time, while the others keep the marginals that they will have
in use. Clamping all at once inflates the correspondence weights, which then make up for
the correlation that the mean field leaves out.
"""

import random
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from spacy.util import minibatch

from ...progress import progress
from . import correspondence, synchronisation
from .mean_field import mean_field
from .problem import Problem
from .sides import Floats

LINK_CLAMP = 12.0
ARC_CLAMP = 40.0
BATCH = 8
RATE = 2.0
L2 = 0.1
LABEL_L2 = 2.0  # these features are many, and some are rare
_BY_LABEL = correspondence.BY_LABEL | synchronisation.BY_LABEL


class Gold(NamedTuple):
    """A head is None where it is unknown."""

    source_heads: Sequence[int | None]
    target_heads: Sequence[int | None]
    links: Floats  # (source, target): 1 for a link, -1 for none, and 0 for unknown

    def clamps(self, problem: Problem) -> list[Floats]:
        """For the first three factors. Bispans and phrases are always latent."""
        trees = []
        for heads in self.source_heads, self.target_heads:
            trees.append(np.zeros((len(heads), len(heads) + 1)))
            for row, head in zip(trees[-1], heads):
                if head is not None:
                    row[:] = -ARC_CLAMP
                    row[head] = 0.0
        return [*trees, LINK_CLAMP * problem.to_leaves(self.links)]


def likelihood(
    problem: Problem, gold: Gold, theta: Floats, itg: bool = True
) -> tuple[float, Floats]:
    """The gold's log-likelihood under q, up to a constant, and its gradient.

    The gradient holds each factor's neighbours fixed.
    """
    posterior = mean_field(problem, theta, itg=itg)
    free = problem.expected_features(posterior.marginals)
    total, gradient = 0.0, np.zeros_like(theta)
    parts = zip(posterior.factors, gold.clamps(problem), problem.structures(itg))
    for k, (factor, clamp, structure) in enumerate(parts):
        if clamp.any():
            marginals = posterior.marginals
            log_partition, marginals[k] = structure.marginals(factor.scores + clamp)
            total += log_partition - factor.log_partition
            gradient += problem.expected_features(marginals) - free
    return total, gradient


def fit(
    examples: Sequence[tuple[Problem, Gold]],
    start: Floats,
    *,
    epochs: int = 3,
    fixed: Collection[str] = (),
    itg: bool = True,
    seed: int = 0,
) -> Floats:
    """Full-matrix AdaGrad, since the features are few and strongly correlated.

    A Gaussian prior pulls towards `start`, where the `fixed` weights stay. The result
    is the mean over the second half of the steps.
    """
    names = examples[0][0].names
    free = np.array([name not in fixed for name in names])
    prior = np.array([LABEL_L2 if name in _BY_LABEL else L2 for name in names])
    theta, history = start.copy(), []
    squares = np.eye(free.sum())
    order, shuffler = list(examples), random.Random(seed)
    with progress("Fitting", epochs * len(order), "pairs") as bar:
        for _ in range(epochs):
            shuffler.shuffle(order)
            for batch in minibatch(order, BATCH):
                gradient = prior * len(batch) / len(order) * (start - theta)
                for problem, gold in batch:
                    gradient += likelihood(problem, gold, theta, itg=itg)[1]
                squares += np.outer(gradient[free], gradient[free])
                values, vectors = np.linalg.eigh(squares)
                theta[free] += RATE * vectors @ (gradient[free] @ vectors / values**0.5)
                history.append(theta.copy())
                bar.update(len(batch))
    return np.mean(history[len(history) // 2 :], axis=0)
