"""What the text near a place shows of its writer's habits.

Only the same paragraph counts, and only so much of it, so that a long text is cut
alike whether it is read whole or in pieces.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property

import regex

from . import capitals
from .abbreviations import Looks, looks
from .typography import AFTER_BLANK_LINE

NEARBY = 500  # characters on either side
MOSTLY = 2  # a habit outnumbers its exceptions so many times

_STOP = r"\p{Sentence_Terminal}"
_CAPITAL = regex.compile(r"\p{Lu}")
_CAPITAL_START = regex.compile(rf"(?:^|[{_STOP}\n])\W{{0,6}}+\K\p{{Lu}}")
_SMALL_START = regex.compile(rf"(?:^|{_STOP}\s|\n\n)\W{{0,6}}+\K\p{{Ll}}")
_OWN_STOP = regex.compile(rf"(?V1)[{_STOP}--[.?!․؟‼‽⁇⁈⁉？！．፧]]")
_SURE_SMALL_START = regex.compile(rf"{_STOP}(?<=\p{{L}}{{5}}.)\s++\K\p{{Ll}}")
_DOTTED_WORD = regex.compile(r"\.(?!\S)(?<=(?<![\w.])(?P<word>[\p{L}\p{M}]{1,30})\.)")
_NAME = regex.compile(r"(?<=\w )\p{Lu}[\p{L}\p{M}]*+")
_ORDINAL = regex.compile(r"\.(?<=\w \d{1,2}\.) \p{Ll}")
# A word that has no stop after it, or whose stop is the last of a paragraph.
_WHOLE_WORD = regex.compile(r"(?<![\w.])[\p{L}\p{M}]++(?!\.(?!\s*+$|\s*?\n\s*?\n))")
_WORDS = Looks.WORD, Looks.SYLLABLE


class Surroundings:
    """It searches the text only for what it is asked, and once."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[regex.Pattern, list[int]] = {}
        self._words: dict[regex.Pattern, dict[str, list[int]]] = {}

    def is_in_capitals(self, at: int) -> bool:
        return bisect_right(self._passage_edges, at) % 2 == 1

    def lacks_capitals(self, at: int) -> bool:
        """Whether sentences start with small letters here, though names may not."""
        if starts := self._count(_CAPITAL_START, at):
            return self._count(_SURE_SMALL_START, at) > MOSTLY * starts
        return not self._count(_CAPITAL, at) or self._count(_SMALL_START, at) > 1

    def has_own_stop(self, at: int) -> bool:
        """Whether sentences end in another mark than the dot, such as the danda."""
        own = self._count(_OWN_STOP, at)
        return own > 0 and own > MOSTLY * (self._near(self._full_stops, at) - 1)

    def has_ordinals(self, at: int) -> bool:
        return self._count(_ORDINAL, at) > 0

    def has_word(self, word: str, at: int) -> bool:
        """Whether it stands here as a whole word, which no stop shortens."""
        return self._near(self._places(_WHOLE_WORD).get(word, []), at) > 0

    def has_name(self, word: str, at: int) -> bool:
        """Whether it has its capital inside a sentence too."""
        return self._near(self._places(_NAME).get(word, []), at) > 0

    @cached_property
    def _full_stops(self) -> list[int]:
        dots = _DOTTED_WORD.finditer(self.text)
        return [dot.start() for dot in dots if looks(dot["word"]) in _WORDS]

    @cached_property
    def _passage_edges(self) -> list[int]:
        return [edge for span in capitals.passages(self.text) for edge in span]

    @cached_property
    def _paragraphs(self) -> list[int]:
        starts = (match.end() for match in AFTER_BLANK_LINE.finditer(self.text))
        return [0, *starts, len(self.text) + 1]

    def _places(self, pattern: regex.Pattern) -> dict[str, list[int]]:
        if pattern not in self._words:
            places = self._words[pattern] = defaultdict[str, list[int]](list)
            for word in pattern.finditer(self.text):
                places[word.group()].append(word.start())
        return self._words[pattern]

    def _count(self, pattern: regex.Pattern, at: int) -> int:
        if pattern not in self._found:
            self._found[pattern] = [m.start() for m in pattern.finditer(self.text)]
        return self._near(self._found[pattern], at)

    def _near(self, places: list[int], at: int) -> int:
        number = bisect_right(self._paragraphs, at)
        start = max(at - NEARBY, self._paragraphs[number - 1])
        end = min(at + NEARBY, self._paragraphs[number])
        return bisect_left(places, end) - bisect_left(places, start)
