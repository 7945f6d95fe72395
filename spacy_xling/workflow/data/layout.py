"""Where a data folder keeps its files, and what they are called."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from ...errors import XlingError
from ...formats.text import read_lines
from ...languages import LANGUAGE_CODE
from ...limits import MAX_SENTENCE_WORDS
from .treebank_files import are_withheld

PARTS = ("train", "dev", "test")
# Any other suffix marks a backup or an unfinished download.
_COMPRESSED = r"(\.(gz|bz2|xz|zst))?"
# As in de_gsd-ud-dev.conllu. Before UD 2.2, a language's first treebank had no name of
# its own. A git repository has a large training file in pieces, such as train-a-1.
_UD_FILE = re.compile(
    rf"(?P<treebank>{LANGUAGE_CODE}(_\w+)?)-ud-"
    rf"(?P<part>train(-\w+)*|dev|test)\.conllu{_COMPRESSED}"
)
_TOO_LONG = f"it has a sentence of more than {MAX_SENTENCE_WORDS:,} words"


def language_of(path: Path) -> str | None:
    """Of a file that is named as in UD."""
    if not (found := re.match(rf"({LANGUAGE_CODE})(_\w+)?-ud-", path.name)):
        return None
    # all-ud-train.conllu is more likely the user's own than of an early release.
    is_code = found[2] or len(found[1]) == 2 or path.parent.name.startswith("UD_")
    return found[1] if is_code else None


def text_files(folder: Path, name: str) -> tuple[Path, ...]:
    """Those whose name matches that regular expression, compressed or not."""
    files = filter(Path.is_file, sorted(folder.glob("[!.]*")))
    return tuple(p for p in files if re.fullmatch(name + _COMPRESSED, p.name))


def ud_files(folder: Path, lang: str, part: str) -> list[Path]:
    """All of a language's `train`, `dev` or `test` files."""
    files = (
        path for each in treebank_folders(folder) for path in _files_of(each, part)
    )
    return [path for path in files if path.name.startswith((f"{lang}_", f"{lang}-"))]


def treebank_files(folder: Path, lang: str, part: str) -> tuple[Path, ...]:
    """Those of them that can serve."""
    return _usable(ud_files(folder, lang, part))


def usable_files(treebank: Path, parts: Iterable[str] = PARTS) -> tuple[Path, ...]:
    """Those in one treebank's folder that can serve."""
    return _usable([path for part in parts for path in _files_of(treebank, part)])


def training_files(treebank: Path) -> tuple[Path, ...]:
    """Of a folder that the user named. A small treebank often has only a test file."""
    files = (
        usable_files(treebank, ["train"])
        or usable_files(treebank, ["dev", "test"])
        or text_files(treebank, r"(?!.*-ud-).*\.conllu")
    )
    if not files:
        raise XlingError(f"{treebank}, given as `source`, has no .conllu files to use.")
    return files


def _usable(paths: list[Path]) -> tuple[Path, ...]:
    """There is a warning for each of the others."""
    faults = {path: _fault(path) for path in paths}
    if all(faults.values()):  # with nothing to take its place, reading names the line
        faults = {p: None if f == _TOO_LONG else f for p, f in faults.items()}
    for path, fault in faults.items():
        if fault:
            warnings.warn(f"Left out {path}: {fault}.", stacklevel=1)
    return tuple(path for path, fault in faults.items() if not fault)


def dev_file(train: Path) -> Path | None:
    """That of the same treebank, if it lies beside it."""
    prefix, is_ud, _ = train.name.partition("-ud-train")
    files = _files_of(train.parent, "dev") if is_ud else []
    own = (path for path in files if path.name.startswith(f"{prefix}-ud-"))
    return next((path for path in own if not _fault(path)), None)


def treebank_folders(folder: Path) -> list[Path]:
    """The folders of a release, which unpacks as ud-treebanks-v2.12 or the like."""
    for pattern in "ud/*", "UD_*", "ud/ud-treebanks*/UD_*", "ud-treebanks*/UD_*":
        found = sorted(
            {path.parent for path in folder.glob(f"{pattern}/*-ud-*.conllu*")}
        )
        if len(releases := sorted({path.parent for path in found})) > 1:
            raise XlingError(
                f"{folder} has several releases of UD, and `data` takes one: "
                f"{', '.join(map(str, releases))}."
            )
        if found:
            return found
    return []


def _files_of(treebank: Path, part: str) -> list[Path]:
    """Each once: a plain file beats a compressed one, and a whole its pieces."""
    files: dict[tuple[str, str], Path] = {}
    for path in sorted(treebank.glob(f"*-ud-{part}*")):
        if found := _UD_FILE.fullmatch(path.name):
            files.setdefault((found["treebank"], found["part"]), path)
    return [
        path
        for (name, piece), path in files.items()
        if piece == part or (name, part) not in files
    ]


def _fault(path: Path) -> str | None:
    """What a valid treebank may have against it. A mistake in one is an error later."""
    rows = words = blanks = 0
    past_limit, too_long = str(MAX_SENTENCE_WORDS + 1), False
    for _, line in read_lines(path):
        number, _tab, rest = line.partition("\t")
        rows += bool(number.strip()) and not number.startswith("#")
        if number.isdigit():
            words += 1
            blanks += rest.startswith("_\t")
            too_long |= number == past_limit
    if not rows:
        return "it has no sentences"
    if are_withheld(blanks, words):
        return "its words are withheld"
    return _TOO_LONG if too_long else None
