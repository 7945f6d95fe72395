"""Joins the lines of hard-wrapped text, so that none ends inside a sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex
from spacy.util import minibatch

from ...limits import MAX_LINE_CHARS
from .characters import UNSPACED, WORD, is_small
from .typography import BULLETS

STRETCH_LINES = 300  # are judged together, since a file may join texts of several kinds
FULL = 0.8  # a line is full if the next word takes it past this share of its neighbours

_STOP = regex.compile(r"[\p{Sentence_Terminal}…:|]")
_FINISHED = regex.compile(rf"(?r){_STOP.pattern}\W{{0,3}}(?:\[\w{{1,3}}\])*$")
_BROKEN = regex.compile(r"(?r)([\p{L}\p{M}]+)[-‐]$")
_SUSPENDED = regex.compile(r"[\p{L}\p{M}][-‐] ([\p{L}\p{M}]+)")  # `pre- and post-war`
_WIDE = regex.compile(rf"{UNSPACED.pattern}|[\u3000-\u303f\uff00-\uffef]")


class Break(NamedTuple):
    """The end of a line that has text."""

    line: str
    after: str  # the next line that has text, if any
    blanks: int  # the blank lines between them
    width: int  # of the longer of the lines next to it

    @property
    def is_full(self) -> bool:
        word = 1 if _WIDE.match(self.after) else len(self.after.partition(" ")[0])
        return len(self.line) + word >= FULL * self.width


def _is_open(line: str) -> bool:
    """Whether it stops without a sentence's punctuation."""
    return not _FINISHED.search(line[-20:])


def unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Sentences and paragraphs, with single spaces. Blank lines are left out."""
    parts: list[str] = []
    size = 0
    for stretch in _stretches(_breaks(lines)):
        for text, goes_on in _joints(stretch):
            parts.append(text)
            size += len(text)
            if not goes_on or size > MAX_LINE_CHARS:
                yield "".join(parts).strip()
                parts, size = [], 0


def _breaks(lines: Iterable[str]) -> Iterator[Break]:
    before, line, blanks = 0, "", 0
    for after in (" ".join(text.split()) for text in lines):
        if not after:
            blanks += 1
            continue
        if line:
            yield Break(line, after, blanks, max(before, len(after)))
        before, line, blanks = 0 if blanks else len(line), after, 0
    if line:
        yield Break(line, "", blanks, before)


def _stretches(breaks: Iterator[Break]) -> Iterator[list[Break]]:
    stretch: list[Break] = []
    for batch in minibatch(breaks, STRETCH_LINES):
        if stretch and len(batch) == STRETCH_LINES:  # a short rest joins the last
            yield stretch
            stretch = []
        stretch += batch
    yield stretch


def _joints(breaks: list[Break]) -> Iterator[tuple[str, bool]]:
    """Each line, ready to be joined to the next, and whether it should be."""
    # Text from a PDF may have a blank line after every line.
    spacing = int(sum(not each.blanks for each in breaks) < len(breaks) / 10)
    soft = [each for each in breaks if each.after and each.blanks <= spacing]
    wrapped = _is_wrapped(soft, [each.line for each in breaks])
    lengths = sorted(len(each.line) for each in soft if _is_open(each.line))
    least = lengths[len(lengths) // 2] / 2 if lengths else 0
    # Where sentences start with capitals, a small letter gives away any other break.
    firsts = [each.after[:1] for each in breaks if not _is_open(each.line)]
    firsts += [each.line[0] for each in breaks[:1]]
    has_capitals = sum(map(str.isupper, firsts)) > 3 * sum(map(is_small, firsts)) + 1
    hyphens = _Hyphens(breaks)

    for each in breaks:
        line, after, blanks, _ = each
        is_full = wrapped and each.is_full and len(line) >= least
        is_cut = has_capitals and _is_open(line) and is_small(after[:1])
        is_last = not after or after[0] in BULLETS or blanks > spacing * wrapped
        if is_last or not (is_full or is_cut):
            yield line, False
        elif line[-1] == "\u00ad" or _BROKEN.search(line[-30:]):
            yield hyphens.before(line, after), True
        else:
            is_unspaced = _WIDE.match(line[-1]) and _WIDE.match(after)
            yield line if is_unspaced else f"{line} ", True


def _is_wrapped(breaks: list[Break], lines: list[str]) -> bool:
    """Many wrapped lines stop in the middle of a sentence, and those are full."""
    cut = [each for each in breaks if _is_open(each.line)]
    return (
        len(cut) > len(breaks) / 5
        and sum(each.is_full for each in cut) >= 0.75 * len(cut)
        and sum(each.after[0].isupper() for each in cut) < 0.7 * len(cut)
        # Without stops, the lines are all that shows where sentences end.
        and sum(bool(_STOP.search(line)) for line in lines) > len(lines) / 10
    )


class _Hyphens:
    """Tells by the rest of the text what a hyphen at a line's end is."""

    def __init__(self, breaks: list[Break]) -> None:
        halves = [
            (first[1], second.group())
            for line, after, *_ in breaks
            if line[-1] in "-‐"
            and (first := _BROKEN.search(line[-30:]))
            and (second := WORD.match(after))
        ]
        text = "\n".join(each.line for each in breaks) if halves else ""
        words = Counter(WORD.findall(text))
        solid = sum(first + second in words for first, second in halves)
        self.are_added = solid > sum(f"{a}-{b}" in text for a, b in halves)
        self.conjunctions = set(_SUSPENDED.findall(text))
        if not self.are_added:
            least = max(words.total() / 100, 5)
            self.conjunctions |= {word for word, n in words.items() if n >= least}

    def before(self, line: str, after: str) -> str:
        word = WORD.match(after)
        if word and word.group() in self.conjunctions and line[-1] != "\u00ad":
            return f"{line} "
        return line[:-1] if self.are_added and is_small(after[0]) else line
