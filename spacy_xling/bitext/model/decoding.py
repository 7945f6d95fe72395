"""From two sides to their trees and links, or to the reason why they get none."""

from typing import NamedTuple

import numpy as np

from ...formats.links import Link
from ...structures.trees import best_tree
from .mean_field import Posterior, mean_field
from .problem import Candidates, Problem
from .sides import Fallback, Floats, Side, Tree
from .similarity import Similarity
from .weights import Weights

LEAST_FAMILIAR = 0.2


class Analysis(NamedTuple):
    source: Tree
    target: Tree
    links: dict[Link, float]  # with their marginals
    grid: Floats  # every link's marginal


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
    *trees, alignment = posterior.factors
    blocks = problem.blocks
    grid = blocks.to_links(alignment.marginals)
    chosen = blocks.chart.forest.best(blocks.to_blocks(grid - threshold))
    in_best = blocks.to_links(np.isin(range(len(blocks.cells)), chosen).astype(float))
    links = {
        (i, j): min(float(grid[i, j]), 1.0) for i, j in np.argwhere(in_best).tolist()
    }
    source, target = (Tree(best_tree(tree.marginals), tree.marginals) for tree in trees)
    return Analysis(source, target, links, grid)
