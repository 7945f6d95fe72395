"""CoNLL-U as the input of a parse, through which other tools' annotation passes."""

import re
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from ..files import fingerprint
from ..ud import UPOS
from .conllu import parse_words
from .conllu_checks import mistake, numbered_words, require_upos
from .guesses import PREDICTED, forget_guesses
from .sentence import Row, Sentence, has_cells
from .text import Lines, describe, is_pipe, read_lines

PEEK_LINES = 10_000

_NUMERIC_ID = re.compile(r"#\s*sent_id\s*=\s*([0-9]+a*)\s*")
_TAGS = ("upos", "lemma", "feats")


def read_input(
    path: Path, encoding: str, lines: Lines, *, overwrite: bool, confidence: bool
) -> Iterator[Sentence]:
    """The sentences of its `lines`, each with a `sent_id` and columns for a tree.

    What an earlier parse has guessed is empty again.
    """
    name, ids = describe(path), _SentenceIds(path, encoding, lines)
    needed = ["ID", "UPOS", "HEAD", "DEPREL"] + ["MISC"] * confidence
    for number, sentence in enumerate(parse_words(name, ids.lines), 1):
        forget_guesses(sentence)
        for word in sentence.words if overwrite else ():
            word.upos = word.upos if word.upos in UPOS else "_"
        require_upos(name, sentence, "Use --overwrite to replace the file's tags.")
        sentence.add_columns(needed)
        if not sentence.has_comment("sent_id"):
            sentence.add_comment("sent_id", ids.new(number))
        yield sentence


def given_cells(sentence: Sentence) -> list[Row]:
    """Copies of its words, with the cells that a parse keeps."""
    return [Row(w.id, w.form, w.lemma, w.upos, feats=w.feats) for w in sentence.words]


class Kept:
    """Notes which of the input's columns go into the output as they are."""

    def __init__(self) -> None:
        self._columns: set[str] = set()

    def add(self, sentence: Sentence) -> None:
        words, others = sentence.words, set(_TAGS) - self._columns
        self._columns.update(column for column in others if has_cells(words, column))

    def tell(self, name: str, overwrite: bool) -> None:
        """Given tags raise a score by far, so no one may overlook them."""
        if names := ", ".join(c.upper() for c in _TAGS if c in self._columns):
            read = ", and the parser went by its tags" * ("upos" in self._columns)
            advice = " For the model's own, add --overwrite." * (not overwrite)
            print(f"Kept from {name}: {names}{read}.{advice}", file=sys.stderr)


class _SentenceIds:
    """A sentence's number is its ID, unless another one has that, even a later one.

    A file is searched for those. A long pipe cannot be, so its IDs get a prefix.
    """

    def __init__(self, path: Path, encoding: str, lines: Lines) -> None:
        self.lines, self._searched, self._prefix = lines, read_lines(path, encoding), ""
        if is_pipe(path):
            ahead = list(islice(lines, PEEK_LINES))
            self.lines, self._searched = chain(ahead, lines), iter(ahead)
            if len(ahead) == PEEK_LINES:
                self._prefix = f"{fingerprint(ahead)[:8]}-"

    @cached_property
    def _taken(self) -> set[str]:
        matches = (_NUMERIC_ID.fullmatch(line) for _, line in self._searched)
        return {match[1] for match in matches if match}

    def new(self, number: int) -> str:
        name = f"{self._prefix}{number}"
        while name in self._taken:
            name += "a"
        return name


def refuse_losses(name: str, given: Sentence, parsed: Sentence) -> None:
    """A parse that replaces its input may only fill what is empty there."""
    for (number, old), new in zip(numbered_words(given), parsed.words, strict=True):
        for column in PREDICTED:
            if getattr(old, column) not in ("_", getattr(new, column)):
                cause = (
                    f"the output would overwrite the input, and its {column.upper()} "
                    f"{getattr(old, column)!r} would be lost. Name another with -o."
                )
                raise mistake(name, number, cause)
