"""The joint model of Burkett, Blitzer and Klein: p(t, t', a) ∝ exp θ·φ(t, t', a)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...structures.chart import log_sum_exp, span_marginals
from ...structures.forest import Forest
from . import correspondence, synchronisation
from .block_features import block_features
from .factors import Coupling, DependencyTrees, Independent, PhraseTrees, Structure
from .pruning import Chart, prune
from .sides import Floats, Side
from .similarity import Similarity
from .weights import OF_PHRASES, PARSERS, SPAN_PARSERS

LEAST_LOG_PROB = -16.0  # so that one wrongly sure word does not dominate a gradient
LEAST_SPAN_PROB = 0.01  # a less likely span is the side of no bispan

# The factors' numbers.
ARCS, ALIGNMENT, SPANS = (0, 1), 2, (3, 4)


class Theta(NamedTuple):
    parsers: Floats
    blocks: Floats
    correspondence: Floats
    span_parsers: Floats
    synchronisation: Floats


class Phrases(NamedTuple):
    """The span parsers' scores, and the alignments with bispans over likely spans."""

    spans: tuple[Floats, Floats]
    forest: Forest
    bispans: NDArray[np.integer]

    @classmethod
    def of(cls, source: Floats, target: Floats, chart: Chart) -> "Phrases":
        alone = span_marginals([log_sum_exp(source), log_sum_exp(target)])
        likely = (np.argwhere(own >= LEAST_SPAN_PROB) for _, own in alone)
        return cls((source, target), *chart.with_bispans(*likely))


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
    """One pair, with all that does not depend on the weights.

    Its factors are both sides' dependency trees, the alignment and, if both sides have
    them, their phrase-structure trees. The alignment's parts are its forest's leaves:
    the blocks, and then any bispans.
    """

    arcs: tuple[Floats, Floats]  # each parser's scores
    blocks: Candidates
    masks: list[correspondence.Masks]
    phrases: Phrases | None = None

    @classmethod
    def of(cls, source: Side, target: Side, blocks: Candidates) -> "Problem":
        first, second = (
            side.arcs.clip(min=LEAST_LOG_PROB) for side in (source, target)
        )
        masks, phrases = correspondence.link_masks(source, target), None
        if source.spans is not None and target.spans is not None:
            phrases = Phrases.of(source.spans, target.spans, blocks.chart)
        return cls((first, second), blocks, masks, phrases)

    @property
    def names(self) -> list[str]:
        """Of θ's entries."""
        of_phrases = OF_PHRASES if self.phrases else ()
        return [*PARSERS, *self.blocks.names, *correspondence.NAMES, *of_phrases]

    def split(self, theta: Floats) -> Theta:
        groups = PARSERS, self.blocks.names, correspondence.NAMES, SPAN_PARSERS
        return Theta(*np.split(theta, np.cumsum(list(map(len, groups)))))

    def structures(self, itg: bool = True) -> list[Structure]:
        """Of the factors. Without the `itg`, each link is decided alone."""
        alignments: Structure = (self.phrases or self.blocks.chart).forest
        if not itg:
            sizes = self.to_leaves(np.ones(self.blocks.chart.shape))
            alignments = Independent(sizes == 1)
        charts = [PhraseTrees()] * (2 if self.phrases else 0)
        return [DependencyTrees(), DependencyTrees(), alignments, *charts]

    def own_scores(self, theta: Floats) -> list[Floats]:
        """Each factor's, without the others."""
        weights, spans = self.split(theta), self.phrases.spans if self.phrases else ()
        return [
            *(w * arcs for w, arcs in zip(weights.parsers, self.arcs)),
            self._with_bispans(self.blocks.features @ weights.blocks),
            *(w * own for w, own in zip(weights.span_parsers, spans)),
        ]

    def couplings(self, theta: Floats) -> list[Coupling]:
        """The groups of features that take parts of several factors."""
        weights = self.split(theta)
        found = [
            Coupling(
                (*ARCS, ALIGNMENT),
                weights.correspondence,
                self._corresponding,
                self._corresponding_pull,
            )
        ]
        if self.phrases:
            pair = self._synchronised, self._synchronised_pull
            found.append(Coupling((*SPANS, ALIGNMENT), weights.synchronisation, *pair))
        return found

    def expected_features(self, marginals: list[Floats]) -> Floats:
        """E[φ], from each factor's marginals."""
        parts: list[Any] = [
            list(map(np.vdot, self.arcs, marginals)),
            marginals[ALIGNMENT][: len(self.blocks.cells)] @ self.blocks.features,
            self._corresponding(marginals),
        ]
        if self.phrases:
            parts.append(list(map(np.vdot, self.phrases.spans, marginals[SPANS[0] :])))
            parts.append(self._synchronised(marginals))
        return np.concatenate(parts)

    def links(self, marginals: list[Floats]) -> Floats:
        return self.blocks.to_links(marginals[ALIGNMENT][: len(self.blocks.cells)])

    def to_leaves(self, of_links: Floats) -> Floats:
        return self._with_bispans(self.blocks.to_blocks(of_links))

    def _with_bispans(self, of_blocks: Floats) -> Floats:
        if not self.phrases:
            return of_blocks
        return np.concatenate([of_blocks, np.zeros(len(self.phrases.bispans))])

    def _corresponding(self, marginals: list[Floats]) -> Floats:
        grids = marginals[0], marginals[1], self.links(marginals)
        return correspondence.expected_counts(*grids, self.masks)

    def _corresponding_pull(
        self, marginals: list[Floats], weights: Floats, k: int
    ) -> Floats:
        grids = marginals[0], marginals[1], self.links(marginals)
        pull = correspondence.gradient(grids, self.masks, weights, k)
        return self.to_leaves(pull) if k == ALIGNMENT else pull

    def _synchronised(self, marginals: list[Floats]) -> Floats:
        return synchronisation.expected_counts(*self._of_phrases(marginals))

    def _synchronised_pull(
        self, marginals: list[Floats], weights: Floats, k: int
    ) -> Floats:
        place = (*SPANS, ALIGNMENT).index(k)
        pull = synchronisation.gradient(*self._of_phrases(marginals), weights, place)
        return np.pad(pull, (len(self.blocks.cells), 0)) if k == ALIGNMENT else pull

    def _of_phrases(
        self, marginals: list[Floats]
    ) -> tuple[Floats, Floats, Floats, Any]:
        assert self.phrases
        chosen = marginals[ALIGNMENT][len(self.blocks.cells) :]
        return marginals[SPANS[0]], marginals[SPANS[1]], chosen, self.phrases.bispans
