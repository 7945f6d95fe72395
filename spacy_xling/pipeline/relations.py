"""A parser's labels: UD's relations, and perhaps subtypes such as `nmod:poss`."""

from collections.abc import Container, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..ud import RELATIONS, ROOT, universal

Floats = NDArray[np.float32]

_NO_RELATION = "", "_", "root", ROOT


class Relations:
    """The outputs of a network. The subtypes come last, after `plain` relations.

    If only some subtypes are `shown`, any other counts for its plain relation.
    """

    def __init__(
        self, labels: Iterable[str], shown: Container[str] | None = None
    ) -> None:
        self.labels = tuple(labels)
        self.plain = sum(":" not in label for label in self.labels)
        self._index = {label: i for i, label in enumerate(self.labels)} | {"root": 0}
        self._parent = np.array([self._index[universal(r)] for r in self.labels])
        self.hidden = [
            i
            for i in range(self.plain, len(self.labels))
            if shown is not None and self.labels[i] not in shown
        ]

    @classmethod
    def covering(cls, found: Iterable[str], subtypes: bool) -> Self:
        """ROOT, UD's relations, and any others that were found."""
        found = {label for label in found if universal(label) not in _NO_RELATION}
        others = set(map(universal, found)) - set(RELATIONS)
        finer = [label for label in found if subtypes and ":" in label]
        return cls([ROOT, *RELATIONS, *sorted(others), *sorted(finer)])

    def summed(self, probs: Floats) -> Floats:
        """From each label's probability to each relation's, in the last axis."""
        total = probs[..., : self.plain].copy()
        for subtype in range(self.plain, len(self.labels)):
            total[..., self._parent[subtype]] += probs[..., subtype]
        return total

    def shifted(self, log_probs: Floats, odds: Any) -> Floats:
        """Add log-odds to the first relations and their subtypes, and normalise."""
        odds = np.pad(odds, ((0, 0), (0, self.plain - odds.shape[1])))
        scores = log_probs + odds[:, self._parent].astype(np.float32)
        return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)

    def best(self, heads: Any, log_probs: Floats, subtypes: bool) -> tuple[Any, Floats]:
        """Each word's label and its probability.

        The relation is chosen first, so that `subtypes` never changes it.
        """
        probs, words = np.exp(log_probs), np.arange(len(heads))
        summed = self.summed(probs)
        best = np.where(heads == 0, 0, 1 + summed[:, 1:].argmax(axis=1))
        if not subtypes:
            return best, np.minimum(summed[words, best], 1)
        for subtype in self.hidden:
            probs[:, self._parent[subtype]] += probs[:, subtype]
            probs[:, subtype] = 0
        best = np.where(self._parent == best[:, None], probs, -1).argmax(axis=1)
        return best, np.minimum(probs[words, best], 1)

    def allowed(self, gold: list[str], marked: Container[str]) -> NDArray[np.bool_]:
        """(words, labels): which would be right, in a corpus that marks those subtypes.

        Where a corpus never marks `nmod:poss`, its `nmod` may well be one.
        """
        parents = np.array([self._index.get(universal(r), -1) for r in gold])
        unmarked = np.array([":" not in r or r not in marked for r in self.labels])
        allowed = (self._parent == parents[:, None]) & unmarked
        for word, label in enumerate(gold):
            if ":" in label and label in self._index:
                allowed[word] = False
                allowed[word, self._index[label]] = True
        return allowed
