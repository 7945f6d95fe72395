"""Reads corrected sentences, as the editors for CoNLL-U save them."""

import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ...errors import XlingError
from ...formats.conllu import Row, Sentence, read_conllu
from ...formats.conllu_checks import numbered_words
from ...formats.guesses import CHECKED
from ...letters import sentence_key
from ...ud import RELATIONS, universal, unspaced
from .treebank_files import require_columns, without_guesses

_NULL = "null"  # which INCEpTION writes for a lemma or a relation without a value


def read_corrections(
    paths: Iterable[Path], test: list[Sentence]
) -> list[list[Sentence]]:
    """Each file's sentences, without those that the test file or a later file has."""
    read = [(path, _read(path)) for path in paths]
    if read and not any(given for _, given in read):
        raise XlingError(
            f"No sentence of {', '.join(str(path) for path, _ in read)} has been "
            f"corrected, or has the comment `# {CHECKED} = yes`, so there is nothing "
            "to learn. ConlluEditor saves to a copy whose name ends in .2."
        )
    files: list[list[Sentence]] = []
    for path, given in read:
        kept = without(given, test)
        if dropped := len(given) - len(kept):
            message = f"left out {dropped} sentences that the test file has too."
            warnings.warn(f"{path}: {message}", stacklevel=1)
        # Tags alone never replace a tree.
        newer = {unspaced(s.text) for s in kept if any(w.head != "_" for w in s.words)}
        files = [[s for s in file if unspaced(s.text) not in newer] for file in files]
        files.append(kept)
    return files


def note_subtypes(sentences: list[Sentence], switch: str) -> None:
    """For a parser whose subtypes are off."""
    found = Counter(w.deprel for s in sentences for w in s.words if ":" in w.deprel)
    if found:
        warnings.warn(
            f"The trees have subtypes, such as {found.most_common(1)[0][0]}, which the "
            f"parser will not give. To keep them, add {switch}.",
            stacklevel=1,
        )


def without(sentences: list[Sentence], others: list[Sentence]) -> list[Sentence]:
    keys = {sentence_key(other.text) for other in others}
    return [s for s in sentences if sentence_key(s.text) not in keys]


def written(files: Iterable[list[Sentence]]) -> list[Sentence]:
    """The sentences of those files that show the spacing of their text."""
    shown = (f for f in files if not all(r.space_after for s in f for r in s.rows))
    return [sentence for file in shown for sentence in file]


def _read(path: Path) -> list[Sentence]:
    given = list(read_conllu(path))
    require_columns(path, given, [], "corrections")
    if not (sentences := without_guesses(path, given)):
        return []
    words = [pair for sentence in sentences for pair in numbered_words(sentence)]
    for _, word in words:
        _clean(word)
    annotated = [s for s in sentences if any(_has_annotation(w) for w in s.words)]
    if not annotated:
        raise XlingError(f"{path} has neither UPOS tags nor heads to learn from.")
    odd = [(line, universal(w.deprel)) for line, w in words if w.head not in ("_", "0")]
    odd = [(line, name) for line, name in odd if name not in (*RELATIONS, "_")]
    if odd:
        names = ", ".join(list(Counter(name for _, name in odd))[:5])
        warnings.warn(
            f"{path}, line {odd[0][0]}: UD has no such relation as {names}. The parser "
            "learns what the file says, so correct it if it is a slip.",
            stacklevel=1,
        )
    return annotated


def _clean(word: Row) -> None:
    """A word that was the root may get a head and keep its relation."""
    if word.deprel == _NULL or (word.deprel == "root" and word.head != "0"):
        word.deprel = "_"
    if word.lemma == _NULL and not word.form.lower().startswith(_NULL[:3]):
        word.lemma = "_"


def _has_annotation(word: Row) -> bool:
    return (word.upos, word.head) != ("_", "_")
