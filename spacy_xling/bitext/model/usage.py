"""What all the pairs together say about each of the target's words.

One link is weak evidence of a word's tag, but a hundred links of one word are not.
"""

from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import srsly

from ...letters import plain_letters
from ...ud import UPOS
from .sides import Floats, Side, unit

# Each language has its own particles, so such a link says little.
_VOTES = np.diag([0.3 if tag == "PART" else 1.0 for tag in UPOS])


class Uses(NamedTuple):
    """Sums over each word's occurrences. Every array has a row for each word."""

    total: Floats
    linked: Floats  # those with a link
    found: Floats  # and those where the parser's own encoder finds one of the links
    own_tags: Floats  # the tagger's probabilities
    linked_tags: Floats  # the tags across its links

    @classmethod
    def of(cls, source: Side, own_tags: Floats, links: Floats) -> Self:
        """In one sentence, with nothing found yet."""
        parts = shares(links).T
        linked = parts.sum(1, keepdims=True)
        tags = parts @ _VOTES[source.tags]
        return cls(np.ones_like(linked), linked, 0 * linked, own_tags, tags)

    def finding(self, links: Floats, source: Floats, target: Floats) -> Self:
        """From an encoder's vectors of both sides."""
        a, b = (unit(vectors.mean(1, dtype=float)) for vectors in (source, target))
        best = (a @ b.T).argmax(0)
        return self._replace(found=links[best, range(len(best))][:, None])


class Usage:
    """Words that differ only in case count as one."""

    def __init__(self, rows: dict[str, Floats] | None = None) -> None:
        self.rows = rows or {}

    def add(self, words: list[str], uses: Uses) -> None:
        for key, row in zip(map(_key, words), np.hstack(uses)):
            self.rows[key] = self.rows.get(key, 0) + row

    def of(self, words: list[str]) -> Uses:
        nothing = np.zeros(3 + 2 * len(UPOS))
        rows = np.array([self.rows.get(_key(word), nothing) for word in words])
        return Uses(*np.hsplit(rows, [1, 2, 3, 3 + len(UPOS)]))

    def save(self, path: Path) -> None:
        srsly.write_msgpack(path, self.rows)

    @classmethod
    def load(cls, path: Path) -> Self:
        rows: Any = srsly.read_msgpack(path)
        return cls(rows)


def shares(links: Floats) -> Floats:
    """A word with several links divides its trust between them."""
    return links / links.sum(0).clip(min=1)


def _key(word: str) -> str:
    return plain_letters(word).lower()
