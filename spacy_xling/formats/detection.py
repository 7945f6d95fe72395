"""Chooses the reader for a file that may be in any of several formats."""

from .catalog import PROSE, Format, Lines, identify
from .signs import after_remarks
from .text import ANY_TEXT

__all__ = ["TREES", "Format", "choose_format", "guess_format"]

TREES = "CoNLL-U or trees in brackets"

_AS_PROSE = " If it is prose, say so with -f text."


def guess_format(
    name: str, lines: Lines, expects_trees: bool = False, *, hint: str = ""
) -> tuple[Format, Lines]:
    """By the suffix and the first lines. A format without a reader is refused."""
    found, start, lines = identify(name, lines)
    if expects_trees and found is PROSE and after_remarks(start).startswith("("):
        return Format.brackets, lines
    if not found.reader:
        raise found.refusal(name, TREES if expects_trees else ANY_TEXT, hint)
    return found.reader, lines


def choose_format(
    name: str, lines: Lines, given: Format | None
) -> tuple[Format, Lines]:
    """For a command with the option `--format`, which has the last word."""
    if not given:
        return guess_format(name, lines, hint=_AS_PROSE)
    found, _, lines = identify("", lines)  # by its start alone
    if given in (Format.conllu, Format.brackets) and not found.reader:
        raise found.refusal(name, ANY_TEXT)
    return given, lines
