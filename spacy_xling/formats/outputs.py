"""The outputs of the commands. A file appears only once it is whole."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from spacy.tokens import Doc
from xopen import xopen

from ..errors import XlingError
from ..files import atomic
from .catalog import DOCBIN, by_suffix, compression
from .conllu import Sentence
from .docbin import DocWriter
from .text import STDIN

Write = Callable[[Doc, Sequence[Sentence | str]], object]


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Standard output, a device, or a file that is compressed if its suffix says so."""
    if path == STDIN:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.is_dir():
        raise XlingError(f"{path} is a folder, not a file.")
    elif is_stream(path):
        with path.open("ab") as device:
            yield device
    else:
        with (
            atomic(path.resolve()) as scratch,
            xopen(scratch, "wb", threads=0, format=compression(path)) as file,
        ):
            yield file


@contextmanager
def open_output(path: Path) -> Iterator[Write]:
    """A DocBin for `.spacy`, and else the sentences as text."""
    if (named := by_suffix(path)) and not named.is_written:
        raise XlingError(
            f"{path} would be {named.name}, which cannot be written. End the name in "
            ".conllu, in .spacy for a DocBin, or in .mrg for brackets."
        )
    with open_bytes(path) as file:
        if is_docbin(path):
            docs = DocWriter()
            yield lambda doc, sentences: docs.add(doc)
            file.write(docs.to_bytes())
        elif path == STDIN:
            yield lambda doc, sentences: (file.write(_encode(sentences)), file.flush())
        else:
            yield lambda doc, sentences: file.write(_encode(sentences))


def is_docbin(path: Path) -> bool:
    return by_suffix(path) is DOCBIN


def is_stream(path: Path) -> bool:
    """These must be written to, and never replaced."""
    descriptor = path.parent == Path("/dev/fd") or path == Path("/dev/stdout")
    return path == STDIN or descriptor or path.is_char_device() or path.is_fifo()


def _encode(sentences: Sequence[Sentence | str]) -> bytes:
    return "".join(map(str, sentences)).encode()
