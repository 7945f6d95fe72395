"""What our components share: a format version, updating, and storage as JSON."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.training import Example, validate_examples
from thinc.api import Optimizer

from ..format_version import FORMAT_VERSION, check_format


class Versioned:
    """For a TrainablePipe: checks the format in its `cfg` before reading the rest."""

    name: str

    @staticmethod
    def new_cfg(**entries: Any) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **entries}

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        check_format(srsly.read_json(Path(path) / "cfg"), f"Component {self.name!r}")
        return super().from_disk(path, exclude=exclude)  # type: ignore[misc]

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        stored: Any = srsly.msgpack_loads(bytes_data)
        if "cfg" in stored:
            check_format(srsly.json_loads(stored["cfg"]), f"Component {self.name!r}")
        return super().from_bytes(bytes_data, exclude=exclude)  # type: ignore[misc]


class Learner(Versioned, TrainablePipe):
    """A component with a torch network, whose dropout is set in its architecture."""

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples, f"{type(self).__name__}.update")
        if examples := [eg for eg in examples if len(eg)]:
            losses[self.name] += self._backpropagate(examples)
            if sgd:
                self.finish_update(sgd)
        return losses

    def _backpropagate(self, examples: list[Example]) -> float:
        """Returns the loss. Each example has words."""
        raise NotImplementedError


class StoredAsJson:
    """For a component whose whole state is the plain data in `self.learned`.

    The entries in `hashed` have hashes for keys, and are stored as lists of pairs. One
    that is stored with words for keys is hashed as it is read.
    """

    learned: dict[str, Any]
    hashed: tuple[str, ...] = ("weights",)

    def left_out(self, stored: dict[str, Any]) -> dict[str, Any]:
        """The values of the keys that a stored component may lack."""
        return {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        pairs = {key: sorted(self.learned[key].items()) for key in self.hashed}
        stored = {"format": FORMAT_VERSION, **self.learned, **pairs}
        return srsly.json_dumps(stored).encode()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        stored: Any = srsly.json_loads(bytes_data)
        check_format(stored, f"The stored {type(self).__name__}")
        stored = self.left_out(stored) | stored
        self.learned = {key: stored[key] for key in self.learned}
        for key in self.hashed:
            pairs = stored[key]
            if isinstance(pairs, dict):
                pairs = zip(map(hash_string, pairs), pairs.values())
            self.learned[key] = dict(pairs)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path).read_bytes())
