"""What the mean field needs of a factor, and of the features between factors."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...structures.chart import Span, best_spans, log_sum_exp, span_marginals
from ...structures.marginals import tree_marginals
from ...structures.trees import best_tree
from .sides import Floats


class Structure(Protocol):
    """All the structures of one kind, each of which scores the sum of its parts'.

    The ITG's `Forest` is one.
    """

    def marginals(self, scores: Floats) -> tuple[float, Floats]:
        """The log partition function, and each part's probability."""

    def best(self, scores: Floats) -> Any:
        """The structure with the highest score."""


class DependencyTrees:
    """A part is an arc, as [dependent, head]."""

    def marginals(self, scores: Floats) -> tuple[float, Floats]:
        return tree_marginals(scores)

    def best(self, scores: Floats) -> list[int]:
        return best_tree(scores)


class PhraseTrees:
    """A part is a labelled span, as [start, stop, label]."""

    def marginals(self, scores: Floats) -> tuple[float, Floats]:
        of_spans = log_sum_exp(scores)
        ((log_partition, spans),) = span_marginals([of_spans])
        return log_partition, spans[..., None] * np.exp(scores - of_spans[..., None])

    def best(self, scores: Floats) -> list[Span]:
        return best_spans([scores.max(-1)])[0]


class Independent(NamedTuple):
    """Each allowed part is there or not, whatever the others do."""

    allowed: Any

    def marginals(self, scores: Floats) -> tuple[float, Floats]:
        scores = np.where(self.allowed, scores, -np.inf)
        normalisers = np.logaddexp(0, scores)
        return float(normalisers.sum()), np.exp(scores - normalisers)

    def best(self, scores: Floats) -> list[int]:
        return np.flatnonzero(self.allowed & (scores > 0)).tolist()


class Coupling(NamedTuple):
    """Features over several factors. Both functions take all the factors' marginals."""

    factors: tuple[int, ...]
    weights: Floats
    counts: Callable[[list[Floats]], Floats]
    # Of the weighted counts, with respect to the numbered factor's marginals.
    gradient: Callable[[list[Floats], Floats, int], Floats]
