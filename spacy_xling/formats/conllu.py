"""CoNLL-U, read with line numbers in the errors and written back byte for byte."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import XlingError
from ..limits import MAX_SENTENCE_WORDS
from ..structures.trees import depths
from ..ud import UPOS
from .text import Lines, describe, read_lines

_ID = re.compile(r"[0-9]+([-.][0-9]+)?")


@dataclass(slots=True)
class Row:
    """One line: a word, a multi-word token's range, or an empty node."""

    id: str
    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"

    @property
    def is_word(self) -> bool:
        return self.id.isdigit()

    @property
    def space_after(self) -> bool:
        return "SpaceAfter=No" not in self.misc.split("|")

    def set_misc(self, key: str, value: str | None) -> None:
        """Set an attribute in MISC, or remove it with None."""
        old = [] if self.misc == "_" else self.misc.split("|")
        new = [item for item in old if not item.startswith(f"{key}=")]
        if value is not None:
            new.append(f"{key}={value}")
        self.misc = "|".join(new) or "_"

    def __str__(self) -> str:
        return "\t".join(getattr(self, column) for column in self.__slots__)


class SurfaceToken(NamedTuple):
    """A token as it is written, and its words: one, unless `row` is a range."""

    row: Row
    words: list[Row]


@dataclass
class Sentence:
    comments: list[str]
    rows: list[Row]
    line: int = field(default=0, compare=False)

    @property
    def words(self) -> list[Row]:
        return [row for row in self.rows if row.is_word]

    @property
    def tokens(self) -> list[SurfaceToken]:
        tokens: list[SurfaceToken] = []
        covered = 0
        for row in self.rows:
            if "-" in row.id:
                covered = int(row.id.partition("-")[2])
                tokens.append(SurfaceToken(row, []))
            elif row.is_word and int(row.id) <= covered:
                tokens[-1].words.append(row)
            elif row.is_word:
                tokens.append(SurfaceToken(row, [row]))
        return tokens

    @property
    def text(self) -> str:
        """The running text that the tokens spell."""
        return "".join(
            row.form + " " * row.space_after for row, _ in self.tokens
        ).strip()

    @property
    def has_tree(self) -> bool:
        return all(word.head != "_" for word in self.words)

    def __str__(self) -> str:
        return "\n".join([*self.comments, *map(str, self.rows)]) + "\n\n"


class _Mistake(Exception):
    """Carries a line number and a cause up to where the file's name is known."""


def read_conllu(path: Path, *, check_trees: bool = True) -> Iterator[Sentence]:
    """Read sentences. A sentence may lack heads, but those it has must be a tree.

    Switch `check_trees` off if the heads will not be used.
    """
    return parse_conllu(describe(path), read_lines(path), check_trees=check_trees)


def parse_conllu(name: str, lines: Lines, *, check_trees: bool) -> Iterator[Sentence]:
    try:
        for block in _blocks(lines):
            sentence = _parse(block)
            if sentence.rows:
                if check_trees:
                    _check_tree(sentence)
                yield sentence
    except _Mistake as mistake:
        line, cause = mistake.args
        raise XlingError(f"{name}, line {line}: {cause}") from None


def require_trees(name: str, sentences: list[Sentence]) -> None:
    """Gold to score on must be complete."""
    for sentence in sentences:
        if not sentence.has_tree:
            raise XlingError(
                f"{name}, line {sentence.line}: this gold tree lacks heads."
            )


def _blocks(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """The lines of each sentence. Comments that stand alone go to the next one."""
    block: list[tuple[int, str]] = []
    for number, line in lines:
        if line.strip():
            if not line.startswith("#"):
                _columns(number, line)
            block.append((number, line))
            if len(block) > 3 * MAX_SENTENCE_WORDS:
                raise _Mistake(block[0][0], _TOO_LONG)
        elif block and not block[-1][1].startswith("#"):
            yield block
            block = []
    yield block


_TOO_LONG = f"the sentence is longer than the limit of {MAX_SENTENCE_WORDS:,} words."


def _columns(number: int, line: str) -> list[str]:
    columns = line.rstrip().split("\t")
    if len(columns) != 10:
        cause = f"expected 10 columns with tabs between them, found {len(columns)}."
        if len(line.split()) >= 10 > len(columns):
            cause += " The line seems to have spaces for tabs."
        raise _Mistake(number, cause)
    if not _ID.fullmatch(columns[0]):
        raise _Mistake(number, f"{columns[0]!r} is not an ID.")
    if not columns[1].strip():
        raise _Mistake(number, "the word form is empty.")
    return [column or "_" for column in columns]


def _parse(block: list[tuple[int, str]]) -> Sentence:
    sentence = Sentence([], [])
    count = covered = range_line = 0
    for number, line in block:
        if line.startswith("#"):
            if sentence.rows:
                raise _Mistake(number, "a blank line is missing before this comment.")
            sentence.comments.append(line)
            continue
        row = Row(*_columns(number, line))
        row.upos, row.deprel = row.upos.upper(), row.deprel.lower()
        sentence.rows.append(row)
        sentence.line = sentence.line or number
        if "-" in row.id:
            start, end = map(int, row.id.split("-"))
            if not covered < start == count + 1 < end:
                raise _Mistake(number, f"the range {row.id} does not fit the words.")
            covered, range_line = end, number
        elif row.is_word:
            count += 1
            if int(row.id) != count:
                hint = " Is a blank line missing?" if row.id == "1" else ""
                raise _Mistake(number, f"expected ID {count}, found {row.id}.{hint}")
            if row.upos != "_" and row.upos not in UPOS:
                raise _Mistake(number, f"{row.upos!r} is not a UPOS tag of UD v2.")
    if covered > count:
        raise _Mistake(range_line, "the range goes past the last word.")
    if sentence.rows and not count:
        raise _Mistake(sentence.line, "the sentence has no words.")
    if count > MAX_SENTENCE_WORDS:
        raise _Mistake(sentence.line, _TOO_LONG)
    return sentence


def _check_tree(sentence: Sentence) -> None:
    words = [
        (n, row) for n, row in enumerate(sentence.rows, sentence.line) if row.is_word
    ]
    for number, word in words:
        if word.head != "_" and not (
            word.head.isdecimal() and int(word.head) <= len(words)
        ):
            cause = f"head {word.head} is out of range: there are {len(words)} words."
            raise _Mistake(number, cause)
    heads = [0 if word.head == "_" else int(word.head) for _, word in words]
    depth = depths(heads)
    if -1 in depth:
        index = depth.index(-1)
        for _ in words:  # from below the cycle, climb onto it
            index = heads[index] - 1
        raise _Mistake(words[index][0], "the heads form a cycle through this word.")
    roots = [number for number, word in words if word.head == "0"]
    if len(roots) > 1:
        raise _Mistake(roots[1], "the sentence has a second root.")
