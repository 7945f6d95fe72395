"""What the joint model knows of one sentence of a pair, as arrays."""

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


class Side(NamedTuple):
    words: list[str]
    tags: NDArray[np.int64]  # indices into UPOS
    vectors: NDArray[np.floating]  # (words, layers, width), from the aligner's encoder
    arcs: Floats  # log p(head), of shape (words, 1 + words)
    relations: Floats  # (words, UD's relations): p(relation), whatever the head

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
