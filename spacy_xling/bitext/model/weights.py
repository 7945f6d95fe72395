"""The joint model's weights, and the encoder that they belong to, as a JSON file."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...errors import XlingError
from ...format_version import FORMAT_VERSION, check_format
from ...formats.outputs import open_bytes
from ...formats.text import read_lines
from . import correspondence, projection, synchronisation
from .sides import Floats

DEFAULT = Path(__file__).with_name("weights.json")
PARSERS = "source parser", "target parser"
SPAN_PARSERS = "source span parser", "target span parser"
OF_PHRASES = (*SPAN_PARSERS, *synchronisation.NAMES)
_OF_TREES = frozenset([*PARSERS, *correspondence.NAMES, *OF_PHRASES])


class Trust(NamedTuple):
    """What the pairs have shown of the models. Each figure is from 0 to 1."""

    aligner: float = 1.0  # the trust in its encoder's similarity
    trees: float = 1.0  # and in the heads of the target's own parser
    known: float = 1.0  # the share of links that this parser's encoder finds
    # How much better each is than that explains, since it was taught the language.
    tagger: float = 0.0
    parser: float = 0.0
    order: float = 1.0  # the share of linked arcs that point the same way on both sides


_FULL = Trust()


class Weights(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    format: int = FORMAT_VERSION
    origin: str
    encoder: str
    layers: list[int] = Field(min_length=1)
    least_similarity: float  # a pair below it is plainly no translation
    threshold: float = Field(gt=0, lt=1)  # the marginal at which a link pays off
    features: dict[str, float]
    untrusted: dict[str, float] = {}  # the same, for a language that no model knows

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        path = Path(path or DEFAULT)
        try:
            weights = cls.model_validate_json("".join(s for _, s in read_lines(path)))
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"]])
            raise XlingError(f"{path} is not from `xling fit`: {cause}") from None
        check_format({"format": weights.format}, str(path))
        return weights

    def save(self, path: Path) -> None:
        with open_bytes(path) as file:
            file.write(f"{json.dumps(self.model_dump(), indent=1)}\n".encode())

    @property
    def is_lexical(self) -> bool:
        return bool(self.features.get("lexical mutual"))

    @property
    def projects(self) -> bool:
        """Whether a translation has a say in the target's tags and relations."""
        return projection.TAG_NAMES[0] in self.features

    @property
    def synchronises(self) -> bool:
        """Whether phrases have a part in the model."""
        return SPAN_PARSERS[0] in self.features

    def vector(self, names: Sequence[str], trust: Trust = _FULL) -> Floats:
        """θ. A feature newer than the file has no weight."""
        shares = [trust.trees if n in _OF_TREES else trust.aligner for n in names]
        return self.between(names, np.array(shares))

    def between(self, names: Sequence[str], trust: Floats) -> Floats:
        """The untrusted weights at a trust of 0, and the others at 1."""
        tables = self.features, self.untrusted or self.features
        full, none = (np.array([t.get(name, 0.0) for name in names]) for t in tables)
        return none + trust * (full - none)

    def with_vector(
        self, names: list[str], theta: Floats, origin: str, trust: Trust = _FULL
    ) -> Self:
        """Both tables move alike, so that θ holds at that trust."""
        moves = dict(zip(names, (theta - self.vector(names, trust)).tolist()))

        def moved(table: dict[str, float]) -> dict[str, float]:
            return table | {n: round(table.get(n, 0.0) + moves[n], 3) for n in names}

        tables = {"features": moved(self.features)}
        tables["untrusted"] = self.untrusted and moved(self.untrusted)
        return self.model_copy(update={**tables, "origin": origin})


def own_vectors(
    weights: Weights, encoder: str, layers: Sequence[int]
) -> Callable[[list[Any]], list[Any]] | None:
    """Takes the aligner's vectors from Docs, if that encoder has given them those."""
    if encoder != weights.encoder or not set(weights.layers) <= set(layers):
        return None
    columns = list(map(layers.index, weights.layers))
    return lambda docs: [doc.tensor[:, columns] for doc in docs]
