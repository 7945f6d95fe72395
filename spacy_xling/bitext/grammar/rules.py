"""GHKM translation rules (Galley et al., 2004 and 2006) from one aligned pair.

The source, or English, side gives the tree. The target is the foreign string.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from ...errors import XlingError
from ...formats.brackets import TOP
from ...formats.conllu import Row, Sentence
from ...formats.links import Link
from ...structures.phrases import PhraseTree
from ...structures.projective import bottom_up, make_projective
from ...structures.trees import is_tree
from ...ud import UPOS

MAX_RULES_PER_NODE = 1_000

GLUE, UNKNOWN = "GLUE", "UNKNOWN"  # labels of a decoder's own rules

_PHRASE = "-P"
# A treebank's label is marked as a phrase's if it could be mistaken for one of these.
_TAKEN = frozenset([*UPOS, GLUE, UNKNOWN, "Goal"])
_SPECIAL = re.compile(r"""[&<>'"|\[\]\s\x00-\x1f]""")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;"}


class Rule(NamedTuple):
    """Each side is escaped words and variables, as `das [NOUN,1]`.

    Variables are numbered from 1 in the foreign side's order, as the decoders need.
    """

    label: str
    foreign: str
    english: str

    @property
    def scope(self) -> int:
        """A sentence of n words may match it in n ** scope ways.

        That is how many of its variables' edges no word pins down (Hopkins and
        Langmead, 2010).
        """
        is_open = [
            True,
            *(symbol[0] == "[" for symbol in self.foreign.split(" ")),
            True,
        ]
        return sum(a and b for a, b in pairwise(is_open))

    def __str__(self) -> str:
        return f"[{self.label}] ||| {self.foreign} ||| {self.english}"


class Occurrence(NamedTuple):
    """A rule in a pair, with the places of its own words."""

    rule: Rule
    foreign: list[int]
    english: list[int]


@dataclass(eq=False, slots=True)
class _Node:
    """A frontier node, the words it covers, and the next frontier nodes below it."""

    label: str
    english: range
    foreign: range
    children: list["_Node"] = field(default_factory=list)


def extract_rules(
    source: Sentence,
    target: Sentence,
    links: Collection[Link],
    max_size: int = 3,
    tree: PhraseTree | None = None,
) -> list[Occurrence]:
    """The rules made of up to `max_size` minimal ones.

    With a size of 1 they are the pair's derivation, top down and in English order.
    Without the source's `tree`, its phrases come from its dependencies.
    """
    if max_size < 1:
        raise XlingError(f"A rule's size is at least 1, not {max_size}.")
    if not links:
        return []
    english = [escape(word.form) for word in source.words]
    foreign = [escape(word.form) for word in target.words]
    for i, j in links:
        if not (0 <= i < len(english) and 0 <= j < len(foreign)):
            raise XlingError(f"The link {i}-{j} is out of range.")
    constituents = _phrases(source, tree) if tree else _constituents(source)
    return [
        _rule(node, variables, foreign, english)
        for node in _frontier(constituents, links, len(foreign))
        for variables in _compositions(node, max_size)
    ]


def escape(word: str) -> str:
    """Keep a word one terminal, with Moses's entities, and numbered ones for spaces."""
    return _SPECIAL.sub(lambda m: _ENTITIES.get(m[0]) or f"&#{ord(m[0])};", word)


def word_label(word: Row) -> str:
    return "X" if word.upos == "_" else word.upos


def _phrases(sentence: Sentence, tree: PhraseTree) -> list[tuple[str, range]]:
    """Each word and each phrase, top down, under one root."""
    found = [
        (escape(label).replace(",", "&#44;") + _PHRASE * (label in _TAKEN), range(i, j))
        for i, j, label in tree.phrases
    ]
    found += [(word_label(w), range(i, i + 1)) for i, w in enumerate(sentence.words)]
    found.sort(key=_top_down)
    whole = range(len(tree.words))
    return found if found[0][1] == whole else [(TOP, whole), *found]


def _top_down(constituent: tuple[str, range]) -> tuple[int, int]:
    return constituent[1].start, -constituent[1].stop


def _constituents(sentence: Sentence) -> list[tuple[str, range]]:
    """Each word, and the phrase of each word that has dependents, top down."""
    words = sentence.words
    heads = [int(word.head) for word in words] if sentence.has_tree else []
    if not is_tree(heads):
        raise XlingError("Rules need a whole tree on the source side.")
    heads = make_projective(heads)
    spans = [range(i, i + 1) for i in range(len(words))]
    found = []
    for word in bottom_up(heads):
        span, head, label = (
            spans[word - 1],
            heads[word - 1],
            word_label(words[word - 1]),
        )
        found.append((label, range(word - 1, word)))
        if len(span) > 1:
            found.append((label + _PHRASE, span))
        if head:
            old = spans[head - 1]
            spans[head - 1] = range(
                min(old.start, span.start), max(old.stop, span.stop)
            )
    return sorted(found, key=_top_down)


def _frontier(
    constituents: list[tuple[str, range]], links: Collection[Link], length: int
) -> list[_Node]:
    """The constituents that translate as a unit, top down.

    A node covers no unaligned foreign word at its edges, so that word goes to the
    highest rule. The root covers the whole sentence.
    """
    (label, english), *others = constituents
    forward = _Reach(links, len(english), length)
    backward = _Reach([(j, i) for i, j in links], length, len(english))
    nodes = [_Node(label, english, range(length))]
    path = nodes.copy()
    for place, (label, english) in enumerate(others, 1):
        while english.start not in path[-1].english:
            path.pop()
        foreign = forward(english)
        if not foreign or not _within(backward(foreign), english):
            continue
        is_phrase = place < len(others) and others[place][1].start == english.start
        if is_phrase and foreign == path[-1].foreign:
            continue  # a phrase that is just another phrase could make a unary cycle
        node = _Node(label, english, foreign)
        path[-1].children.append(node)
        path.append(node)
        nodes.append(node)
    return nodes


def _within(inner: range, outer: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop


class _Reach:
    """Maps a span to the shortest one on the other side that holds all its links."""

    def __init__(self, links: Collection[Link], length: int, other: int) -> None:
        self._starts, self._stops = [other] * length, [0] * length
        for i, j in links:
            self._starts[i] = min(self._starts[i], j)
            self._stops[i] = max(self._stops[i], j + 1)

    def __call__(self, span: range) -> range:
        part = slice(span.start, span.stop)
        return range(min(self._starts[part]), max(self._stops[part]))


def _compositions(node: _Node, max_size: int) -> Iterator[list[_Node]]:
    """The variables of each rule at this node, the smallest rules first.

    A size that would pass MAX_RULES_PER_NODE is left out whole, with those above it.
    """
    level = [(node.children, 0)]
    room = MAX_RULES_PER_NODE
    for size in range(1, max_size + 1):
        if size > 1:
            level = list(islice(_one_larger(level), room + 1))
        if not 0 < len(level) <= room:
            return
        room -= len(level)
        yield from (variables for variables, _ in level)


def _one_larger(
    level: list[tuple[list[_Node], int]],
) -> Iterator[tuple[list[_Node], int]]:
    """Replace a variable by its minimal rule. Going left to right avoids repeats."""
    for variables, first in level:
        for k in range(first, len(variables)):
            yield [*variables[:k], *variables[k].children, *variables[k + 1 :]], k


def _rule(
    node: _Node, variables: list[_Node], foreign: list[str], english: list[str]
) -> Occurrence:
    ordered = sorted(variables, key=lambda variable: variable.foreign.start)
    names = {v: f"[{v.label},{number}]" for number, v in enumerate(ordered, 1)}
    (first, of_first), (second, of_second) = (
        _side(foreign, node.foreign, [(v.foreign, names[v]) for v in ordered]),
        _side(english, node.english, [(v.english, names[v]) for v in variables]),
    )
    return Occurrence(Rule(node.label, first, second), of_first, of_second)


def _side(
    words: list[str], span: range, gaps: Sequence[tuple[range, str]]
) -> tuple[str, list[int]]:
    """The words of a span, with a name for each gap, and those words' places."""
    symbols, places, position = list[str](), list[int](), span.start
    for gap, name in gaps:
        symbols += [*words[position : gap.start], name]
        places += range(position, gap.start)
        position = gap.stop
    places += range(position, span.stop)
    return " ".join(symbols + words[position : span.stop]), places
