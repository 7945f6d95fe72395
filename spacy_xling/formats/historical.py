"""The leaves of the Penn historical corpora, and of others that follow their scheme.

Such are IcePaHC, the English PPCHE and YCOE, the Portuguese Tycho Brahe, and Keyaki.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from .bracket_syntax import Node, WrittenTree

_NOTES = ("ID", "CODE", "CODING", "METADATA", "VERSION", "LB")  # no part of the text
_CLAUSES = ("IP-MAT", "IP-SUB")
_EMPTY = re.compile(r"\*[A-Za-z+]++\*.*|\*(-\d++)?|0")
# Under these tags, 0 and * are words.
_SIGN_TAG = re.compile(r"NUM|CD|NN|SYM|NFP|LS|PU|PON|FW|[.,:]")
_SPLIT_MARKS = "$@"  # as in `ship$ $the` or `d@ @o`. `$` also starts an emended word.
_LETTERS = dict(zip("adtgeADTGE", "æðþȝęÆÐÞȜĘ"))
_ASCII_LETTER = re.compile(rf"\+([{''.join(_LETTERS)}])")
_DASH = re.compile(r"</?dash/?>")


def is_historical(tree: WrittenTree, is_named: bool) -> bool:
    """By its labels. In a file that `is_named` so, an unlabelled root is enough."""
    root = tree.nodes[0]
    is_bare = not root.label
    return (is_bare and is_named) or any(
        node.label.startswith(_CLAUSES)
        or (is_bare and node.parent is root and node.label in _NOTES)
        for node in tree.nodes
    )


@dataclass(frozen=True)
class Spelling:
    """How a corpus writes its leaves. One leaf cannot show that, but many do."""

    has_lemmas: bool  # as in `ships-ship`
    has_ascii_letters: bool  # as in `+t+at` for "þæt"

    @classmethod
    def of(cls, trees: Iterable[WrittenTree]) -> "Spelling":
        words = [word for tree in trees for word in _written(tree) if word]
        hyphenated = sum("-" in word[1:-1] for word in words)
        in_ascii = sum(bool(_ASCII_LETTER.search(word)) for word in words)
        return cls(hyphenated > 0.75 * len(words), in_ascii > 0.02 * len(words))

    def words(self, tree: WrittenTree) -> list[str]:
        """Each leaf as the text has it, which is empty if the text does not."""
        words = _written(tree)
        if self.has_lemmas:
            words = list(map(_without_lemma, words))
        if self.has_ascii_letters:
            words = [_ASCII_LETTER.sub(lambda x: _LETTERS[x[1]], w) for w in words]
        marks = _SPLIT_MARKS if self.has_lemmas else _paired_marks(words)
        return [_DASH.sub("-", _without_marks(word, marks)) for word in words]


def _written(tree: WrittenTree) -> list[str]:
    words = ["" if _is_empty(leaf) else leaf.word for leaf in tree.leaves]
    done = 0
    for node in tree.nodes:
        if node.start >= done and node.label.partition("-")[0] in _NOTES:
            words[node.start : node.stop] = [""] * (node.stop - node.start)
            done = node.stop
    return words


def _is_empty(leaf: Node) -> bool:
    is_sign = len(leaf.word) == 1 and _SIGN_TAG.match(leaf.label)
    return leaf.label == "-NONE-" or bool(_EMPTY.fullmatch(leaf.word) and not is_sign)


def _without_lemma(leaf: str) -> str:
    """Word and lemma may have hyphens too, and are of about the same length."""
    hyphens = [i for i in range(1, len(leaf) - 1) if leaf[i] == "-"]
    middle = (len(leaf) - 1) / 2
    return leaf[: min(hyphens, key=lambda i: abs(i - middle), default=None)]


def _paired_marks(words: list[str]) -> str:
    """`US$` and `@name` are no halves of a word."""
    long = [word for word in words if word[1:] and not word[1].isdigit()]
    paired = {word[0] for word in long} & {word[-1] for word in long}
    return "".join(paired.intersection(_SPLIT_MARKS))


def _without_marks(word: str, marks: str) -> str:
    is_price = word[1:2].isdigit()
    return (word if is_price else word.lstrip(f"{marks}$")).rstrip(marks) or word
