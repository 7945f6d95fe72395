"""Chooses the blocks that an alignment may use, so that the ITG's chart stays small.

Confident links become anchors, which every alignment has. That leaves a few hundred
blocks, and few bispans that can be derived from them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...structures.forest import Forest
from ...structures.itg import bispan_forest, is_itg, itg_forest
from .similarity import Similarity

MAX_BLOCK = 3  # words on one side, with one on the other
MAX_EDGES = 300_000
# The least softmax of an anchor, and each word's candidates. If the forest is too
# large, the next is tried.
LEVELS = ((0.6, 3), (0.4, 2), (0.2, 1), (0.0, 1))

Ints = NDArray[np.int64]


class Chart(NamedTuple):
    blocks: Ints  # each has a source start and stop, and a target start and stop
    forest: Forest
    nulls: tuple[Any, Any]  # the words of each side that may have no link

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.nulls[0]), len(self.nulls[1])

    def with_bispans(self, source: Ints, target: Ints) -> tuple[Forest, Any]:
        """Over these spans. There are none if the forest would be too large."""
        found = bispan_forest(self.blocks, *self.nulls, source, target, 2 * MAX_EDGES)
        return found or (self.forest, self.blocks[:0])

    def links(self) -> Ints:
        """(blocks, MAX_BLOCK): their cells in the flat grid, or one past its end."""
        (n, m), (i, i_stop, j, j_stop) = self.shape, self.blocks.T[..., None]
        steps, tall = np.arange(MAX_BLOCK), i_stop - i > 1
        cells = (i + steps * tall) * m + j + steps * ~tall
        return np.where(steps < np.maximum(i_stop - i, j_stop - j), cells, n * m)


def prune(similarity: Similarity) -> Chart | None:
    """None if even the hardest pruning leaves too much."""
    for threshold, candidates in LEVELS:
        anchors = choose_anchors(similarity, threshold)
        blocks = _blocks(anchors, _likely_links(similarity, anchors, candidates))
        rows, columns = _anchored(anchors)
        if forest := itg_forest(blocks, ~rows, ~columns, MAX_EDGES):
            return Chart(blocks, forest, (~rows, ~columns))
    return None


def choose_anchors(similarity: Similarity, threshold: float) -> NDArray[np.bool_]:
    """Mutual best matches, surest first, but for those that no ITG could add."""
    score = similarity.score
    sureness = np.minimum(similarity.by_row, similarity.by_column)
    best_source = score.argmax(0)
    matches = [
        (i, j)
        for i, j in enumerate(score.argmax(1).tolist())
        if best_source[j] == i and sureness[i, j] >= threshold
    ]
    if not is_itg(matches):
        ranked, matches = sorted(matches, key=lambda link: -sureness[link]), []
        for link in ranked:
            matches += [link] * is_itg([*matches, link])
    anchors = np.zeros(score.shape, dtype=bool)
    for link in matches:
        anchors[link] = True
    return anchors


def _anchored(anchors: NDArray[np.bool_]) -> tuple[Any, Any]:
    """Whether each word of the source, and of the target, has an anchor."""
    return anchors.any(1), anchors.any(0)


def _likely_links(
    similarity: Similarity, anchors: NDArray[np.bool_], count: int
) -> NDArray[np.bool_]:
    """Among the words without an anchor: their best matches, and anchors' diagonals."""
    free = np.outer(~anchors.any(1), ~anchors.any(0))
    distance = np.where(free, -similarity.score, np.inf)
    likely = distance.argsort(1).argsort(1) < count
    likely |= distance.argsort(0).argsort(0) < count
    likely[1:, 1:] |= anchors[:-1, :-1]
    likely[:-1, :-1] |= anchors[1:, 1:]
    return likely & free | anchors


def _blocks(anchors: NDArray[np.bool_], likely: NDArray[np.bool_]) -> Ints:
    """Those that have a likely link, and no word whose anchor lies outside them."""
    i, j = np.nonzero(likely)
    # Each way to grow a link: the words added before and after it.
    growth = [(a, size - a) for size in range(MAX_BLOCK) for a in range(size + 1)]
    blocks = np.concatenate(
        [np.stack([i - a, i + b + 1, j, j + 1], 1) for a, b in growth]
        + [np.stack([i, i + 1, j - a, j + b + 1], 1) for a, b in growth[1:]]
    )
    is_anchor = np.tile(anchors[i, j], 2 * len(growth) - 1)
    inside = (blocks >= 0).all(1) & (blocks[:, 1::2] <= anchors.shape).all(1)
    blocks, is_anchor = blocks[inside], is_anchor[inside]
    rows, columns = (np.cumsum([0, *words]) for words in _anchored(anchors))
    fits = rows[blocks[:, 1]] - rows[blocks[:, 0]] == is_anchor
    fits &= columns[blocks[:, 3]] - columns[blocks[:, 2]] == is_anchor
    return np.unique(blocks[fits], axis=0)
