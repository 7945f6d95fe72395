"""Hidden folders for unfinished work, which outlive neither it nor its process."""

import os
import platform
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

# A folder may be shared with other machines, whose processes we cannot see.
_PREFIX = f".xling-{zlib.crc32(platform.node().encode()):08x}-"
_NAME = re.compile(rf"{re.escape(_PREFIX)}([0-9]{{1,9}})-\w+")


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """In `parent`, or else among the system's temporary files. Only we can read it.

    Any that a killed process has left there goes first.
    """
    parent = parent or Path(tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    _sweep(parent)
    with tempfile.TemporaryDirectory(
        prefix=f"{_PREFIX}{os.getpid()}-", dir=parent, ignore_cleanup_errors=True
    ) as name:
        yield Path(name)


def _sweep(parent: Path) -> None:
    with suppress(OSError):  # a folder may let us write, but not look
        for path in parent.glob(f"{_PREFIX}*"):
            found = _NAME.fullmatch(path.name)
            if found and not psutil.pid_exists(int(found[1])):
                shutil.rmtree(path, ignore_errors=True)
