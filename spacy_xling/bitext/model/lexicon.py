"""Which words translate which, as learned from the pairs themselves.

There is an HMM for each direction, and both learn from the product of their posteriors,
after Liang, Taskar and Klein (2006). A side is 0 for the source and 1 for the target.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...letters import plain_letters, without_diacritics
from ...limits import MAX_LEXICON_CELLS, MAX_PAIR_WORDS, MIN_LEXICON_PAIRS
from ...structures.hmm import UNLINKED, link_posteriors
from .sides import Floats

ROUNDS = 4  # without regard to word order, as in IBM model 1, and as many with it
REACH = 7  # the longest jump with a weight of its own
STEM = 4  # letters
SMOOTHING = 0.3  # a word's links are taken to include so many random ones
SAME = 2.0  # and so many to its own spelling
NEGLIGIBLE = 1e-4  # a count that is not kept

Keys = NDArray[np.uint64]
Pair = tuple[Sequence[str], Sequence[str]]


class LexicalLinks(NamedTuple):
    """Each is (source, target)."""

    by_row: Floats  # the chance that the source's word comes from the target's
    by_column: Floats
    counts: Floats  # how often their stems were linked in all

    @property
    def mutual(self) -> Floats:
        return np.sqrt(self.by_row * self.by_column)


class Counter(NamedTuple):
    keys: Keys  # sorted
    values: Floats

    def at(self, keys: Keys) -> Floats:
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.values[places], 0.0)


class Counts(NamedTuple):
    """Under one spelling. All but the first have a Counter for each side."""

    links: Counter
    linked: list[Counter]
    unlinked: list[Counter]


class Spelt(NamedTuple):
    """Some pairs under one spelling. A cell is a source word with a target word."""

    words: Keys  # each once
    tokens: list[NDArray[np.intp]]  # each side's words, as places in `words`
    couples: Keys  # each distinct cell's
    members: list[NDArray[np.intp]]  # its word on each side
    cells: NDArray[np.intp]  # as places in `couples`

    @classmethod
    def of(cls, pairs: Sequence[Pair], key: Callable[[str], int]) -> Self:
        sides = [
            [
                np.array([key(w) ^ k * _is_short(w) << 63 for w in s], np.uint64)
                for s in side
            ]
            for k, side in enumerate(zip(*pairs))
        ]
        words = np.unique(np.concatenate([*sides[0], *sides[1]]))
        places = [[np.searchsorted(words, s) for s in side] for side in sides]
        grids = [(a[:, None] * len(words) + b).ravel() for a, b in zip(*places)]
        distinct, cells = np.unique(np.concatenate(grids), return_inverse=True)
        a, b = np.divmod(distinct, len(words))
        # The halves of two hashes, so that these are sorted as well.
        couples = words[a] >> np.uint64(32) << np.uint64(32) | words[b] >> np.uint64(32)
        return cls(words, list(map(np.concatenate, places)), couples, [a, b], cells)

    def chances(self, counts: Counts | None, side: int) -> tuple[Floats, Floats]:
        """Of that side's word: in each cell from the other word, and from none."""
        links, linked, unlinked = np.zeros(len(self.couples)), [], []
        for k in 0, 1:
            nothing = np.zeros(len(self.words))
            linked.append(counts.linked[k].at(self.words) if counts else nothing)
            unlinked.append(counts.unlinked[k].at(self.words) if counts else nothing)
        total = len(self.words)
        if counts:
            links, total = (
                counts.links.at(self.couples),
                counts.unlinked[side].values.sum(),
            )
        alone = (unlinked[side] + 1e-2) / (total + 1)
        own, other = self.members[side], self.members[1 - side]
        links = links + SAME * (own == other) + SMOOTHING * alone[own]
        given = links / (linked[1 - side][other] + SMOOTHING + SAME * (own == other))
        return given[self.cells], alone[self.tokens[side]]

    def counted(self, links: Floats, unlinked: list[Floats]) -> Counts:
        """From each cell's and each token's expected count."""
        size, links = len(self.words), np.bincount(self.cells, links).astype(float)
        kept = links >= min(NEGLIGIBLE, links.max())

        def by_word(
            places: Iterable[NDArray[np.intp]], *values: Floats
        ) -> list[Counter]:
            sums = (
                np.bincount(*each, size).astype(float) for each in zip(places, values)
            )
            return [Counter(self.words, each) for each in sums]

        return Counts(
            Counter(self.couples[kept], links[kept]),
            by_word(self.members, links, links),
            by_word(self.tokens, *unlinked),
        )


