"""DocBins with user data, alone or as the numbered shards of a folder.

DocBin makes a new msgpack packer for each Doc's user data, and srsly searches all the
installed entry points whenever one is made. So here one packer serves a whole file.
The bytes are those that DocBin itself writes.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..files import atomic


class DocWriter:
    """Collects Docs, with their user data, into the bytes of a DocBin."""

    def __init__(self) -> None:
        self._docs = DocBin()
        self._packer = srsly.msgpack.Packer(use_bin_type=True)

    def add(self, doc: Doc) -> None:
        self._docs.store_user_data = False
        self._docs.add(doc)
        self._docs.user_data.append(self._packer.pack(doc.user_data))

    def to_bytes(self) -> bytes:
        self._docs.store_user_data = True
        return self._docs.to_bytes()


def docs_to_bytes(docs: Iterable[Doc]) -> bytes:
    writer = DocWriter()
    for doc in docs:
        writer.add(doc)
    return writer.to_bytes()


def docs_from_bytes(data: bytes, vocab: Vocab) -> Iterator[Doc]:
    docs = DocBin().from_bytes(data)
    user_data, docs.user_data = docs.user_data, []
    unpacker = srsly.msgpack.Unpacker(raw=False, use_list=False, max_buffer_size=0)
    for doc, packed in zip(docs.get_docs(vocab), user_data, strict=True):
        if packed is not None:
            unpacker.feed(packed)
            doc.user_data.update(unpacker.unpack())
        yield doc


def write_docs(path: Path, docs: Iterable[Doc]) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(docs_to_bytes(docs))


def shards(folder: Path) -> list[Path]:
    """A folder's DocBins in order, without any that is still being written."""
    return sorted(folder.glob("[!.]*.spacy"))


def read_docs(path: Path, vocab: Vocab | None = None) -> Iterator[Doc]:
    """Read a DocBin, or all in a folder. Without a vocab, memory stays flat."""
    for file in shards(path) if path.is_dir() else [path]:
        yield from docs_from_bytes(
            file.read_bytes(), Vocab() if vocab is None else vocab
        )
