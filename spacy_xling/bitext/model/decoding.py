"""From two sides to their trees and links, or to the reason why they get none."""

from typing import NamedTuple

import numpy as np

from ...formats.links import Link
from ...structures.chart import PAYS_OFF
from .mean_field import Posterior, mean_field
from .problem import ARCS, SPANS, Candidates, Problem
from .sides import Bracketed, Fallback, Floats, Side, Tree
from .similarity import Similarity
from .weights import Weights

LEAST_FAMILIAR = 0.2


class Analysis(NamedTuple):
    source: Tree
    target: Tree
    links: dict[Link, float]  # with their marginals
    grid: Floats  # every link's marginal
    phrases: tuple[Bracketed, ...]  # of both sides, or of neither


def pose(
    source: Side, target: Side, similarity: Similarity, weights: Weights
) -> Candidates | Fallback:
    """Either the encoder or the lexicon may vouch for a pair."""
    is_alike = similarity.overall >= weights.least_similarity
    if not (is_alike or similarity.familiar >= LEAST_FAMILIAR):
        return Fallback.no_translation
    return Candidates.of(source, target, similarity) or Fallback.too_long


def analyse(problem: Problem, theta: Floats, threshold: float) -> Analysis:
    return decode(problem, mean_field(problem, theta), threshold)


def decode(problem: Problem, posterior: Posterior, threshold: float) -> Analysis:
    """The trees, and the ITG alignment, with the most expected gain."""
    marginals, structures = posterior.marginals, problem.structures()
    blocks, grid = problem.blocks, problem.links(marginals)
    chosen = blocks.chart.forest.best(blocks.to_blocks(grid - threshold))
    in_best = blocks.to_links(np.isin(range(len(blocks.cells)), chosen).astype(float))
    links = {
        (i, j): min(float(grid[i, j]), 1.0) for i, j in np.argwhere(in_best).tolist()
    }
    source, target = (
        Tree(structures[k].best(marginals[k]), marginals[k]) for k in ARCS
    )
    phrases = tuple(
        Bracketed(structures[k].best(own.sum(-1, keepdims=True) - PAYS_OFF), own)
        for k, own in zip(SPANS, marginals[SPANS[0] :])
    )
    return Analysis(source, target, links, grid, phrases)
