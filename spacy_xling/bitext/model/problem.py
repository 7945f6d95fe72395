"""The joint model of Burkett, Blitzer and Klein: p(t, t', a) ∝ exp θ·φ(t, t', a)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import correspondence
from .block_features import block_features
from .pruning import Chart, prune
from .sides import Floats, Side
from .similarity import Similarity
from .weights import PARSERS

LEAST_LOG_PROB = -16.0  # so that one wrongly sure word does not dominate a gradient


@dataclass
class Candidates:
    """The blocks of links that a pair's alignment may have, with their features."""

    chart: Chart
    cells: NDArray[np.int64]  # the chart's links
    names: list[str]
    features: Floats  # (blocks, features)

    @classmethod
    def of(
        cls, source: Side, target: Side, similarity: Similarity
    ) -> "Candidates | None":
        if (chart := prune(similarity)) is None:
            return None
        found = block_features(source, target, similarity, chart)
        features = np.stack(list(found.values()), axis=1).astype(np.float64)
        return cls(chart, chart.links(), list(found), features)

    def marginals(self, theta: Floats) -> Floats:
        """Each link's probability, without the trees."""
        return self.to_links(self.chart.forest.marginals(self.features @ theta)[1])

    def to_links(self, of_blocks: Floats) -> Floats:
        """Add up each block's value in its cells of the grid."""
        n, m = self.chart.shape
        values = of_blocks.repeat(self.cells.shape[1])
        flat: Any = np.bincount(self.cells.ravel(), values, minlength=n * m + 1)
        return flat[:-1].reshape(n, m)

    def to_blocks(self, of_links: Floats) -> Floats:
        """Add up the values of each block's links."""
        return np.append(of_links, 0.0)[self.cells].sum(1)


@dataclass
class Problem:
    """One pair, with all that does not depend on the weights."""

    arcs: tuple[Floats, Floats]  # each parser's scores
    blocks: Candidates
    masks: list[correspondence.Masks]

    @classmethod
    def of(cls, source: Side, target: Side, blocks: Candidates) -> "Problem":
        first, second = (
            side.arcs.clip(min=LEAST_LOG_PROB) for side in (source, target)
        )
        return cls((first, second), blocks, correspondence.link_masks(source, target))

    @property
    def names(self) -> list[str]:
        """Of θ's entries."""
        return [*PARSERS, *self.blocks.names, *correspondence.NAMES]

    def split(self, theta: Floats) -> list[Floats]:
        """Into the weights of the parsers, the blocks and the correspondence."""
        return np.split(theta, [len(PARSERS), -len(correspondence.NAMES)])

    def own_scores(self, theta: Floats) -> list[Floats]:
        """Each factor's, without the others: two of arcs, and one of blocks."""
        parsers, blocks, _ = self.split(theta)
        return [
            *(w * arcs for w, arcs in zip(parsers, self.arcs)),
            self.blocks.features @ blocks,
        ]

    def expected_features(self, marginals: list[Floats]) -> Floats:
        """E[φ], from the marginals of the two trees and the blocks."""
        source, target, blocks = marginals
        return np.concatenate(
            [
                [np.vdot(self.arcs[0], source), np.vdot(self.arcs[1], target)],
                blocks @ self.blocks.features,
                correspondence.expected_counts(
                    source, target, self.blocks.to_links(blocks), self.masks
                ),
            ]
        )
