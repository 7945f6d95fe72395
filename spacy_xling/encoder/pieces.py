"""From words to the encoder's pieces, and from sentences to its windows."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from tokenizers import Tokenizer

from ..limits import MAX_WORD_PIECES

# WordPiece gives up on longer words, and the rest would be cut off anyway.
_MAX_WORD_CHARS = 100


class Window(NamedTuple):
    """The encoder reads words `start:stop`, and gives vectors to `first:last`."""

    start: int
    first: int
    last: int
    stop: int


class Vocabulary(NamedTuple):
    """All that we need of a Hugging Face tokenizer, which is slow to copy and load."""

    backend: Tokenizer
    special: list[str]
    unknown: str | None
    max_pieces: int

    @property
    def unknown_id(self) -> int | None:
        return self.backend.token_to_id(self.unknown) if self.unknown else None

    def to_plain(self) -> list[Any]:
        return [self.backend.to_str(), *self[1:]]

    @classmethod
    def from_plain(cls, plain: list[Any]) -> Self:
        return cls(Tokenizer.from_str(plain[0]), *plain[1:])

    def frame(self) -> tuple[list[int], list[int]]:
        """The special pieces before and after a sentence."""
        probe = self.backend.encode("a")
        ids, special = probe.ids, probe.special_tokens_mask
        return ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]


def word_pieces(vocabulary: Vocabulary, words: Iterable[str]) -> dict[str, list[int]]:
    """The piece IDs of each distinct word: at least one, and none of them special."""
    backend, unknown = vocabulary.backend, vocabulary.unknown_id
    backend.encode_special_tokens = True  # as ordinary text
    special = set(map(backend.token_to_id, vocabulary.special)) - {unknown}
    space = backend.token_to_id("▁")

    def split(text: str) -> list[int]:
        # One by one: the threads of a batch would compete with torch's.
        return backend.encode(f" {text}", add_special_tokens=False).ids

    pieces = {}
    for word in dict.fromkeys(words):
        text = unicodedata.normalize("NFC", word)[:_MAX_WORD_CHARS]
        ids = split(text)
        if special.intersection(ids):  # SentencePiece vocabularies contain "</s>"
            ids = split(" ".join(text))
        if ids and ids[0] == space and not _follows_a_space(text):
            ids = ids[1:]
        pieces[word] = ids[:MAX_WORD_PIECES] or [unknown or 0]
    return pieces


def _follows_a_space(word: str) -> bool:
    """False for punctuation and for Chinese or Japanese characters.

    A piece for the space before them is rare in the encoder's own training text.
    """
    return word[:1].isalnum() and unicodedata.east_asian_width(word[0]) != "W"


def windows(sizes: Sequence[int], limit: int) -> Iterator[Window]:
    """Cover a sentence whose words have `sizes` pieces with windows of `limit` pieces.

    Each word gets its vector from one window, with an eighth of the limit as context
    on either side.
    """

    def reach(origin: int, step: int, budget: int) -> int:
        """The number of words from `origin` on that fit into the budget."""
        count = 0
        while 0 <= (i := origin + step * count) < len(sizes) and sizes[i] <= budget:
            budget -= sizes[i]
            count += 1
        return count

    if 0 < sum(sizes) <= limit:
        yield Window(0, 0, len(sizes), len(sizes))
        return
    first = 0
    while first < len(sizes):
        start = first - reach(first - 1, -1, limit // 8)
        stop = max(start + reach(start, 1, limit), first + 1)
        last = stop
        if stop < len(sizes):
            last = max(stop - reach(stop - 1, -1, limit // 8), first + 1)
        yield Window(start, first, last, stop)
        first = last
