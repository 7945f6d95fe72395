"""The result of every step that writes sentences."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...formats.docbin import read_docs, shards, write_docs
from ..store import Result


class Corpus(Result, frozen=True):
    """A folder of numbered DocBins, with a sentence in each Doc."""

    sentences: int
    words: int

    @classmethod
    def write(cls, folder: Path, parts: Iterable[list[Doc]], **fields: Any) -> Self:
        sentences = words = 0
        for number, docs in enumerate(parts):
            write_docs(folder / f"{number:05}.spacy", docs)
            sentences += len(docs)
            words += sum(map(len, docs))
        return cls(folder=folder, sentences=sentences, words=words, **fields)

    @property
    def shards(self) -> list[Path]:
        return shards(self.folder)

    def docs(self, vocab: Vocab | None = None) -> Iterator[Doc]:
        return read_docs(self.folder, vocab)


class Part(NamedTuple):
    """A training corpus, and how many times an epoch goes over it."""

    corpus: Corpus
    share: float = 1.0
