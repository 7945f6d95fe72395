"""From words to the encoder's pieces, and from sentences to its windows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

from anyascii import anyascii
from tokenizers import Tokenizer

from ..letters import is_spelt, plain_letters
from ..limits import MAX_WORD_PIECES
from ..ud import word_form

# WordPiece gives up on longer words, and the rest would be cut off anyway.
_MAX_WORD_CHARS = 100
# What follows the script in a character's name, as in OL CHIKI LETTER LA.
_SCRIPT = re.compile(r" (?:SMALL|CAPITAL|LETTER|SYLLAB|VOWEL|SIGN|UNIFIED|CONSONANT)")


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
    # Whether words are read in their usual case, and unknown letters in Latin ones. A
    # stored model that says nothing of it has learned from words as they are written.
    respells: bool = False

    @property
    def unknown_id(self) -> int | None:
        return self.backend.token_to_id(self.unknown) if self.unknown else None

    def to_plain(self) -> list[Any]:
        return [self.backend.to_str(), *self[1:]]

    @classmethod
    def from_plain(cls, plain: list[Any]) -> Self:
        return cls(Tokenizer.from_str(plain[0]), *plain[1:])

    def split(self, word: str) -> list[int]:
        """One by one: the threads of a batch would compete with torch's."""
        return self.backend.encode(f" {word}", add_special_tokens=False).ids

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

    split, known = vocabulary.split, speller(vocabulary)

    pieces = {}
    for word in dict.fromkeys(words):
        text = plain_letters(word_form(word))[:_MAX_WORD_CHARS]
        ids = split(text)
        if unknown in ids:
            ids = split(text := "".join(map(known, text))[:_MAX_WORD_CHARS])
        if special.intersection(ids):  # SentencePiece vocabularies contain "</s>"
            ids = split(" ".join(text))
        if ids and ids[0] == space and not _follows_a_space(text):
            ids = ids[1:]
        pieces[word] = ids[:MAX_WORD_PIECES] or [unknown or 0]
    return pieces


def speller(vocabulary: Vocabulary) -> Callable[[str], str]:
    """Gives Latin letters for a character that has no piece, and any other as it is."""

    @cache
    def spelt(char: str) -> str:
        is_symbol = unicodedata.category(char).startswith("S")  # whose name is a word
        ids = vocabulary.split(f"{char} a{char}")  # at a word's start, and inside one
        is_lacking = vocabulary.respells and vocabulary.unknown_id in ids
        return anyascii(char) if is_lacking and not is_symbol else char

    return spelt


def lacking_script(vocabulary: Vocabulary, words: Iterable[str]) -> str | None:
    """For a message: their script, if most of them have a letter without a piece.

    Words with a letter of ASCII do not count, since every encoder reads that script.
    """
    spelt = list(filter(is_spelt, words))
    plain = vocabulary._replace(respells=False)

    def unknown(texts: Iterable[str]) -> list[str]:
        pieces = word_pieces(plain, texts).items()
        return [text for text, ids in pieces if plain.unknown_id in ids]

    foreign = (word for word in spelt if not any(map(str.isascii, word)))
    if len(words := unknown(foreign)) <= len(set(spelt)) / 2:
        return None
    names = (unicodedata.name(char, "") for char in unknown("".join(words)))
    scripts = Counter(_SCRIPT.split(name)[0].title() for name in names)
    name = max(filter(None, scripts), key=scripts.__getitem__, default="")
    return f"the {name} script" if name else "this script"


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
