"""Atomic writes, JSON files, checksums and fingerprints."""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from .scratch import scratch_folder


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block succeeds.

    The draft has the same name, by whose suffix writers choose their compression.
    A file that is replaced keeps its mode.
    """
    with scratch_folder(path.parent) as folder:
        yield (draft := folder / path.name)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)


def move_beside(draft: Path, path: Path) -> Path:
    """Move a file or a folder to `path`, or if that is taken, to a name like it.

    It replaces nothing but an empty folder, even if another process has the same aim.
    """
    stem, dot, suffixes = path.name.partition(".")
    numbers = count(2)
    while True:
        try:
            if not draft.is_dir():
                path.touch(exist_ok=False)
                return draft.replace(path)
            with suppress(FileNotFoundError):
                path.rmdir()
            return draft.rename(path)
        except OSError:
            if not os.path.lexists(path):
                raise
        path = path.with_name(f"{stem}-{next(numbers)}{dot}{suffixes}")


def write_json(path: Path, data: Any) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def checksum(path: Path) -> str:
    """A file's size and CRC-32: fast enough for gigabytes of features."""
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            crc = zlib.crc32(block, crc)
    return f"{path.stat().st_size}-{crc:08x}"


def fingerprint(data: Any) -> str:
    """A short name for JSON-like data."""
    text = json.dumps(data, sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
