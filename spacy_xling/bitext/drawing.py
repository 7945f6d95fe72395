"""A pair as an SVG: the alignment grid, with trees along its edges."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..formats.aligned_folder import Trees
from ..formats.conllu import Row, Sentence
from ..formats.links import Link
from ..structures.phrases import Phrase, PhraseTree

# In pixels.
_WORD, _LABEL = 14, 10  # the font sizes
_ROW = 28  # the height of a source word's row
_LEVEL = 18  # from an arc of the target to the next above it
_PAD = 8

_INK, _GREY, _FAINT, _BLUE = "#222", "#666", "#ccc", "#3b6fb6"
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Arc(NamedTuple):
    head: int | None  # None above the root word
    dependent: int
    label: str
    level: int


class _Edge(NamedTuple):
    """Where a tree stands: its words are at `centres`, and its arcs rise from `base`.

    They rise by `step` for each level, upwards if it is the top edge, else leftwards.
    """

    centres: list[float]
    base: float
    step: float
    is_top: bool

    def point(self, along: float, height: float) -> tuple[float, float]:
        across = self.base - height
        return (along, across) if self.is_top else (across, along)

    def points(self, *corners: tuple[float, float]) -> str:
        return " ".join("{:.1f},{:.1f}".format(*self.point(*c)) for c in corners)


def draw_pair(
    source: Sentence,
    target: Sentence,
    links: Iterable[Link],
    trees: Trees = (None, None),
) -> str:
    """The source's words are the rows, and the target's are the columns.

    A side's arcs stand beside its words, and its phrases at the opposite edge.
    """
    row_phrases, column_phrases = map(_levels, trees)
    rows, columns = source.words, target.words
    row_arcs, column_arcs = _arcs(rows), _arcs(columns)
    step = _widest((arc.label for arc in row_arcs), _LABEL) / 2 + 2 * _PAD
    left = _PAD + step * (_height(row_arcs) + 1)
    top = _PAD + _LEVEL * (_height(column_arcs) + 0.5)
    words_width = _widest((word.form for word in rows), _WORD)
    tags_width = _widest((word.upos for word in rows), _LABEL)
    grid_left = left + words_width + tags_width + 3 * _PAD
    widths = _column_widths(columns, column_arcs, column_phrases)
    xs = list(accumulate(widths, initial=grid_left))
    ys = list(accumulate([_ROW] * len(rows), initial=top + 5 * _PAD))
    row_edge = _Edge(_centres(ys), left, step, is_top=False)
    column_edge = _Edge(_centres(xs), top, _LEVEL, is_top=True)

    parts = [*_grid(xs, ys, links)]
    for word, y in zip(rows, row_edge.centres):
        parts.append(_text(word.form, left + _PAD, y, _WORD, _INK, "start"))
        parts.append(_text(word.upos, grid_left - _PAD, y, _LABEL, _GREY, "end"))
    for word, x in zip(columns, column_edge.centres):
        parts.append(_text(word.form, x, top + 1.5 * _PAD, _WORD, _INK))
        parts.append(_text(word.upos, x, ys[0] - 1.25 * _PAD, _LABEL, _GREY))
    parts += [*_tree(row_arcs, row_edge), *_tree(column_arcs, column_edge)]
    wide = _widest((phrase.label for phrase, _ in row_phrases), _LABEL) + _PAD
    parts += _brackets(row_phrases, ys, _Edge([], xs[-1], -wide, is_top=False))
    parts += _brackets(column_phrases, xs, _Edge([], ys[-1], -_LEVEL, is_top=True))
    right, below = (
        max((level + 0.5 for _, level in own), default=0)
        for own in (row_phrases, column_phrases)
    )
    return _document(
        parts, xs[-1] + right * wide + _PAD, ys[-1] + below * _LEVEL + _PAD
    )


def _levels(tree: PhraseTree | None) -> list[tuple[Phrase, int]]:
    """Each phrase is one level beyond those inside it."""
    heights, found = [0] * len(tree.words if tree else ()), []
    for phrase in reversed(tree.phrases if tree else []):
        level = max(heights[phrase.start : phrase.stop]) + 1
        heights[phrase.start : phrase.stop] = [level] * (phrase.stop - phrase.start)
        found.append((phrase, level))
    return found


def _brackets(
    phrases: list[tuple[Phrase, int]], borders: list[float], edge: _Edge
) -> Iterator[str]:
    for (start, stop, label), level in phrases:
        first, last, height = borders[start] + 3, borders[stop] - 3, level * edge.step
        tips = height + 6
        line = edge.points((first, tips), (first, height), (last, height), (last, tips))
        yield f'<polyline class="phrase" points="{line}" fill="none" stroke="{_GREY}"/>'
        yield from _label(label, *edge.point((first + last) / 2, height))


def _label(label: str, x: float, y: float) -> Iterator[str]:
    width = _width(label, _LABEL) + 2
    yield _rectangle(x - width / 2, y - _LABEL / 2, width, _LABEL, "white")
    yield _text(label, x, y, _LABEL, _BLUE)


def _arcs(words: list[Row]) -> list[_Arc]:
    """Each arc is one level above the shorter ones it overlaps. The root is on top."""
    heads = {i: int(word.head) - 1 for i, word in enumerate(words) if word.head != "_"}
    roots = [i for i, head in heads.items() if head < 0]
    heights = [0] * len(words)  # over the gap after each word
    arcs = []
    for i in sorted(heads.keys() - roots, key=lambda i: (abs(heads[i] - i), i)):
        start, stop = sorted((i, heads[i]))
        level = max(heights[start:stop]) + 1
        heights[start:stop] = [level] * (stop - start)
        arcs.append(_Arc(heads[i], i, words[i].deprel, level))
    return arcs + [_Arc(None, i, words[i].deprel, max(heights) + 1) for i in roots]


def _height(arcs: list[_Arc]) -> int:
    return max((arc.level for arc in arcs), default=0)


def _column_widths(
    words: list[Row], arcs: list[_Arc], phrases: list[tuple[Phrase, int]]
) -> list[float]:
    """Room for the word, its tag, and the labels of its phrase and of a short arc."""
    widths = [max(_width(w.form, _WORD), _width(w.upos, _LABEL)) for w in words]
    for (start, stop, label), _ in phrases:
        if stop - start == 1:
            widths[start] = max(widths[start], _width(label, _LABEL) + _PAD)
    for arc in arcs:
        ends = [arc.dependent] if arc.head is None else [arc.dependent, arc.head]
        if max(ends) - min(ends) <= 1:
            for i in ends:
                widths[i] = max(widths[i], _width(arc.label, _LABEL) + _PAD)
    return [max(width + _PAD, _ROW) for width in widths]


def _centres(borders: list[float]) -> list[float]:
    return [(a + b) / 2 for a, b in pairwise(borders)]


def _grid(xs: list[float], ys: list[float], links: Iterable[Link]) -> Iterator[str]:
    yield '<g class="links">'
    for i, j in sorted(links):
        yield _rectangle(xs[j], ys[i], xs[j + 1] - xs[j], _ROW, _BLUE)
    yield "</g>"
    across = (f"M{xs[0]:.1f} {y:.1f}H{xs[-1]:.1f}" for y in ys)
    down = (f"M{x:.1f} {ys[0]:.1f}V{ys[-1]:.1f}" for x in xs)
    yield f'<path d="{"".join([*across, *down])}" fill="none" stroke="{_FAINT}"/>'


def _tree(arcs: list[_Arc], edge: _Edge) -> Iterator[str]:
    """The labels come last, so that no line runs through one."""
    labels: list[str] = []
    for arc in arcs:
        start = end = edge.centres[arc.dependent]
        height = arc.level * edge.step
        corners = [(end, height), (end, 5.0)]
        if arc.head is not None:
            start = edge.centres[arc.head] + (5 if arc.head < arc.dependent else -5)
            corners = [(start, 0.0), (start, height), *corners]
        line, tip = edge.points(*corners), [(end - 3, 6), (end + 3, 6), (end, 0)]
        yield f'<polyline points="{line}" fill="none" stroke="{_GREY}"/>'
        yield f'<polygon points="{edge.points(*tip)}" fill="{_GREY}"/>'
        labels += _label(arc.label, *edge.point((start + end) / 2, height))
    yield from labels


def _widest(texts: Iterable[str], size: int) -> float:
    return max((_width(text, size) for text in texts), default=0)


def _width(text: str, size: int) -> float:
    """A generous guess, since the viewer chooses the font."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in ("W", "F") or character in "mwMW@%":
        return 1
    return 0.75 if character.isupper() else 0.62


def _text(
    text: str, x: float, y: float, size: int, colour: str, anchor: str = "middle"
) -> str:
    """Text whose middle is at the height `y`."""
    safe = html.escape(_NOT_XML.sub("\ufffd", text))
    return (
        f'<text x="{x:.1f}" y="{y + size / 3:.1f}" font-size="{size}" '
        f'fill="{colour}" text-anchor="{anchor}">{safe}</text>'
    )


def _rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'fill="{colour}"/>'
    )


def _document(parts: list[str], width: float, height: float) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.1f}" '
        f'height="{height:.1f}" viewBox="0 0 {width:.1f} {height:.1f}" '
        'font-family="sans-serif">'
    )
    background = _rectangle(0, 0, width, height, "white")
    return "\n".join([opening, background, *parts, "</svg>"]) + "\n"
