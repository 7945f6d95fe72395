"""Each step's output lies in a folder named by a fingerprint of its inputs.

So settings never overwrite one another, and a step that is done is skipped. A folder
counts as done once its manifest, written last, matches its files.
"""

import shutil
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from filelock import FileLock
from pydantic import BaseModel
from wasabi import msg

from ..files import checksum, fingerprint, read_json, write_json
from ..format_version import FORMAT_VERSION

TRAINING = Path("training")
MANIFEST = "step.json"


class Result(BaseModel, frozen=True):
    """What a step made. The fields of a subclass are kept in the manifest."""

    folder: Path

    @property
    def name(self) -> str:
        """It holds the fingerprint, and stands for this step in later ones' inputs."""
        return self.folder.name


R = TypeVar("R", bound=Result)
T = TypeVar("T")


class Step(NamedTuple, Generic[R]):
    """A kind of step.

    Raise its `revision` with any change to the code that changes what it makes. Its
    stored results are then built again, and so are those of all the steps after it.
    """

    name: str
    revision: int
    result: type[R]
    resumes: bool = False  # its `build` finds what an interrupted run left


def once(method: Callable[..., T]) -> Callable[..., T]:
    """`cached_property` for a method with arguments, such as the number of a round.

    Each round asks for the one before it several times.
    """

    @wraps(method)
    def call(self: Any, *arguments: Any) -> T:
        results = vars(self).setdefault(f"_results_of_{method.__name__}", {})
        if arguments not in results:
            results[arguments] = method(self, *arguments)
        return results[arguments]

    return call


class Store:
    def __init__(self, root: Path = TRAINING) -> None:
        self.root = root
        self._ready: dict[Path, Any] = {}

    def run(
        self,
        step: Step[R],
        lang: str,
        inputs: dict[str, Any],
        build: Callable[[Path], R],
    ) -> R:
        """The step's result, which `build(folder)` gives unless it is stored."""
        key = fingerprint([FORMAT_VERSION, step.revision, inputs])[:10]
        folder = self.root / lang / f"{step.name}-{key}"
        if folder not in self._ready:
            folder.parent.mkdir(parents=True, exist_ok=True)
            # Runs side by side share the source's steps, so one may have to wait.
            with FileLock(folder.with_name(f".{folder.name}.lock")):
                stored = _stored(step, folder)
                self._ready[folder] = stored or _built(step, folder, inputs, build)
        return self._ready[folder]


def _stored(step: Step[R], folder: Path) -> R | None:
    try:
        manifest = read_json(folder / MANIFEST)
        summary, files = manifest["summary"], manifest["files"]
        intact = manifest["seal"] == fingerprint([summary, files]) and all(
            checksum(folder / name) == crc for name, crc in files.items()
        )
        return step.result(folder=folder, **summary) if intact else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _built(
    step: Step[R], folder: Path, inputs: dict[str, Any], build: Callable[[Path], R]
) -> R:
    if damaged := (folder / MANIFEST).exists():
        msg.warn(f"{folder} is damaged, and will be built again.")
    if folder.exists() and (damaged or not step.resumes):
        shutil.rmtree(folder)
    folder.mkdir(exist_ok=True)
    msg.info(f"Building {folder}")
    result = build(folder)
    summary, files = result.model_dump(exclude={"folder"}), _checksums(folder)
    manifest = {
        "format": FORMAT_VERSION,
        "revision": step.revision,
        "inputs": inputs,
        "summary": summary,
        "files": files,
        "seal": fingerprint([summary, files]),
    }
    write_json(folder / MANIFEST, manifest)
    return result


def _checksums(folder: Path) -> dict[str, str]:
    """Without what is hidden, such as the drafts that a kill has left."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    names = (path.relative_to(folder).as_posix() for path in files)
    return {
        name: checksum(folder / name)
        for name in names
        if name != MANIFEST and "/." not in f"/{name}"
    }
