"""Users' text files. Every reader of one goes through `read_lines`."""

import codecs
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from xopen import xopen

from ..errors import XlingError
from ..limits import MAX_LINE_CHARS

STDIN = Path("-")

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')  # as a spreadsheet writes it
_NAME_THE_ENCODING = (
    "Name its encoding, such as latin-1 or utf-16, with --encoding, or in a workflow "
    "with --vars.encoding."
)

Lines = Iterator[tuple[int, str]]


def describe(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def require_file(path: Path) -> Path:
    if path.is_dir():
        raise XlingError(f"{path} is a folder, not a file.")
    if path != STDIN and not path.exists():
        raise XlingError(f"{path} does not exist.")
    return path


def read_lines(path: Path, encoding: str | None = None) -> Lines:
    """Number the lines of a plain or compressed file, or of standard input (`-`).

    Without an `encoding`, the user has no option for one, and it must be UTF-8.
    """
    name = describe(require_file(path))
    advice = _NAME_THE_ENCODING if encoding else "Save it as UTF-8."
    encoding = encoding or "utf-8"
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise XlingError(f"There is no encoding called {encoding!r}.") from None
    try:
        with xopen(str(path), "rt", encoding=encoding, threads=0) as file:
            lines = iter(lambda: file.readline(MAX_LINE_CHARS + 2), "")
            for number, line in enumerate(lines, 1):
                # Files that were joined with `cat` have byte order marks inside.
                line = line.removesuffix("\n").removeprefix("\ufeff")
                if len(line) > MAX_LINE_CHARS:
                    raise XlingError(
                        f"{name}, line {number}: longer than the limit of "
                        f"{MAX_LINE_CHARS:,} characters. Break it into lines."
                    )
                if "\0" in line:
                    raise XlingError(
                        f"{name} is not {encoding.upper()} text: line {number} has a "
                        f"NUL character. {advice}"
                    )
                yield number, line
    except UnicodeError:
        raise XlingError(f"{name} is not {encoding.upper()} text. {advice}") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise XlingError(f"Cannot read {name}: {error}") from error


def is_parallel(path: Path) -> bool:
    return ".tsv" in map(str.lower, path.suffixes)


def read_sentences(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines that have text, with single spaces. Of a `.tsv`, the second column."""
    if is_parallel(path):
        return (target for _, target in read_translations(path, encoding))
    return _whole_lines(path, encoding)


def read_translations(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Both columns of the lines whose second has text."""
    for number, line in read_lines(path, encoding):
        source, target = split_cells(line, f"{path}, line {number}")
        if target:
            yield source, target


def split_cells(line: str, where: str, columns: int = 2) -> list[str]:
    """A TSV's line, with single spaces. A blank line has empty cells."""
    cells = line.split("\t") if line.strip() else [""] * columns
    if len(cells) == 1:
        raise XlingError(f"{where}: no tab between the two sides.")
    if any(cell.strip() for cell in cells[columns:]):
        cause = "more than one tab between the two sides"
        raise XlingError(f"{where}: {cause if columns == 2 else 'too many tabs'}.")
    return [" ".join(_unquoted(cell).split()) for cell in cells[:columns]]


def _unquoted(cell: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _whole_lines(path: Path, encoding: str) -> Iterator[str]:
    """A later tab is just a space, but one in the first line gives away a table."""
    checked = False
    for number, line in read_lines(path, encoding):
        if not line.strip():
            continue
        if not checked and not line.startswith("#"):
            checked = True
            if sum(bool(cell.strip()) for cell in line.split("\t")) > 1:
                raise XlingError(
                    f"{path}, line {number}: it has columns, but raw text has one "
                    "sentence a line. To use the second column, name the file .tsv."
                )
        yield " ".join(line.split())
