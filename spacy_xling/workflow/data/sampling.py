"""Draws the pool of raw sentences, in one pass over text of any size."""

import hashlib
import heapq
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from spacy.util import minibatch

from ...letters import sentence_key

MIN_WORDS = 5
MAX_WORDS = 100
_MAX_CHARS = 5_000  # spares tokenising lines that are plainly too long
_CHUNK_LINES = 100_000  # are ranked at once, so that only the best get tokenised


class Drawn(NamedTuple):
    text: str
    words: list[str]


def draw_pool(
    texts: Iterable[str],
    to_words: Callable[[str], list[str]],
    *,
    size: int,
    seed: int,
    exclude: set[str],
) -> list[Drawn]:
    """Up to `size` distinct sentences, whose keys are not in `exclude`.

    Sentences rank by a seeded hash of their key, so the pool does not depend on the
    order of the files, and a smaller pool is the start of a larger one.
    """
    heap: list[tuple[int, Drawn]] = []  # the worst rank on top
    ranks: set[int] = set()
    for chunk in minibatch(_ranked(texts, seed, exclude), _CHUNK_LINES):
        for rank, text in sorted(chunk, key=itemgetter(0), reverse=True):
            if len(heap) == size and rank < heap[0][0]:
                break
            if rank in ranks:
                continue
            if MIN_WORDS <= len(words := to_words(text)) <= MAX_WORDS:
                ranks.add(rank)
                heapq.heappush(heap, (rank, Drawn(text, words)))
                if len(heap) > size:
                    ranks.remove(heapq.heappop(heap)[0])
    return [drawn for _, drawn in sorted(heap, reverse=True)]


def _ranked(
    texts: Iterable[str], seed: int, exclude: set[str]
) -> Iterator[tuple[int, str]]:
    for text in texts:
        if len(text) <= _MAX_CHARS and (key := sentence_key(text)) not in exclude:
            digest = hashlib.blake2b(f"{seed} {key}".encode(), digest_size=8).digest()
            yield int.from_bytes(digest), text
