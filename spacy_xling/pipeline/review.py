"""Chooses the sentences that a user should check."""

import heapq

from ..formats.conllu import Sentence


class LeastCertain:
    """Keeps the `count` sentences of lowest confidence."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._heap: list[tuple[float, int, Sentence]] = []

    def add(self, confidence: float, number: int, sentence: Sentence) -> None:
        heapq.heappush(self._heap, (-confidence, -number, sentence))
        if len(self._heap) > self.count:
            heapq.heappop(self._heap)

    def sentences(self) -> list[Sentence]:
        """The least certain first, each with its confidence as a comment."""
        listed = []
        for negated, _, sentence in sorted(self._heap, reverse=True):
            kept = [c for c in sentence.comments if not c.startswith("# confidence =")]
            comments = [*kept, f"# confidence = {-negated:.4f}"]
            listed.append(Sentence(comments, sentence.rows))
        return listed
