"""The formats that input may have, and which of them a file is in."""

import re
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path

from .brackets import REMARK, is_bracketed
from .text import Lines

_CONLLU = re.compile(r"# *(sent_id|text|global\.columns) *=|\d+([-.]\d+)?(\t[^\t]*){9}")
_CONLLU_NAME = re.compile(r"\.conll\w*(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)
# The root or an unlabelled bracket around a phrase, or a phrase around a tagged word.
_TREE = re.compile(
    r"\s*\(\s*((ROOT|TOP)?\s*\([A-Z]\S*|[A-Z]\S*)\s*(\([^\s()]+\s*)*"
    r"\([^\s()]+\s+[^\s()]+\)\s*[()]"
)
_PEEK_LINES = 100


class Format(StrEnum):
    text = "text"
    lines = "lines"
    tokens = "tokens"
    conllu = "conllu"
    brackets = "brackets"


def guess_format(
    name: str, lines: Lines, expects_trees: bool = False
) -> tuple[Format, Lines]:
    """CoNLL-U or brackets by the suffix and the first lines. Else text."""
    seen = []
    for number, line in lines:
        seen.append((number, line))
        if len(seen) == _PEEK_LINES or (line.strip() and not REMARK.match(line)):
            break
    if seen and seen[-1][1].lstrip().startswith("("):
        start = [seen[-1], *islice(lines, _PEEK_LINES)]
        seen[-1:] = start
        is_named = expects_trees or is_bracketed(Path(name))
        if is_named or _TREE.match(" ".join(line[:1000] for _, line in start)):
            return Format.brackets, chain(seen, lines)
    conllu = _CONLLU_NAME.search(name) or any(_CONLLU.match(line) for _, line in seen)
    return Format.conllu if conllu else Format.text, chain(seen, lines)
