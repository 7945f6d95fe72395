"""Chooses the sentences that a user should correct, from a stream of any length."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Span

from ...extensions import confidence, token_words
from ...formats.sentence import Row, Sentence
from ...letters import sentence_key
from .corrected import Corrected, sentence_hash

CANDIDATES = 3000  # at least, that are held to choose from
DECAY = 0.3  # of a word's worth, with each chosen sentence that has it
NEAR = 0.7  # the share of their words that two near-duplicates have in common


class Candidate(NamedTuple):
    sentence: Sentence
    confidence: float
    doubts: list[float]  # each word's chance of a wrong head or relation
    given_tags: list[str]

    @classmethod
    def of(cls, sentence: Sentence, span: Span, given: list[Row] | None) -> "Candidate":
        words = [word for token in span for word in token_words(token)]
        doubts = [1 - word["head_prob"] * word["dep_prob"] for word in words]
        tags = [word.upos for word in given] if given else ["_"] * len(words)
        return cls(sentence, confidence(span) or 0.0, doubts, tags)


class LeastCertain:
    """The sentences of lowest confidence, but for those that would be work done twice.

    `learned` has the sentences that were corrected, and are not at hand.
    """

    def __init__(
        self,
        count: int,
        corrected: Iterable[Sentence] = (),
        learned: Corrected | None = None,
    ) -> None:
        self.count, self._corrected = count, list(corrected)
        self._done = (learned or Corrected()).plus(self._corrected)
        self._held: set[str] = set()
        self._heap: list[tuple[float, str, Candidate]] = []

    def add(self, candidate: Candidate) -> None:
        key = sentence_hash(candidate.sentence)
        if key not in self._held and candidate.sentence not in self._done:
            self._held.add(key)
            heapq.heappush(self._heap, (-self._rank(key, candidate), key, candidate))
            if len(self._heap) > max(CANDIDATES, 3 * self.count):
                self._held.remove(heapq.heappop(self._heap)[1])

    def chosen(self) -> list[Candidate]:
        """The best to correct comes first."""
        left = [candidate for *_, candidate in sorted(self._heap, reverse=True)]
        seen, chosen = list(map(_vocabulary, self._corrected)), []
        for candidate in self._in_order(left):
            own = _vocabulary(candidate.sentence)
            if all(len(own & other) < NEAR * len(own | other) for other in seen):
                seen.append(own)
                chosen.append(candidate)
            if len(chosen) == self.count:
                break
        return chosen

    def _rank(self, key: str, candidate: Candidate) -> float:
        """The lowest are held."""
        return candidate.confidence

    def _in_order(self, candidates: list[Candidate]) -> Iterable[Candidate]:
        return candidates


class MostUseful(LeastCertain):
    """The sentences whose words cause the most doubt all over the text.

    A sentence's worth is divided by its length, which is the work of correcting it.
    """

    def _rank(self, key: str, candidate: Candidate) -> float:
        """A hash draws a fair sample."""
        return int(key, 16)

    def _in_order(self, candidates: list[Candidate]) -> Iterator[Candidate]:
        worth: dict[str, float] = defaultdict(float)
        keys = []
        for sentence, _, doubts, _ in candidates:
            own = [word.form.lower() for word in sentence.words]
            keys.append(sorted(set(own)))
            for key, doubt in zip(own, doubts):
                worth[key] += doubt

        def entry(i: int) -> tuple[float, int]:
            return -sum(worth[key] for key in keys[i]) / len(candidates[i].doubts), i

        # Worth only falls, so an entry that is up to date and on top is the best.
        heap = sorted(map(entry, range(len(candidates))))
        while heap:
            i = heap[0][1]
            if heap[0] != entry(i):
                heapq.heapreplace(heap, entry(i))
                continue
            heapq.heappop(heap)
            yield candidates[i]
            for key in keys[i]:
                worth[key] *= DECAY


def _vocabulary(sentence: Sentence) -> set[str]:
    """Its tokens, with all numbers as one and without punctuation."""
    keys = (sentence_key(row.form) for row, _ in sentence.tokens)
    return {"0" if key.isdigit() else key for key in keys if key}
