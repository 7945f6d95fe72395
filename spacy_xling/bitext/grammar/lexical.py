"""What a corpus's links say of single words: lexical weights, and rare words' tags.

The weights are those of Koehn, Och and Marcu (2003). A word without a link counts as a
translation of nothing.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from ...formats.aligned_folder import Pair
from ...formats.conllu import Sentence
from ...formats.links import Link
from .rules import word_label

NOTHING = ""


class WordTable:
    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._given_foreign, self._given_english = _Direction(), _Direction()
        self._seen: Counter[str] = Counter()  # the foreign words
        self._tags: dict[str, str] = {}  # and the tag of each one's only English word
        for source, target, links in (pair for pair in pairs if pair[2]):
            english, foreign = _forms(source), _forms(target)
            self._given_foreign.add(english, foreign, links)
            self._given_english.add(foreign, english, _turned(links))
            self._seen.update(foreign)
            fertility, words = Counter(j for _, j in links), source.words
            for i, j in (link for link in links if fertility[link[1]] == 1):
                self._tags[foreign[j]] = word_label(words[i])

    def weights(self, pair: Pair) -> tuple[list[float], list[float]]:
        """The logarithm for each English word and for each foreign one.

        No link leaves a rule, so its own weights are the sums of its words'.
        """
        source, target, links = pair
        english, foreign = _forms(source), _forms(target)
        return (
            self._given_foreign.weights(english, foreign, links),
            self._given_english.weights(foreign, english, _turned(links)),
        )

    def tags_of_rare_words(self) -> Counter[str]:
        """Of those that occur once, which an unknown word is most like."""
        return Counter(tag for w, tag in self._tags.items() if self._seen[w] == 1)


class _Direction:
    """p(word | a word of the other side)."""

    def __init__(self) -> None:
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._totals: Counter[str] = Counter()

    def add(self, words: list[str], others: list[str], links: Collection[Link]) -> None:
        for word, origins in _origins(words, others, links):
            self._pairs.update((word, origin) for origin in origins)
            self._totals.update(origins)

    def weights(
        self, words: list[str], others: list[str], links: Collection[Link]
    ) -> list[float]:
        return [
            math.log(
                sum(self._pairs[word, x] / self._totals[x] for x in own) / len(own)
            )
            for word, own in _origins(words, others, links)
        ]


def _origins(
    words: list[str], others: list[str], links: Collection[Link]
) -> Iterator[tuple[str, list[str]]]:
    found: list[list[str]] = [[] for _ in words]
    for i, j in sorted(links):
        found[i].append(others[j])
    return ((word, own or [NOTHING]) for word, own in zip(words, found))


def _forms(sentence: Sentence) -> list[str]:
    return [word.form for word in sentence.words]


def _turned(links: Collection[Link]) -> list[Link]:
    return [(j, i) for i, j in links]
