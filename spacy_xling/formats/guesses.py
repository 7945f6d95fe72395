"""The comment that tells a parser's guesses from what a person has checked.

It names each column that we filled, with a checksum of what we wrote there, and with
the words' IDs unless it was all of them:

    # xling_guessed = UPOS:77ab02:1,3 HEAD:90c1d2 DEPREL:5e0f4b

So any edit shows, whichever model wrote the file. Without it, a sentence is right.
"""

import re
from collections.abc import Sequence

from ..files import fingerprint
from ..ud import nfc
from .sentence import Row, Sentence, has_cells

GUESSED = "xling_guessed"
CHECKED = "xling_checked"  # by which the user says that nothing needed a change
PREDICTED = ("lemma", "upos", "feats", "head", "deprel")

_ENTRY = re.compile(r"\b(LEMMA|UPOS|FEATS|HEAD|DEPREL):([0-9a-f]{6})(?::([0-9,]+))?")
_NO = ("no", "n", "false", "0", "")
# Many who correct a tree never look at these.
_CHECKED_APART = {"lemma", "feats"}


def mark_guesses(sentence: Sentence, given: Sequence[Row] | None = None) -> None:
    """For a parsed sentence. `given` has its words with the cells that were kept."""
    words, entries = sentence.words, []
    for column in PREDICTED:
        guessed = words
        if given is not None:
            guessed = [w for w, old in zip(words, given) if getattr(old, column) == "_"]
        if column.upper() in sentence.columns and has_cells(guessed, column):
            entry = [column.upper(), _checksum(words, column)]
            if len(guessed) < len(words):
                entry.append(",".join(word.id for word in guessed))
            entries.append(":".join(entry))
    sentence.set_comment(CHECKED, None)
    sentence.set_comment(GUESSED, " ".join(entries) or None)


def forget_guesses(sentence: Sentence) -> set[str]:
    """Empty the cells that are still a parser's guesses, and name their columns."""
    entries, unchecked = _entries(sentence), guessed_columns(sentence)
    for column in unchecked:
        ids = entries[column][1]
        for word in sentence.words:
            if not ids or word.id in ids:
                setattr(word, column, "_")
    sentence.set_comment(GUESSED, None)
    return unchecked


def guessed_columns(sentence: Sentence) -> set[str]:
    """Those that no one has checked. An edit shows that the tags and the tree were."""
    if not (entries := _entries(sentence)) or _is_marked_as_checked(sentence):
        return set()
    edited = _edited_columns(sentence)
    return (_CHECKED_APART.intersection(entries) if edited else set(entries)) - edited


def had_given_tags(sentence: Sentence) -> bool:
    """Whether we parsed it with tags that came with the input."""
    entries = _entries(sentence)
    has_own = "upos" in entries and not entries["upos"][1]
    return "head" in entries and not has_own and has_cells(sentence.words, "upos")


def has_corrections(sentence: Sentence) -> bool:
    """Whether we wrote it, and someone has worked on it since."""
    return _is_marked_as_checked(sentence) or bool(_edited_columns(sentence))


def _entries(sentence: Sentence) -> dict[str, tuple[str, set[str]]]:
    found = _ENTRY.findall(sentence.comment(GUESSED) or "")
    return {
        column.lower(): (checksum, set(ids.split(",")) - {""})
        for column, checksum, ids in found
    }


def _is_marked_as_checked(sentence: Sentence) -> bool:
    return (sentence.comment(CHECKED) or "").lower() not in _NO


def _edited_columns(sentence: Sentence) -> set[str]:
    """To empty a whole column is no edit, since that is done to whole files."""
    words = sentence.words
    return {
        column
        for column, (checksum, _) in _entries(sentence).items()
        if has_cells(words, column) and _checksum(words, column) != checksum
    }


def _checksum(words: Sequence[Row], column: str) -> str:
    """Users' files hold these, so what it gives must never change.

    It ignores what editors change unasked, such as the order of the features.
    """
    cells = (getattr(word, column) for word in words)
    if column == "feats":
        cells = ("|".join(sorted(cell.split("|"))) for cell in cells)
    lines = (f"{word.form}\t{cell}" for word, cell in zip(words, cells))
    return fingerprint(nfc("\n".join(lines)))[:6]
