"""From two sides to their trees and links, or to the reason why they get none."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ...formats.links import Link
from ...structures.trees import best_tree
from .mean_field import Posterior, mean_field
from .problem import Problem
from .sides import Floats, Side
from .similarity import Similarity
from .weights import Weights


class Fallback(StrEnum):
    """Why a pair's sides were parsed separately."""

    empty = "an empty side"
    too_long = "too long"
    no_translation = "no translation"


class Tree(NamedTuple):
    heads: list[int]
    marginals: Floats


class Analysis(NamedTuple):
    source: Tree
    target: Tree
    links: dict[Link, float]  # with their marginals


def pose(source: Side, target: Side, weights: Weights) -> Problem | Fallback:
    similarity = Similarity.of(source, target)
    if similarity.overall < weights.least_similarity:
        return Fallback.no_translation
    return Problem.of(source, target, similarity) or Fallback.too_long


def analyse(source: Side, target: Side, weights: Weights) -> Analysis | Fallback:
    if isinstance(problem := pose(source, target, weights), Fallback):
        return problem
    posterior = mean_field(problem, weights.vector(problem.names))
    return decode(problem, posterior, weights.threshold)


def decode(problem: Problem, posterior: Posterior, threshold: float) -> Analysis:
    """The trees, and the ITG alignment, with the most expected gain."""
    *trees, alignment = posterior.factors
    grid = problem.to_links(alignment.marginals)
    chosen = problem.chart.forest.best(problem.to_blocks(grid - threshold))
    in_best = problem.to_links(np.isin(range(len(problem.cells)), chosen).astype(float))
    links = {
        (i, j): min(float(grid[i, j]), 1.0) for i, j in np.argwhere(in_best).tolist()
    }
    source, target = (Tree(best_tree(tree.marginals), tree.marginals) for tree in trees)
    return Analysis(source, target, links)
