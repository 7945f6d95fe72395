"""How alike the words of two sentences are. Each array is (source, target)."""

from typing import NamedTuple

import numpy as np

from .lexicon import LexicalLinks
from .sides import Floats, Side, unit

TEMPERATURE = 0.05
LEAST_POSTERIOR = 0.01  # the lexicon never rules a link out
LEXICAL_SHARE = 0.5  # of its evidence counts, beside an encoder that is fully trusted
FAMILIAR = 2.0  # a link's count


def _softmax(scores: Floats, axis: int) -> Floats:
    weights = np.exp((scores - scores.max(axis, keepdims=True)) / TEMPERATURE)
    return weights / weights.sum(axis, keepdims=True)


class Similarity(NamedTuple):
    source: Floats  # unit vectors of the encoder's top layer
    target: Floats
    cosine: Floats
    lexical: LexicalLinks | None
    score: Floats  # the cosine as far as it is trusted, with the lexicon's evidence
    by_row: Floats  # its softmax over the target's words
    by_column: Floats

    @classmethod
    def of(
        cls,
        source: Side,
        target: Side,
        lexical: LexicalLinks | None = None,
        trust: float = 1.0,
    ) -> "Similarity":
        a, b = unit(source.vectors[:, -1]), unit(target.vectors[:, -1])
        score = cosine = a @ b.T
        if lexical:
            evidence = TEMPERATURE * np.log(lexical.mutual + LEAST_POSTERIOR)
            score = trust * cosine + (1 - trust * (1 - LEXICAL_SHARE)) * evidence
        return cls(a, b, cosine, lexical, score, _softmax(score, 1), _softmax(score, 0))

    @property
    def mutual(self) -> Floats:
        return np.sqrt(self.by_row * self.by_column)

    @property
    def overall(self) -> float:
        """The mean cosine of a word with its best match, on the side that has less."""
        return _best_matches(self.cosine)

    @property
    def familiar(self) -> float:
        """The same for links that the lexicon has seen in other pairs too."""
        if not (lexical := self.lexical):
            return 0.0
        return _best_matches(lexical.mutual * (lexical.counts > FAMILIAR))


def _best_matches(scores: Floats) -> float:
    return float(min(scores.max(axis).mean() for axis in (0, 1)))


def spelling(source: list[str], target: list[str]) -> Floats:
    """The Dice coefficient of the words' pairs of letters."""
    a, b = (
        [set(zip(f" {w}", f"{w} ")) for w in map(str.lower, s)]
        for s in (source, target)
    )
    return np.array([[2 * len(x & y) / (len(x) + len(y)) for y in b] for x in a])
