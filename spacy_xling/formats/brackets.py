"""Trees in brackets, as in the Penn Treebank: `(S (NP (PRP We)) (VP (VBP wait)))`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from ..errors import XlingError
from ..limits import MAX_SENTENCE_WORDS
from ..structures.phrases import Phrase, PhraseTree, edges
from ..ud import nfc, word_form
from .text import Lines, describe, read_lines

TOP = "ROOT"
SUFFIXES = (".mrg", ".ptb", ".psd", ".penn", ".tree", ".trees", ".brackets")

_OUTER = ("", TOP, "TOP", "VROOT")
# A no-break space may be part of a word.
_SYMBOL = re.compile(r"[()]|[^() \t\r\f\v]+")
REMARK = re.compile(r"\s*([#%;<]|\*x\*)")  # a comment or markup between trees
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=;].*")
# The empty elements of the treebanks that do not tag them -NONE-.
_TRACE = re.compile(r"\*(T|ICH|PRO|pro|exp|con|arb|speaker|hearer)\*(-\d+)?")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_ESCAPES |= {"-LCB-": "{", "-RCB-": "}", r"\/": "/", r"\*": "*"}
_ESCAPED = re.compile("|".join(map(re.escape, _ESCAPES)))


def is_bracketed(path: Path) -> bool:
    """By its name."""
    return any(suffix.lower() in SUFFIXES for suffix in path.suffixes[-2:])


def read_brackets(path: Path, encoding: str | None = None) -> Iterator[PhraseTree]:
    return parse_brackets(describe(path), read_lines(path, encoding))


def parse_brackets(name: str, lines: Lines) -> Iterator[PhraseTree]:
    """Without function tags, empty elements, and any tree that has only those."""
    tree: _Unfinished | None = None
    for number, line in lines:
        if tree is None and REMARK.match(line):
            continue
        for symbol in _SYMBOL.findall(line.strip()):
            try:
                tree = tree or _Unfinished(number)
                tree.add(symbol)
            except _Broken as cause:
                start = tree.line if tree else number
                inside = f", in the tree from line {start}" * (start != number)
                raise XlingError(f"{name}, line {number}{inside}: {cause}") from None
            if not tree.open:
                if tree.words:
                    yield tree.finished()
                tree = None
    if tree:
        raise XlingError(
            f"{name}, line {tree.line}: this tree lacks a closing bracket."
        )


class _Broken(Exception):
    pass


@dataclass(slots=True)
class _Node:
    start: int
    place: int  # among the tree's phrases
    label: str = ""
    word: str = ""
    has_children: bool = False


@dataclass
class _Unfinished:
    line: int
    open: list[_Node] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    phrases: list[Phrase | None] = field(default_factory=list)  # one for each bracket

    def add(self, symbol: str) -> None:
        if symbol == "(":
            self._begin()
        elif not self.open:
            raise _Broken(
                "there is a closing bracket too many."
                if symbol == ")"
                else f"{symbol[:40]!r} stands outside any tree."
            )
        elif symbol == ")":
            self._end(self.open.pop())
        elif (node := self.open[-1]).word or node.has_children:
            raise _Broken(f"{symbol[:40]!r} needs a bracket and a tag of its own.")
        elif node.label:
            node.word = symbol
        else:
            node.label = symbol

    def finished(self) -> PhraseTree:
        phrases = [phrase for phrase in self.phrases if phrase]
        return PhraseTree(self.words, self.tags, phrases, self.line)

    def _begin(self) -> None:
        if self.open:
            parent = self.open[-1]
            if parent.word:
                raise _Broken(f"{parent.word[:40]!r} lacks its tag or closing bracket.")
            if parent.label in _OUTER and not self._is_outermost(parent):
                raise _Broken(
                    "a phrase has no label, or a tree starts inside another, which "
                    "then lacks a closing bracket."
                )
            parent.has_children = True
        self.open.append(_Node(len(self.words), len(self.phrases)))
        self.phrases.append(None)

    def _is_outermost(self, node: _Node) -> bool:
        """Perhaps inside another outer bracket, as in `( (ROOT ...))`."""
        return not node.place or (node.place == 1 and self.open[0].label in _OUTER)

    def _end(self, node: _Node) -> None:
        if node.word:
            is_name = node.label == "ID" and [n.label for n in self.open] == [""]
            if not (node.label == "-NONE-" or is_name or _TRACE.fullmatch(node.word)):
                self.words.append(node.word)
                self.tags.append(node.label)
            if len(self.words) > MAX_SENTENCE_WORDS:
                raise _Broken(
                    f"the tree is past the limit of {MAX_SENTENCE_WORDS:,} words. "
                    "Perhaps it lacks a closing bracket."
                )
        elif not node.has_children:
            raise _Broken(
                f"({node.label[:40]}) lacks a word or its tag. A word that is a "
                "bracket must be written -LRB- or -RRB-."
            )
        elif node.label not in _OUTER and node.start < len(self.words):
            label = nfc(_FUNCTION_TAGS.sub("", node.label))
            self.phrases[node.place] = Phrase(node.start, len(self.words), label)


def unescape(word: str) -> str:
    """A leaf as the text has it. Trees keep theirs as they were written."""
    if word in ("``", "''"):
        return '"'
    return word_form(_ESCAPED.sub(lambda found: _ESCAPES[found[0]], word)) or word


def escape(word: str) -> str:
    """So that it stays one leaf."""
    return re.sub(r"\s", "_", word).replace("(", "-LRB-").replace(")", "-RRB-")


def leaves_differ(first: list[str], second: list[str]) -> tuple[str, str] | None:
    """What each has at the first place where they are not the same word."""
    if first == second:
        return None
    for a, b in zip_longest(first, second):
        if None in (a, b) or escape(unescape(a)) != escape(unescape(b)):
            one, other = (repr(word) if word else "no more words" for word in (a, b))
            return one, other
    return None


def format_tree(tree: PhraseTree, top: bool = True) -> str:
    """On one line. `top` puts the root's bracket around it."""
    parts = (
        "".join(f"({label} " for label in opening)
        + f"({escape(tag)} {escape(word)})"
        + ")" * closing
        for word, tag, (opening, closing) in zip(
            tree.words, tree.tags, edges(tree.phrases, len(tree.words))
        )
    )
    return f"({TOP} {' '.join(parts)})" if top else " ".join(parts)
