"""Reads CoNLL-U files, and refuses one that lacks the columns of its role."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from ...errors import XlingError
from ...formats.conllu import Sentence, read_conllu, require_trees
from ...formats.guesses import CHECKED, forget_guesses
from ...formats.sentence import has_cells

_COLUMNS = {"head": "heads", "deprel": "relations", "upos": "UPOS tags"}


def are_withheld(blanks: int, words: int) -> bool:
    """UD writes `_` for words that it may not publish. French FTB keeps a few."""
    return blanks > words / 2


def read_pos_corpus(path: Path) -> list[Sentence]:
    sentences = without_guesses(path, read_conllu(path, check_trees=False), "upos")
    require_columns(path, sentences, ["upos"], "a POS corpus")
    return sentences


def read_treebank(path: Path, role: str) -> list[Sentence]:
    """Some words may lack a head."""
    sentences = list(read_conllu(path))
    require_columns(path, sentences, list(_COLUMNS), role)
    return sentences


def read_gold(path: Path) -> list[Sentence]:
    sentences = without_guesses(path, read_conllu(path))
    require_columns(path, sentences, list(_COLUMNS), "a test file")
    require_trees(str(path), sentences)
    return sentences


def without_guesses(
    path: Path, sentences: Iterable[Sentence], column: str = "head"
) -> list[Sentence]:
    """Our guesses are emptied, and a sentence goes if that was all of the column."""
    kept, unchecked = [], 0
    for sentence in sentences:
        is_guess = column in forget_guesses(sentence)
        if is_guess and not has_cells(sentence.words, column):
            unchecked += 1
        else:
            kept.append(sentence)
    if unchecked:
        warnings.warn(
            f"{path}: left out {unchecked:,} of {unchecked + len(kept):,} sentences, "
            "which are still as the parser wrote them. If you have found one right, "
            f"give it the comment `# {CHECKED} = yes`.",
            stacklevel=1,
        )
    return kept


def require_columns(
    path: Path, sentences: list[Sentence], columns: list[str], role: str
) -> None:
    if not sentences:
        raise XlingError(f"{path} has no sentences to use.")
    forms = [word.form for sentence in sentences for word in sentence.words]
    if are_withheld(forms.count("_"), len(forms)):
        raise XlingError(
            f"{path} has no words in most rows, but `_`, so it cannot serve as {role}. "
            "If they are withheld, the treebank's README says how to get them."
        )
    for column in columns:
        if not any(has_cells(sentence.words, column) for sentence in sentences):
            raise XlingError(
                f"{path} has no {_COLUMNS[column]}, so it cannot serve as {role}."
            )
