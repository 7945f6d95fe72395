"""Draws the pool of raw sentences, in one pass and in memory for the pool alone."""

import hashlib
import heapq
from collections.abc import Callable, Iterable

from ...ud import nfc

MIN_WORDS = 5
MAX_WORDS = 100
_MAX_CHARS = 5_000  # spares tokenising lines that are plainly too long


def sentence_key(text: str) -> str:
    """Equal for sentences that differ only in case, spacing and punctuation."""
    return "".join(filter(str.isalnum, nfc(text).casefold()))


def draw_pool(
    texts: Iterable[str],
    to_words: Callable[[str], list[str]],
    *,
    size: int,
    seed: int,
    exclude: set[str],
) -> list[list[str]]:
    """The words of up to `size` distinct sentences, whose keys are not in `exclude`.

    Sentences rank by a seeded hash of their key, so the pool does not depend on the
    order of the files, and a smaller pool is the start of a larger one.
    """
    heap: list[tuple[int, list[str]]] = []  # the worst rank on top
    ranks: set[int] = set()
    for text in texts:
        key = sentence_key(text)
        digest = hashlib.blake2b(f"{seed} {key}".encode(), digest_size=8).digest()
        rank = int.from_bytes(digest)
        outranked = len(heap) == size and rank < heap[0][0]
        if outranked or rank in ranks or key in exclude or len(text) > _MAX_CHARS:
            continue
        if MIN_WORDS <= len(words := to_words(text)) <= MAX_WORDS:
            ranks.add(rank)
            heapq.heappush(heap, (rank, words))
            if len(heap) > size:
                ranks.remove(heapq.heappop(heap)[0])
    return [words for _, words in sorted(heap, reverse=True)]
