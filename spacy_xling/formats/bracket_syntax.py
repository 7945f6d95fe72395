"""Matches the brackets of a treebank. What its labels and leaves mean comes later."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import XlingError
from ..limits import MAX_SENTENCE_WORDS

REMARK = re.compile(r"\s*+(?:[#%;<]|\*x\*|//)")  # a comment or markup between trees
COMMENT_ENDS = {"/*": "*/", "/~*": "*~/"}  # as CorpusSearch writes them
ROOTS = ("", "ROOT", "TOP", "VROOT")  # which no phrase has as its label
_OTHER_ROOTS = ("S1", "START")

# A no-break space may be part of a word.
_SYMBOL = re.compile(r"[()]|(?:[^()\\ \t\r\f\v]++|\\\(?)++")
_ESCAPING_SYMBOL = re.compile(r"[()]|(?:\\\(|\\\)(?!\s*+\()|[^() \t\r\f\v])++")
_BLOCK_LINES = 5 * MAX_SENTENCE_WORDS

_Lines = Iterator[tuple[int, str]]


@dataclass(slots=True)
class Node:
    """A pair of brackets, around a word or around other nodes."""

    parent: "Node | None"
    start: int  # among the tree's leaves
    stop: int = 0
    label: str = ""
    word: str = ""
    has_children: bool = False
    is_outer: bool = False  # whether it and all before it have a root's label


@dataclass
class WrittenTree:
    line: int
    nodes: list[Node] = field(default_factory=list)  # top down and from the left
    leaves: list[Node] = field(default_factory=list)


def written_trees(name: str, lines: _Lines) -> Iterator[WrittenTree]:
    builder: _Builder | None = None
    for number, symbols in _symbols(name, lines):
        for symbol in symbols:
            builder = builder or _Builder(WrittenTree(number))
            try:
                builder.add(symbol)
            except _Broken as cause:
                start = builder.tree.line
                inside = f", in the tree from line {start}" * (start != number)
                raise XlingError(f"{name}, line {number}{inside}: {cause}") from None
            if not builder.open:
                yield builder.tree
                builder = None
    if builder:
        raise XlingError(
            f"{name}, line {builder.tree.line}: this tree lacks a closing bracket."
        )


def _symbols(name: str, lines: _Lines) -> Iterator[tuple[int, list[str]]]:
    r"""`\)` is a bracket as a word only if the tree can spare it.

    Else it closes the leaf of a word that ends in a backslash.
    """
    for block, depth in _blocks(name, lines):
        pattern = _ESCAPING_SYMBOL if depth < 0 else _SYMBOL
        yield from ((number, pattern.findall(line.strip())) for number, line in block)


def _blocks(name: str, lines: _Lines) -> Iterator[tuple[list[tuple[int, str]], int]]:
    """The lines of whole trees without remarks, and how many brackets stay open."""
    block: list[tuple[int, str]] = []
    depth, may_go_on = 0, False
    for number, line in lines:
        if depth <= 0:
            line = _without_comments(name, number, line, lines)
            if not line.strip() or REMARK.match(line):
                continue
            if block and not (may_go_on and _goes_on(block[0][1], line)):
                yield block, depth
                block, depth, may_go_on = [], 0, False
        block.append((number, line))
        depth += line.count("(") - line.count("\\(") - line.count(")")
        may_go_on |= "\\)" in line
        if len(block) >= _BLOCK_LINES:
            yield block, depth
            block = []
    yield block, depth


def _goes_on(first: str, line: str) -> bool:
    """Whether the line looks like a part of the tree that starts on the `first`."""
    indent, own = (len(text) - len(text.lstrip()) for text in (first, line))
    return own > indent or line[own] == ")"


def _without_comments(name: str, number: int, line: str, lines: _Lines) -> str:
    """What follows a comment that starts the line. It may take further `lines`."""
    for start, end in COMMENT_ENDS.items():
        if line.lstrip().startswith(start):
            while end not in line:
                if not (following := next(lines, None)):
                    raise XlingError(
                        f"{name}, line {number}: no {end} ends this comment."
                    )
                line = following[1]
            return line.partition(end)[2]
    return line


class _Broken(Exception):
    pass


@dataclass
class _Builder:
    tree: WrittenTree
    open: Node | None = None
    words: int = 0

    def add(self, symbol: str) -> None:
        node = self.open
        if symbol == "(":
            self._begin(node)
        elif not node:
            raise _Broken(
                "there is a closing bracket too many."
                if symbol == ")"
                else f"{symbol[:40]!r} stands outside any tree."
            )
        elif symbol == ")":
            self._end(node)
        elif node.word or node.has_children:
            raise _Broken(f"{symbol[:40]!r} needs a bracket and a tag of its own.")
        elif node.label:
            node.word = _with_brackets(symbol)
        else:
            node.label = _with_brackets(symbol)

    def _begin(self, parent: Node | None) -> None:
        if parent and parent.word:
            raise _Broken(f"{parent.word[:40]!r} lacks its tag or closing bracket.")
        if parent and not parent.has_children:
            self._make_phrase(parent)
        self.open = Node(parent, len(self.tree.leaves))
        self.tree.nodes.append(self.open)

    def _make_phrase(self, node: Node) -> None:
        """A root may lie inside another, as in `( (ROOT ...))`."""
        nodes, node.has_children = self.tree.nodes, True
        if len(nodes) == 1 or nodes[-2].is_outer:
            node.is_outer = node.label.upper() in ROOTS + _OTHER_ROOTS
        as_root = nodes[0].is_outer and node.label == nodes[0].label
        if not node.is_outer and (node.label in ROOTS or as_root):
            raise _Broken(
                "a phrase has no label, or a tree starts inside another, which "
                "then lacks a closing bracket."
            )

    def _end(self, node: Node) -> None:
        if node.word:
            self.tree.leaves.append(node)
            self.words += node.label != "-NONE-"
            if self.words > MAX_SENTENCE_WORDS:
                raise _Broken(
                    f"the tree is past the limit of {MAX_SENTENCE_WORDS:,} words. "
                    "Perhaps it lacks a closing bracket."
                )
        elif not node.has_children:
            raise _Broken(
                f"({node.label[:40]}) lacks a word or its tag. A word shares its "
                "brackets with its tag, and one that is a bracket must be written "
                "-LRB- or -RRB-."
            )
        node.stop, self.open = len(self.tree.leaves), node.parent


def _with_brackets(symbol: str) -> str:
    return symbol.replace("\\(", "(").replace("\\)", ")")
