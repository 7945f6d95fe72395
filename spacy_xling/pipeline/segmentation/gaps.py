"""The gaps in a text at which a sentence might start."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from ...letters import is_word_char
from .characters import UNSPACED, shape
from .typography import ADDRESS, TERMINAL

_CLOSERS = r"[\p{Pe}\p{Pf}]{0,3}"
# A sentence may start after punctuation and a space. Some scripts need no space.
_GAP = regex.compile(
    r"[^\w\s,]\K(?:\s+(?=\S)"
    rf"|(?<=([。！？；｡]|{UNSPACED.pattern}\W?[.!?;．]){_CLOSERS})"
    r"(?=[^\s\p{Sentence_Terminal}\p{Pe}\p{Pf}])"
    rf"|(?<=[.!?;]{_CLOSERS})(?={UNSPACED.pattern}))"
)
_TAIL = regex.compile(r"(?r)\W*$")
_LEAD = regex.compile(r"(\W*)(\w*)")
_OPENS = regex.compile(r" [\p{Ps}«]$")
_CLOSES = regex.compile(r"[\p{Sentence_Terminal},;\p{Pe}»”]+")
_NUMBER = regex.compile(r"\W*(?:\d+[\-–/.,:])*(\d+)")
_ORDINAL = regex.compile(r"\W*(?:\d{1,2}\.[\-–/]?)*\d{1,2}|\W*\d{3}")


class Gap(NamedTuple):
    """In `am 3. "Mai`, `earlier` is am, `stem` 3, `tail` the stop and `word` Mai."""

    end: int  # the offset of what follows
    earlier: str
    stem: str
    tail: str
    lead: str  # the punctuation before `word`
    word: str
    after: str  # all of the next chunk of text

    @property
    def bare(self) -> str:
        """The stem without the punctuation before it."""
        return self.stem[len(_LEAD.match(self.stem)[1]) :]

    @property
    def is_terminal(self) -> bool:
        return bool(TERMINAL.search(self.tail))

    @property
    def is_amid_marks(self) -> bool:
        """Whether a mark opens just before it or closes just after, as in `non ! »`."""
        return bool(_OPENS.search(self.tail) or _CLOSES.fullmatch(self.after))

    @property
    def digits(self) -> int:
        """How many stand before a plain stop. A date's are those of its last part."""
        number = _NUMBER.fullmatch(self.stem) if self.tail == "." else None
        return len(number[1]) if number else 0

    @property
    def may_be_ordinal(self) -> bool:
        """Unlike a year, a score such as `3:2` or a sum such as `15.000`."""
        return self.tail == "." and bool(_ORDINAL.fullmatch(self.stem))

    @property
    def left(self) -> str:
        return shape(self.stem)[-4:] + self.tail

    @property
    def right(self) -> str:
        return self.lead + shape(self.word[:1])


def gaps(text: str) -> Iterator[Gap]:
    for gap in _GAP.finditer(text):
        start, end = gap.span()
        if not (before := text[max(start - 60, 0) : start].split()):
            continue
        earlier, last = ["", *before][-2:]
        last = last[-20:]
        # Spaced punctuation belongs to the word before it, as in `non ! »`.
        if not any(map(is_word_char, last)):
            earlier, last = "", f"{earlier[-20:]} {last}"
        after = text[end : end + 40].split()[:2]
        if ADDRESS.match(text, end):  # it is in lower case even at a start
            after = ["Address"]
        tail = _TAIL.search(last).group()
        lead, word = _LEAD.match(" ".join(after)).groups()
        stem = last[: len(last) - len(tail)]
        yield Gap(end, earlier, stem, tail[-4:], lead[:3], word, "".join(after[:1]))
