"""Trees in brackets, as in the Penn Treebank: `(S (NP (PRP We)) (VP (VBP wait)))`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain, islice, zip_longest
from pathlib import Path

from ..structures.phrases import Phrase, PhraseTree, edges
from ..ud import nfc, word_form
from .bracket_syntax import ROOTS, Node, WrittenTree, written_trees
from .catalog import BRACKETS, PROSE, by_suffix, suffix_of
from .historical import Spelling, is_historical
from .text import Lines, describe, read_as

TOP = "ROOT"

_PEEK_TREES = 100
# A label may itself start or end with such a mark, as `-LRB-` and `S*` do.
_FUNCTION_TAGS = re.compile(
    r"(?<=[^-=;*])(?:-(?!(?i:bar)\b)|[=;]|[*^#](?=[^*])|:(?=[A-Z\d])"
    r"|_(?=\d|SBJ|OBJ|MOD|AJT|CMP|CNJ|INT|PRN)).*"
)
# The empty elements of the treebanks that do not tag them -NONE-.
_TRACE = re.compile(r"\*(T|ICH|PRO|pro|exp|con|arb|speaker|hearer)\*(-\d+)?")
_ESCAPED_WORDS = {"``": '"', "''": '"'} | {f"\\{mark}": mark for mark in "[]{}"}
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_ESCAPES |= {"-LCB-": "{", "-RCB-": "}", r"\/": "/", r"\*": "*"}
_ESCAPED = re.compile("|".join(map(re.escape, _ESCAPES)))


def is_bracketed(path: Path) -> bool:
    """By its name."""
    return by_suffix(path) is BRACKETS


def read_brackets(path: Path, encoding: str | None = None) -> Iterator[PhraseTree]:
    lines = read_as(path, encoding, "trees in brackets", BRACKETS, PROSE)
    return parse_brackets(describe(path), lines)


def parse_brackets(name: str, lines: Lines) -> Iterator[PhraseTree]:
    """Without function tags, empty elements, and any tree that has only those."""
    trees, is_named = written_trees(name, lines), suffix_of(Path(name)) == "psd"
    first = list(islice(trees, _PEEK_TREES))
    spelling = Spelling.of(tree for tree in first if is_historical(tree, is_named))
    for tree in chain(first, trees):
        if is_historical(tree, is_named):
            words = spelling.words(tree)
        else:
            words = ["" if _is_empty(leaf) else leaf.word for leaf in tree.leaves]
        if any(words):
            yield _phrase_tree(tree, words)


def _is_empty(leaf: Node) -> bool:
    return leaf.label == "-NONE-" or bool(_TRACE.fullmatch(leaf.word))


def _phrase_tree(tree: WrittenTree, words: list[str]) -> PhraseTree:
    """There is a word for each leaf, and it is empty for one that is dropped."""
    places = list(accumulate(map(bool, words), initial=0))
    phrases = []
    for node in tree.nodes:
        start, stop = places[node.start], places[node.stop]
        is_root = node.is_outer and stop == places[-1]
        if not node.has_children or start == stop or is_root:
            continue
        if (label := _category(node.label)) not in ROOTS:
            phrases.append(Phrase(start, stop, label))
    tags = [leaf.label for leaf, word in zip(tree.leaves, words) if word]
    return PhraseTree(list(filter(None, words)), tags, phrases, tree.line)


@lru_cache(maxsize=4096)
def _category(label: str) -> str:
    is_name = label.startswith("-") and label.endswith("-")
    return nfc(escape(label if is_name else _FUNCTION_TAGS.sub("", label)))


def unescape(word: str) -> str:
    """A leaf as the text has it. Trees keep theirs as they were written."""
    if word in _ESCAPED_WORDS:
        return _ESCAPED_WORDS[word]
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
