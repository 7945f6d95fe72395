"""How alike the words of two sentences are. Each array is (source, target)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .sides import Floats, Side

TEMPERATURE = 0.05


def unit(vectors: NDArray[np.floating]) -> Floats:
    vectors = vectors.astype(np.float64)
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def _softmax(scores: Floats, axis: int) -> Floats:
    weights = np.exp((scores - scores.max(axis, keepdims=True)) / TEMPERATURE)
    return weights / weights.sum(axis, keepdims=True)


class Similarity(NamedTuple):
    source: Floats  # unit vectors of the encoder's top layer
    target: Floats
    cosine: Floats
    by_row: Floats  # its softmax over the target's words
    by_column: Floats

    @classmethod
    def of(cls, source: Side, target: Side) -> "Similarity":
        a, b = unit(source.vectors[:, -1]), unit(target.vectors[:, -1])
        cosine = a @ b.T
        return cls(a, b, cosine, _softmax(cosine, 1), _softmax(cosine, 0))

    @property
    def mutual(self) -> Floats:
        return np.sqrt(self.by_row * self.by_column)

    @property
    def overall(self) -> float:
        """The mean cosine of a word with its best match, on the side that has less."""
        return float(min(self.cosine.max(axis).mean() for axis in (0, 1)))


def spelling(source: list[str], target: list[str]) -> Floats:
    """The Dice coefficient of the words' pairs of letters."""
    a, b = (
        [set(zip(f" {w}", f"{w} ")) for w in map(str.lower, s)]
        for s in (source, target)
    )
    return np.array([[2 * len(x & y) / (len(x) + len(y)) for y in b] for x in a])
