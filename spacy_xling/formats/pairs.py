"""Users' parallel text: a pair on each line, or two files whose lines match."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import XlingError
from .catalog import CONLLU, PROSE, identify
from .cells import split_lines
from .conllu import Sentence, parse_conllu
from .conllu_docs import sentence_to_doc
from .text import ANY_TEXT, Lines, describe, read_lines, read_pair_lines


class Entry(NamedTuple):
    """One pair. A side is text, or a sentence of CoNLL-U."""

    source: str | Sentence
    target: str | Sentence
    links: str | None  # a third column
    where: str


# From a file of CoNLL-U, its encoding and its lines.
ReadSentences = Callable[[Path, str, Lines], Iterator[Sentence]]


def _read_gold(path: Path, encoding: str, lines: Lines) -> Iterator[Sentence]:
    return parse_conllu(describe(path), lines, check_trees=True, check_feats=False)


def read_pairs(
    first: Path,
    second: Path | None,
    encoding: str,
    columns: int = 2,
    read: ReadSentences = _read_gold,
) -> Iterator[Entry]:
    """A blank line is a pair with empty sides, unless it is at a file's end."""
    if second is None:
        name = describe(first)
        lines = _without_blank_end(read_pair_lines(first, encoding))
        for number, source, target, links in split_lines(
            name, lines, has_links=columns == 3
        ):
            yield Entry(source, target, links, f"{name}, line {number}")
        return
    names = describe(first), describe(second)
    sides = zip_longest(*(read_side(path, encoding, read) for path in (first, second)))
    for count, both in enumerate(sides):
        if None not in both:
            yield Entry(both[0][1], both[1][1], None, f"{names[0]}, line {both[0][0]}")
            continue
        longer = int(both[0] is None)
        number, content = both[longer]
        if content:
            raise XlingError(
                f"{names[longer]}, line {number}: it has no counterpart, since "
                f"{names[1 - longer]} ends before pair {count + 1}."
            )


def to_doc(nlp: Language, side: str | Sentence, tokenized: bool) -> Doc:
    """Tokenised text gives the words, so that the links count what the user counts."""
    if isinstance(side, Sentence):
        return sentence_to_doc(nlp.vocab, side, tree=False)
    return Doc(nlp.vocab, side.split()) if tokenized else nlp.make_doc(side)


def read_side(
    path: Path, encoding: str, read: ReadSentences = _read_gold
) -> Iterator[tuple[int, Any]]:
    """Each line, or each sentence of CoNLL-U, with the number of its line."""
    found, _, lines = identify(describe(path), read_lines(path, encoding))
    if found is CONLLU:
        return ((s.line, s) for s in read(path, encoding, lines))
    if found is not PROSE:
        raise found.refusal(describe(path), ANY_TEXT)
    return ((number, " ".join(line.split())) for number, line in lines)


def _without_blank_end(lines: Lines) -> Lines:
    blanks: list[int] = []
    for number, line in lines:
        if line.strip():
            yield from ((blank, "") for blank in blanks)
            blanks.clear()
            yield number, line
        else:
            blanks.append(number)
