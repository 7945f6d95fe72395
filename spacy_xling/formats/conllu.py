"""Reads CoNLL-U and CoNLL-U Plus, with line numbers in the errors."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..limits import MAX_SENTENCE_WORDS
from .conllu_checks import (
    TOO_LONG,
    mistake,
    require_feats,
    require_ids,
    require_tree,
    require_upos,
)
from .sentence import COLUMNS, HEADER, Row, Sentence
from .text import Lines, describe, read_conllu_lines

_ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")


def read_conllu(
    path: Path, *, check_trees: bool = True, check_feats: bool = True
) -> Iterator[Sentence]:
    """Read sentences. A sentence may lack heads, but those it has must be a tree.

    Switch `check_trees` off if the heads will not be used, and `check_feats` if
    nothing will be learned from the features.
    """
    name, lines = describe(path), read_conllu_lines(path)
    return parse_conllu(name, lines, check_trees=check_trees, check_feats=check_feats)


def parse_conllu(
    name: str, lines: Lines, *, check_trees: bool, check_feats: bool = True
) -> Iterator[Sentence]:
    for sentence in parse_words(name, lines):
        require_upos(name, sentence)
        if check_feats:
            require_feats(name, sentence)
        if check_trees:
            require_tree(name, sentence)
        yield sentence


def parse_words(name: str, lines: Lines) -> Iterator[Sentence]:
    """Sentences of which only the IDs and forms have been checked."""
    blocks = _blocks(name, lines)
    sentence = next(blocks)
    while sentence.rows:
        require_ids(name, sentence)
        following = next(blocks)
        if not following.rows:
            sentence.after = following.comments
        yield sentence
        sentence = following


def require_trees(name: str, sentences: list[Sentence]) -> None:
    """Gold to score on must be complete."""
    for sentence in sentences:
        if not sentence.has_tree:
            raise mistake(name, sentence.line, "this gold tree lacks heads.")


def _blocks(name: str, lines: Lines) -> Iterator[Sentence]:
    """Comments that stand alone go to the next sentence. The last has no rows."""
    sentence = Sentence([], [])
    for number, line in lines:
        if not line.strip():
            if sentence.rows:
                yield sentence
                sentence = Sentence([], [], columns=sentence.columns)
        elif not _is_comment(line, sentence.columns):
            sentence.line = sentence.line or number
            sentence.rows.append(_row(name, number, line, sentence))
        elif sentence.rows:
            raise mistake(name, number, "a blank line is missing before this comment.")
        else:
            sentence.comments.append(line)
            if match := HEADER.match(line):
                sentence.columns = _columns(name, number, match[1])
        if len(sentence.comments) + len(sentence.rows) > 3 * MAX_SENTENCE_WORDS:
            raise mistake(name, sentence.line or number, TOO_LONG)
    if sentence.rows:
        yield sentence
        sentence = Sentence([], [])
    yield sentence


def _is_comment(line: str, columns: tuple[str, ...]) -> bool:
    """Unless the ID comes first, a row may start with a word such as `#1`."""
    if not line.startswith("#"):
        return False
    could_be_row = "\t" in line or len(columns) == 1
    return columns[0] == "ID" or line.startswith("# ") or not could_be_row


def _columns(name: str, number: int, names: str) -> tuple[str, ...]:
    columns = tuple(n.upper() if n.upper() in COLUMNS else n for n in names.split())
    if "FORM" not in columns:
        raise mistake(name, number, "global.columns lacks FORM, so there are no words.")
    if len(set(columns)) < len(columns):
        raise mistake(name, number, "global.columns names a column twice.")
    return columns


def _row(name: str, number: int, line: str, sentence: Sentence) -> Row:
    """The sentence's next row. Without a column of IDs, it is the next word."""
    columns = sentence.columns
    cells = line.rstrip().split("\t")
    if (found := len(cells)) != (wanted := len(columns)):
        cause = f"expected {wanted} columns with tabs between them, found {found}."
        if len(line.split()) >= wanted > found:
            cause += " The line seems to have spaces for tabs."
        raise mistake(name, number, cause)
    if not cells[columns.index("FORM")].strip():
        raise mistake(name, number, "the word form is empty.")
    values: list[Any] = [cell or "_" for cell in cells]
    if columns != COLUMNS:
        named = {"ID": str(len(sentence.rows) + 1), **dict(zip(columns, values))}
        values = [named.pop(column, "_") for column in COLUMNS]
        values.append(tuple(named.values()))
    row = Row(*values)
    if not _ID.fullmatch(row.id):
        raise mistake(name, number, f"{row.id!r} is not an ID.")
    row.upos, row.deprel = row.upos.upper(), row.deprel.lower()
    return row
