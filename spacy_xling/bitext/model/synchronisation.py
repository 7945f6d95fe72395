"""Features that reward phrases for translating as units, and never force them to.

A bispan is a pair of spans that no link leaves. Each that the alignment chooses counts
by whether its sides are phrases, and of what kinds. Every feature takes at most one
part of each factor, so its expectation under the mean field is exactly a product of
marginals.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...structures.chart import Span, log_sum_exp
from .sides import Floats

# Few kinds, so that the weights carry over to other treebanks' labels.
KINDS = {
    "noun": "NP NML NX NAC WHNP QP CNP PN MPN DP",
    "verb": "VP CVP VZ VN",
    "adposition": "PP WHPP CPP",
    "clause": "S SBAR SBARQ SINV SQ RRC CS IP CP RPN",
    "adjective": "ADJP WHADJP AP CAP",
    "adverb": "ADVP WHADVP PRT AVP CAVP",
    "other": "",
}
LEAST_LOG_SHARE = -16.0  # of a kind in its span's score

_NUMBERS = {label: k for k, own in enumerate(KINDS.values()) for label in own.split()}
_PAIRS = tuple(f"{a} phrase with {b} phrase" for a in KINDS for b in KINDS)
BY_LABEL = frozenset(_PAIRS)
# What a phrase costs, with a counterpart or without. Links say nothing of these.
PHRASE_COSTS = "source phrase", "target phrase"
_OF_BISPAN = "bispan", "bispan of two words", "bispan's ratio of lengths"
_OF_SIDES = "both phrases", "same kind", "source phrase alone", "target phrase alone"
NAMES = (*PHRASE_COSTS, *_OF_BISPAN, *_OF_SIDES, *_PAIRS)


class ByKind(NamedTuple):
    """A span parser's scores by the labels' kinds. Each is (gaps, gaps, kinds)."""

    scores: Floats
    best: Any  # the kind's likeliest label
    shares: Floats  # and that label's probability within the kind

    @classmethod
    def of(cls, scores: Any, labels: Sequence[str]) -> "ByKind":
        """From (gaps, gaps, labels). A chain is of the kind of its lowest label."""
        kinds = np.array([_NUMBERS.get(x.split()[-1], len(KINDS) - 1) for x in labels])
        shape = *scores.shape[:2], len(KINDS)
        totals = np.full(shape, -np.inf)
        best, shares = np.zeros(shape, np.int32), np.zeros(shape)
        for kind in np.unique(kinds):
            own = scores[..., (numbers := np.flatnonzero(kinds == kind))]
            totals[..., kind] = log_sum_exp(own)
            best[..., kind] = numbers[own.argmax(-1)]
            shares[..., kind] = np.exp(own.max(-1) - totals[..., kind])
        least = totals.max(-1, keepdims=True) + LEAST_LOG_SHARE
        return cls(np.maximum(totals, least), best, shares)

    def label(self, span: Span, marginals: Floats) -> int:
        return int(self.best[span][(marginals[span] * self.shares[span]).argmax()])


def expected_counts(
    source: Floats, target: Floats, chosen: Floats, bispans: Any
) -> Floats:
    """The features of NAMES, from the marginals of both charts and of the bispans."""
    a, b = _sides(source, target, bispans)
    pairs = (a.T * chosen) @ b
    both = pairs.sum()
    alone = chosen @ a.sum(1) - both, chosen @ b.sum(1) - both
    return np.concatenate(
        [
            [source.sum(), target.sum()],
            chosen @ _own_features(bispans),
            [both, pairs.trace(), *alone],
            pairs.ravel(),
        ]
    )


def gradient(
    source: Floats,
    target: Floats,
    chosen: Floats,
    bispans: Any,
    weights: Floats,
    argument: int,
) -> Floats:
    """Of the weighted features, with respect to one of the first three arguments."""
    edges = np.cumsum([len(PHRASE_COSTS), len(_OF_BISPAN), len(_OF_SIDES)])
    costs, own, (both, same, *alone), pairs = np.split(weights, edges)
    table = pairs.reshape(len(KINDS), -1) + same * np.eye(len(KINDS))
    table += both - sum(alone)
    a, b = _sides(source, target, bispans)
    if argument == 2:
        of_sides = ((a @ table + alone[1]) * b).sum(1) + alone[0] * a.sum(1)
        return _own_features(bispans) @ own + of_sides
    pulls = (a @ table if argument else b @ table.T) + alone[argument]
    total = np.full_like((source, target)[argument], costs[argument])
    spans = bispans[:, 2 * argument], bispans[:, 2 * argument + 1]
    np.add.at(total, spans, chosen[:, None] * pulls)
    return total


def _sides(source: Floats, target: Floats, bispans: Any) -> tuple[Floats, Floats]:
    """(bispans, kinds) for each: the chance that this side is such a phrase."""
    start, stop, other_start, other_stop = bispans.T
    return source[start, stop], target[other_start, other_stop]


def _own_features(bispans: Any) -> Floats:
    a, b = (bispans[:, 1::2] - bispans[:, ::2]).T
    return np.stack([np.ones(len(a)), a + b == 2, np.abs(np.log(a / b))], axis=1)
