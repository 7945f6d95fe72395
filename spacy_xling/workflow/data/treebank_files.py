"""Reads CoNLL-U files, and refuses one that lacks the columns of its role."""

from pathlib import Path

from ...errors import XlingError
from ...formats.conllu import Sentence, read_conllu, require_trees

_COLUMNS = {
    "head": "heads",
    "deprel": "relations",
    "upos": "UPOS tags",
    "form": "words",
}


def read_pos_corpus(path: Path) -> list[Sentence]:
    sentences = list(read_conllu(path, check_trees=False))
    _require(path, sentences, ["upos", "form"], "a POS corpus")
    return sentences


def read_treebank(path: Path, role: str) -> list[Sentence]:
    """Some words may lack a head."""
    sentences = list(read_conllu(path))
    _require(path, sentences, list(_COLUMNS), role)
    return sentences


def read_gold(path: Path) -> list[Sentence]:
    sentences = read_treebank(path, "a test file")
    require_trees(str(path), sentences)
    return sentences


def _require(
    path: Path, sentences: list[Sentence], columns: list[str], role: str
) -> None:
    if not sentences:
        raise XlingError(f"{path} has no sentences.")
    for column in columns:
        if all(getattr(word, column) == "_" for s in sentences for word in s.words):
            raise XlingError(
                f"{path} has no {_COLUMNS[column]}, so it cannot serve as {role}."
            )
