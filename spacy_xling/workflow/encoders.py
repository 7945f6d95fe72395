"""The encoder that a run's models read, with its cache in the project."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..encoder.cache import FeatureCache
from ..encoder.frozen import FrozenTransformer
from ..encoder.loading import encoder_depth


@dataclass(frozen=True)
class Encoder:
    """Its weights are loaded on first need, and then once for all of a process."""

    name: str
    layers: list[int] | None
    depth: int | None = None  # an encoder of another depth gets the default layers
    cache_root: Path = Path("cache")

    @cached_property
    def config(self) -> dict[str, Any]:
        """The arguments of `FrozenTransformer`."""
        fits = self.depth is None or encoder_depth(self.name) == self.depth
        return {"name": self.name, "layers": self.layers if fits else None}

    @cached_property
    def cache(self) -> FeatureCache:
        return FeatureCache.shared(self.cache_root, FrozenTransformer(**self.config))

    def loaded(self) -> FrozenTransformer:
        return self.cache.encoder.initialize()
