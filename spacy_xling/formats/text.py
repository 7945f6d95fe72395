"""Users' text files. Every reader of one goes through `read_lines`."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import cast

from xopen import xopen

from ..errors import XlingError, first_line
from ..limits import MAX_LINE_CHARS
from .catalog import (
    CONLLU,
    PROSE,
    TSV,
    FileFormat,
    Lines,
    NotTextError,
    binary_format,
    by_suffix,
    identify,
)
from .cells import split_lines

STDIN = Path("-")
ANY_TEXT = "plain text or CoNLL-U"

_PEEK_BYTES = 1 << 14
_NAME_THE_ENCODING = (
    "Name its encoding, such as latin-1 or utf-16, with --encoding, or in a workflow "
    "with --vars.encoding."
)
_HAS_NULS = (
    "It is a binary file, or else its encoding is one such as utf-16. Name that with "
    "--encoding, or in a workflow with --vars.encoding."
)
_PAIRS = "text with a pair on each line, and a tab between its sides"


def describe(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def require_file(path: Path) -> Path:
    if path.is_dir():
        raise XlingError(f"{path} is a folder, not a file.")
    if path != STDIN and not path.exists():
        raise XlingError(f"{path} does not exist.")
    return path


def read_lines(
    path: Path, encoding: str | None = None, wanted: str = ANY_TEXT
) -> Lines:
    """Number the lines of a plain or compressed file, or of standard input (`-`).

    Without an `encoding`, the user has no option for one, and it must be UTF-8.
    The refusal of a binary format asks for what is `wanted`.
    """
    name, codec = describe(require_file(path)), encoding or "utf-8"
    try:
        "".encode(codec)  # which a codec such as hex cannot
    except (LookupError, UnicodeError):
        raise XlingError(f"There is no encoding called {codec!r}.") from None
    with _reading(name), xopen(str(path), "rt", encoding=codec, threads=0) as file:
        start = cast(BufferedReader, file.buffer).peek(_PEEK_BYTES)
        lines = iter(lambda: file.readline(MAX_LINE_CHARS + 2), "")
        try:
            for number, line in enumerate(lines, 1):
                # Files that were joined with `cat` have byte order marks inside.
                line = line.removesuffix("\n").removeprefix("\ufeff")
                if b"\0" in line.encode():  # which fails on a lone surrogate
                    cause = f": line {number} has a NUL character"
                    raise _not_text(path, start, encoding, wanted, cause)
                if len(line) > MAX_LINE_CHARS:
                    raise _too_long(name, number, line, wanted)
                yield number, line
        except UnicodeError:
            raise _not_text(path, start, encoding, wanted) from None


def read_as(
    path: Path, encoding: str | None, wanted: str, *accepted: FileFormat
) -> Lines:
    """The lines of a file, unless it is in another format than those `accepted`."""
    found, _, lines = identify(describe(path), read_lines(path, encoding, wanted))
    if found not in accepted:
        raise found.refusal(describe(path), wanted)
    yield from lines


def read_conllu_lines(path: Path) -> Lines:
    """The reader of CoNLL-U has its own words for a line that is none."""
    return read_as(path, None, CONLLU.name, CONLLU, PROSE, TSV)


def read_pair_lines(path: Path, encoding: str) -> Lines:
    return read_as(path, encoding, _PAIRS, TSV, PROSE)


def _not_text(
    path: Path, start: bytes, encoding: str | None, wanted: str, cause: str = ""
) -> XlingError:
    name = describe(path)
    if binary := binary_format(path, start):
        return binary.refusal(name, wanted)
    if not encoding:
        return NotTextError(f"{name} is not UTF-8 text{cause}. Save it as UTF-8.")
    advice = _HAS_NULS if cause or b"\0" in start else _NAME_THE_ENCODING
    return NotTextError(f"{name} is not {encoding.upper()} text{cause}. {advice}")


def _too_long(name: str, number: int, line: str, wanted: str) -> XlingError:
    """JSON and XML often come as one line."""
    found, _, _ = identify(name, iter([(number, line)]))
    if not found.reader and found is not TSV:
        return found.refusal(name, wanted)
    return XlingError(
        f"{name}, line {number}: longer than the limit of {MAX_LINE_CHARS:,} "
        "characters. Break it into lines."
    )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except XlingError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise XlingError(f"Cannot read {name}: {first_line(error)}") from error


def is_pipe(path: Path) -> bool:
    """Whether it can be read only once."""
    return path == STDIN or path.is_fifo() or path.is_char_device()


def is_parallel(path: Path) -> bool:
    """A `.tsv`, or a file most of whose first lines has ` ||| `."""
    if by_suffix(path) is TSV:
        return True
    if path == STDIN or not path.is_file():
        return False
    with _reading(str(path)), xopen(path, "rb", threads=0) as file:
        start = file.read(_PEEK_BYTES)
    # The bars are ASCII, so the encoding does not matter, but for UTF-16's NULs.
    lines = start.replace(b"\0", b"").splitlines()
    bars = [b"|||" in line for line in lines if line.strip()]
    return sum(bars) > len(bars) / 2


def read_translations(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Both columns of the lines whose second has text."""
    for cells in split_lines(str(path), read_pair_lines(path, encoding)):
        if cells.target:
            yield cells.source, cells.target
