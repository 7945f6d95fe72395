"""What the joint model knows of one sentence of a pair, as arrays."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...ud import UPOS

Floats = NDArray[np.float64]

# Few classes, so that the weights carry over to other languages.
CLASSES = {
    "content": ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "INTJ", "SYM", "X"),
    "determiner": ("DET",),
    "adposition": ("ADP",),
    "pronoun": ("PRON",),
    "auxiliary": ("AUX",),
    "particle": ("PART", "SCONJ", "CCONJ"),
    "punctuation": ("PUNCT",),
}
_IN_CLASS = np.array(
    [[tag in tags for tags in CLASSES.values()] for tag in UPOS], float
)


class Fallback(StrEnum):
    """Why a pair's sides were parsed separately."""

    empty = "an empty side"
    too_long = "too long"
    no_translation = "no translation"


class Tree(NamedTuple):
    heads: list[int]
    marginals: Floats


class Bracketed(NamedTuple):
    spans: list[tuple[int, int]]
    marginals: Floats  # of all spans, for each kind of phrase


class Side(NamedTuple):
    words: list[str]
    tags: NDArray[np.int64]  # indices into UPOS
    vectors: NDArray[np.floating]  # (words, layers, width), from the aligner's encoder
    # Once it is parsed:
    arcs: Floats = np.empty(0)  # log p(head), of shape (words, 1 + words)
    relations: Floats = np.empty(0)  # p(relation) for each word, whatever its head
    spans: Floats | None = None  # a span parser's scores: (gaps, gaps, kinds of phrase)

    @property
    def classes(self) -> Floats:
        """(words, CLASSES), with a 1 in each row."""
        return _IN_CLASS[self.tags]

    @property
    def content(self) -> Floats:
        return self.classes[:, 0]

    @property
    def punctuation(self) -> Floats:
        return self.classes[:, -1]


def unit(vectors: NDArray[np.floating]) -> Floats:
    vectors = vectors.astype(np.float64)
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
