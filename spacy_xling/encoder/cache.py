"""The encoder's features on disk, so that each sentence is encoded once.

A shard is a `.npy` of shape (words, layers, width) and a `.json` that lists its
sentences and holds its checksum. Shards never change and appear atomically, so
processes share a cache without locks.

A folder of shards is named by a fingerprint of the encoder's weights. `encoders/`
remembers that name, so the encoder is loaded only when a sentence is missing.
"""

import logging
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from spacy.tokens import Doc
from thinc.api import to_numpy

from ..doc_arrays import words_of
from ..files import atomic, checksum, fingerprint, read_json, write_json
from ..format_version import FORMAT_VERSION
from ..progress import progress

logger = logging.getLogger(__name__)

SHARD_WORDS = 10_000

Words = Sequence[str]
Features = NDArray[np.float16]


class Cacheable(Protocol):
    """An encoder whose features can be cached."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def origin(self) -> str: ...

    def fingerprint(self) -> str: ...

    def initialize(self) -> Any: ...

    def encode(self, sentences: Sequence[Words]) -> Any: ...


class Identity(BaseModel, frozen=True):
    """What the cache must know of an encoder."""

    fingerprint: str = Field(pattern="^[0-9a-z]+$")
    shape: tuple[int, int]  # of one word's features

    @classmethod
    def of(cls, encoder: Cacheable, root: Path) -> "Identity":
        note = root / "encoders" / f"{encoder.origin()}.json"
        try:
            return cls.model_validate_json(note.read_bytes())
        except (OSError, ValueError):
            identity = cls(fingerprint=encoder.fingerprint(), shape=encoder.shape)
            write_json(note, identity.model_dump())
            return identity

    def folder(self, root: Path) -> Path:
        return root.absolute() / f"v{FORMAT_VERSION}-{self.fingerprint}"


class FeatureCache:
    _in_use: WeakValueDictionary[Path, "FeatureCache"] = WeakValueDictionary()

    @classmethod
    def shared(cls, root: Path, encoder: Cacheable) -> "FeatureCache":
        """The cache that this process has open already, with its encoder, if any."""
        folder = Identity.of(encoder, root).folder(root)
        found = cls._in_use.get(folder)
        return found or cls._in_use.setdefault(folder, cls(root, encoder))

    def __init__(self, root: Path, encoder: Cacheable) -> None:
        self.encoder = encoder
        self.identity = Identity.of(encoder, root)
        self.folder = self.identity.folder(root)
        self._where: dict[str, tuple[str, int]] = {}  # a sentence's shard and row
        self._unchecked: dict[str, str] = {}  # checksums of shards not yet read
        self._open: dict[str, Features] = {}
        for path in sorted(self.folder.glob("[!.]*.json")):
            try:
                self._add(path.stem, read_json(path))
            except (OSError, ValueError, KeyError, TypeError):
                self._discard(path.stem)

    def get(self, sentences: Sequence[Words], *, keep: bool = True) -> list[Features]:
        """Each sentence's features. Those newly encoded are stored if `keep` is set."""
        keys = [fingerprint(list(words)) for words in sentences]
        found = {key: self._read(key, len(s)) for key, s in zip(keys, sentences)}
        missing = {key: s for key, s in zip(keys, sentences) if found[key] is None}
        total = sum(map(len, missing.values()))
        with progress("Encoding", total, "words", show=total > 2 * SHARD_WORDS) as bar:
            for shard in _shards(missing):
                self.encoder.initialize()
                features = self.encoder.encode(list(shard.values()))
                if keep:  # else they stay where they are, which may be a GPU
                    features = self._write(shard, to_numpy(features))
                edges = pairwise(accumulate(map(len, shard.values()), initial=0))
                found.update(zip(shard, (features[i:j] for i, j in edges)))
                bar.update(len(features))
        return [found[key] for key in keys]  # type: ignore[misc]

    def unmap(self) -> None:
        """Let go of the files that were read, which count as this process's memory."""
        self._open.clear()

    def _add(self, name: str, index: dict[str, Any]) -> None:
        if name != fingerprint(index["sentences"]):
            raise ValueError("The index is damaged.")
        self._unchecked[name] = index["checksum"]
        row = 0
        for key, length in index["sentences"]:
            self._where[key] = name, row
            row += length

    def _read(self, key: str, length: int) -> Features | None:
        if key not in self._where:
            return None
        name, row = self._where[key]
        if name not in self._open:
            path = self.folder / f"{name}.npy"
            expected = self._unchecked.pop(name, None)
            if not path.exists() or (expected and checksum(path) != expected):
                self._discard(name)
                return None
            self._open[name] = _memory_map(path)
        return self._open[name][row : row + length]

    def _write(self, shard: dict[str, Words], features: Features) -> Features:
        sentences = [[key, len(words)] for key, words in shard.items()]
        name = fingerprint(sentences)
        path = self.folder / f"{name}.npy"
        with atomic(path) as scratch:
            np.save(scratch, features)
        index = {"checksum": checksum(path), "sentences": sentences}
        write_json(path.with_suffix(".json"), index)
        self._add(name, index)
        self._open[name] = _memory_map(path)
        return self._open[name]

    def _discard(self, name: str) -> None:
        logger.warning("Cache shard %s is damaged, and will be encoded again.", name)
        self._where = {k: at for k, at in self._where.items() if at[0] != name}
        for suffix in (".json", ".npy"):
            (self.folder / f"{name}{suffix}").unlink(missing_ok=True)


def _memory_map(path: Path) -> Features:
    return np.asarray(np.load(path, mmap_mode="r"))


def _shards(sentences: dict[str, Words]) -> list[dict[str, Words]]:
    """Cut greedily and in order, so that a run that resumes makes the same batches."""
    shards: list[dict[str, Words]] = []
    size = SHARD_WORDS
    for key, words in sentences.items():
        if size >= SHARD_WORDS:
            shards.append({})
            size = 0
        shards[-1][key] = words
        size += len(words)
    return shards


def attach_features(
    cache: FeatureCache, docs: Sequence[Doc], keep: bool = True
) -> None:
    """Give Docs of one sentence each their features, as views of the cache's files."""
    for doc, features in zip(docs, cache.get([words_of(d) for d in docs], keep=keep)):
        doc.tensor = features  # type: ignore[assignment]
