"""Features that reward trees for agreeing across the links, and never force them to.

Each counts pairs of links, d to d' and h to h', where d stands in one relation to h and
d' in another to h'. Under the mean field's marginals, with the relations as matrices
X and Y and the links as A, that is the sum of `A ∘ (X A Yᵀ)`. Where a feature takes two
parts of one factor, the product of their marginals stands in for their joint.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...ud import RELATIONS
from .sides import Floats, Side


class Relation(NamedTuple):
    """A matrix over two words, from the arcs' marginals [dependent, head]."""

    value: Callable[[Floats], Floats]
    backward: Callable[[Floats, Floats], Floats]  # from the arcs and its own gradient


def _hollow(x: Floats) -> Floats:
    return x - np.diag(x.diagonal())


ARC = Relation(lambda p: p, lambda p, g: g)
REVERSED = Relation(lambda p: p.T, lambda p, g: g.T)
SIBLING = Relation(lambda p: _hollow(p @ p.T), lambda p, g: _hollow(g + g.T) @ p)
GRANDCHILD = Relation(
    lambda p: _hollow(p @ p), lambda p, g: _hollow(g) @ p.T + p.T @ _hollow(g)
)
SAME_WORD = Relation(lambda p: np.eye(len(p)), lambda p, g: np.zeros_like(p))

_LABELS = ("root", *RELATIONS)
_OF_SOURCE, _OF_TARGET, _REVERSED = (
    tuple(f"{feature} {label}" for label in _LABELS)
    for feature in ("arc, source's", "arc, target's", "arc reversed, source's")
)
BY_LABEL = frozenset(_OF_SOURCE + _OF_TARGET + _REVERSED)
_BY_KIND = "arc of content words", "arc of punctuation", "same relation"

# Each pair of relations, and its features. The first counts every dependent's link.
PATTERNS = (
    (ARC, ARC, ("arc", *_BY_KIND, *_OF_SOURCE, *_OF_TARGET)),
    (ARC, REVERSED, ("arc reversed", *_REVERSED)),
    (ARC, SIBLING, ("arc to siblings",)),
    (SIBLING, ARC, ("siblings to arc",)),
    (ARC, GRANDCHILD, ("arc to two arcs",)),
    (GRANDCHILD, ARC, ("two arcs to arc",)),
    (ARC, SAME_WORD, ("arc to one word",)),
    (SAME_WORD, ARC, ("one word to arc",)),
)
NAMES = (*(name for *_, names in PATTERNS for name in names), "root")


class Masks(NamedTuple):
    """How much each of a pattern's features counts a link, as sums of outer products.

    A column of `source` and one of `target` give a product, and `feature` says whose
    it is.
    """

    source: Floats
    target: Floats
    feature: NDArray[np.int64]

    def weighted(self, weights: Floats) -> Floats:
        return (self.source * weights[self.feature]) @ self.target.T

    def counts(self, pairs: Floats) -> Floats:
        by_column = (self.source * (pairs @ self.target)).sum(0)
        return np.bincount(self.feature, by_column, len(NAMES)).astype(float)


def link_masks(source: Side, target: Side) -> list[Masks]:
    """One for each of PATTERNS."""
    rows, columns = np.ones(len(source.words)), np.ones(len(target.words))
    products = {
        "arc of content words": [(source.content, target.content)],
        "arc of punctuation": [(source.punctuation, target.punctuation)],
        "same relation": list(zip(source.relations.T, target.relations.T)),
    }
    for k, (a, b) in enumerate(products["same relation"]):
        products[_OF_SOURCE[k]] = products[_REVERSED[k]] = [(a, columns)]
        products[_OF_TARGET[k]] = [(rows, b)]
    masks, numbers = [], itertools.count()
    for *_, names in PATTERNS:
        parts = [
            (*product, number)
            for name, number in zip(names, numbers)
            for product in products.get(name, [(rows, columns)])
        ]
        masks.append(Masks(*(np.array(part).T for part in zip(*parts))))
    return masks


def expected_counts(
    source: Floats, target: Floats, links: Floats, masks: list[Masks]
) -> Floats:
    """The features of NAMES, from the marginals of both trees and of the links."""
    counts = np.zeros(len(NAMES))
    for (x, y, _), own in zip(PATTERNS, masks):
        pairs = links * (x.value(source[:, 1:]) @ links @ y.value(target[:, 1:]).T)
        counts += own.counts(pairs)
    counts[-1] = source[:, 0] @ links @ target[:, 0]
    return counts


def gradient(
    marginals: tuple[Floats, Floats, Floats],
    masks: list[Masks],
    weights: Floats,
    factor: int,
) -> Floats:
    """Of the weighted features, with respect to `marginals[factor]`."""
    source, target, links = marginals
    p, q, root = source[:, 1:], target[:, 1:], weights[-1]
    total = np.zeros_like(marginals[factor])
    for (x, y, _), own in zip(PATTERNS, masks):
        mask = own.weighted(weights)
        counted = mask * links
        if factor == 0:
            total[:, 1:] += x.backward(p, counted @ y.value(q) @ links.T)
        elif factor == 1:
            total[:, 1:] += y.backward(q, counted.T @ x.value(p) @ links)
        else:
            left, right = x.value(p), y.value(q)
            total += mask * (left @ links @ right.T) + left.T @ counted @ right
    if factor == 0:
        total[:, 0] = root * (links @ target[:, 0])
    elif factor == 1:
        total[:, 0] = root * (source[:, 0] @ links)
    else:
        total += root * np.outer(source[:, 0], target[:, 0])
    return total
