"""Finds the treebanks that a base learns from, or is tuned on."""

from collections import defaultdict
from pathlib import Path

from ...errors import XlingError
from ..data.layout import language_of, treebank_folders, usable_files
from .corpus import Files

Languages = dict[str, list[Files]]  # each one's treebanks


def all_files(folder: Path) -> Languages:
    """Dev and test files too: the base is for other languages than these."""
    found = defaultdict(list)
    for treebank in treebank_folders(folder):
        files = tuple(sorted(usable_files(treebank)))
        if files and (lang := language_of(files[0])):
            found[lang].append(files)
    if not found:
        raise XlingError(
            f"{folder} has no treebanks, such as UD_Wolof-WTB/wo_wtb-ud-dev.conllu."
        )
    return dict(sorted(found.items()))


def without_tests(languages: Languages) -> Languages:
    """A language keeps its test files only if it has no others."""

    def rest(treebanks: list[Files]) -> list[Files]:
        kept = (
            tuple(p for p in each if "-ud-test" not in p.name) for each in treebanks
        )
        return list(filter(None, kept)) or treebanks

    return {lang: rest(treebanks) for lang, treebanks in languages.items()}