def _is_short(word: str) -> bool:
    """Two languages share such a word by chance, so it gets a key for each side."""
    return len(word) < 3 and word.lower() != word.upper()


@lru_cache(maxsize=50_000)
def _form(word: str) -> int:
    return hash_string(plain_letters(word).lower())


@lru_cache(maxsize=50_000)
def _stem(word: str) -> int:
    return hash_string(without_diacritics(plain_letters(word).lower())[:STEM])


SPELLINGS = _form, _stem


class Lexicon(NamedTuple):
    """A word's chance is the geometric mean of those under each spelling."""

    counts: Sequence[Counts]
    jumps: Floats  # for each side

    @classmethod
    def learn(cls, pairs: Iterable[Pair]) -> Self | None:
        """From the first pairs, up to the limit. None if they are too few."""
        taken, cells = [], 0
        for pair in pairs:
            if all(0 < len(side) <= MAX_PAIR_WORDS for side in pair):
                taken.append(pair)
                if (cells := cells + len(pair[0]) * len(pair[1])) > MAX_LEXICON_CELLS:
                    break
        if len(taken) < MIN_LEXICON_PAIRS:
            return None
        spelt = [Spelt.of(taken, key) for key in SPELLINGS]
        lexicon = cls([], np.ones((2, 2 * REACH + 1)))
        for number in range(2 * ROUNDS):
            jumps = np.ones_like(lexicon.jumps)
            links, unlinked = lexicon._expect(taken, spelt, jumps, number >= ROUNDS)
            agreed = links[0] * links[1]
            lexicon = cls([each.counted(agreed, unlinked) for each in spelt], jumps)
        return lexicon

    def links(self, source: Sequence[str], target: Sequence[str]) -> LexicalLinks:
        pairs = [(source, target)]
        *_, stems = spelt = [Spelt.of(pairs, key) for key in SPELLINGS]
        links, _ = self._expect(pairs, spelt, np.ones_like(self.jumps), ordered=True)
        counts = self.counts[-1].links.at(stems.couples)[stems.cells]
        return LexicalLinks(*(x.reshape(len(source), -1) for x in (*links, counts)))

    def save(self, path: Path) -> None:
        counters = (c for x in self.counts for c in (x.links, *x.linked, *x.unlinked))
        arrays = [self.jumps, *(array for counter in counters for array in counter)]
        safetensors.numpy.save_file({str(i): x for i, x in enumerate(arrays)}, path)

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = safetensors.numpy.load_file(path)
        jumps, *arrays = (stored[str(i)] for i in range(len(stored)))
        c = list(map(Counter, arrays[::2], arrays[1::2]))
        starts = range(0, len(c), 5)
        return cls(
            [Counts(c[i], c[i + 1 : i + 3], c[i + 3 : i + 5]) for i in starts], jumps
        )

    def _expect(
        self, pairs: Sequence[Pair], spelt: list[Spelt], jumps: Floats, ordered: bool
    ) -> tuple[list[Floats], list[Floats]]:
        """For each side: each cell's posterior, and each word's of having no link."""
        links, unlinked = [], []
        for side in 0, 1:
            counts: Sequence[Any] = self.counts or [None] * len(spelt)
            found = zip(*(x.chances(own, side) for x, own in zip(spelt, counts)))
            cells, alone = (np.sqrt(form * stem) for form, stem in found)
            cell = token = 0
            for source, target in pairs:
                grid = cells[cell : (cell := cell + len(source) * len(target))]
                grid = grid.reshape(len(source), -1)
                grid = grid.T if side else grid
                own = alone[token : (token := token + len(grid))]
                if ordered:
                    weights = self.jumps[side], jumps[side]
                    grid[:] = link_posteriors(grid.copy(), own, *weights)
                else:
                    none = own * grid.shape[1] * UNLINKED / (1 - UNLINKED)
                    grid /= (grid.sum(1) + none)[:, None]
                own[:] = 1 - grid.sum(1)
            links.append(cells)
            unlinked.append(alone.clip(min=0))
        return links, unlinked
