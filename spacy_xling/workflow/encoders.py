"""The encoder that a run's models read, with its cache in the project."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..encoder.cache import FeatureCache, Features, Words
from ..encoder.frozen import FrozenTransformer
from ..encoder.hub import public_name
from ..encoder.repository import card_license, encoder_config
from .data.catalogue import UNKNOWN

# The encoders that the recipes and docs name, with their licences.
KNOWN = {
    "sentence-transformers/LaBSE": "Apache-2.0",
    "FacebookAI/xlm-roberta-base": "MIT",
    "google-bert/bert-base-multilingual-cased": "Apache-2.0",
    "distilbert/distilbert-base-multilingual-cased": "Apache-2.0",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "Apache-2.0",
}


def check_encoder(name: str) -> None:
    """Refuse one that cannot serve, as far as that shows without its weights."""
    if name not in KNOWN:
        encoder_config(name)


def encoder_license(name: str) -> str | None:
    return KNOWN.get(name) or card_license(name)


def encoder_source(encoder: str, role: str) -> dict[str, str]:
    """Its entry among a model's sources, which holds no path."""
    license = encoder_license(encoder) or UNKNOWN
    return {"name": public_name(encoder), "role": role, "license": license}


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
        fits = (
            not self.depth or encoder_config(self.name).num_hidden_layers == self.depth
        )
        return {"name": self.name, "layers": self.layers if fits else None}

    @cached_property
    def cache(self) -> FeatureCache:
        return FeatureCache.shared(self.cache_root, FrozenTransformer(**self.config))

    @property
    def reads(self) -> tuple[str, list[int]]:
        """Its name and its layers, of which there may be none stated."""
        return self.name, self.config["layers"] or []

    def features(self, sentences: Sequence[Words]) -> list[Features]:
        return self.cache.get(sentences)

    def loaded(self) -> FrozenTransformer:
        return self.cache.encoder.initialize()
