"""A base on disk: a spaCy pipeline of a tagger and a parser, without its encoder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import spacy
from langcodes import standardize_tag
from pydantic import BaseModel
from spacy.language import Language

from ..errors import XlingError, first_line
from ..files import checksum, fingerprint, read_json

if TYPE_CHECKING:  # transformers is slow to import
    from ..encoder.frozen import FrozenTransformer

AUTO = "auto"  # in place of an encoder's name: whichever suits the language
SHIPPED = Path(__file__).with_name("weights")
IN_BASE = (
    "The base has learned from a treebank of this language, and perhaps from these "
    "very sentences. So a score here says nothing about a language without a treebank."
)
COMPONENTS = ("pgn_tagger", "biaffine_parser")
_WRITTEN_STANDARDS = {"nb": "no", "nn": "no"}


class Facts(BaseModel, frozen=True):
    """What a base's metadata says of it, under `xling` and `base`."""

    encoder: str
    layers: list[int]
    encoder_checksum: str
    languages: list[str]  # that it learned from
    license: str


@dataclass(frozen=True)
class Base:
    folder: Path
    facts: Facts

    @classmethod
    def at(cls, folder: Path) -> Self:
        try:
            return cls(
                folder, Facts(**read_json(folder / "meta.json")["xling"]["base"])
            )
        except (OSError, ValueError, KeyError, TypeError):
            raise XlingError(
                f"{folder} is not a base. The workflow `base` writes one into bases/."
            ) from None

    @cached_property
    def identity(self) -> str:
        """Changes with the weights."""
        files = (self.folder / name / "model" for name in COMPONENTS)
        return fingerprint(list(map(checksum, files)))

    @property
    def treebanks(self) -> list[dict[str, str]]:
        """Each with its licence and its authors."""
        return read_json(self.folder / "meta.json")["sources"]

    def encoder_name(self, asked: str) -> str:
        """A user may name a copy of the encoder, such as a folder."""
        return self.facts.encoder if asked == AUTO else asked

    def learned_from(self, lang: str) -> bool:
        return standard_code(lang) in map(standard_code, self.facts.languages)

    def pipeline(self, **options: Any) -> Language:
        """Its tagger and parser. The options are those of `spacy.load`."""
        try:
            return spacy.load(self.folder, **options)
        except Exception as error:  # a damaged pipeline fails in any of its libraries
            raise XlingError(
                f"Cannot load the base in {self.folder}: {first_line(error)}"
            ) from error

    def check(self, encoder: "FrozenTransformer") -> None:
        """On any other encoder's features, the base would give nonsense."""
        if encoder.checksum() != self.facts.encoder_checksum:
            raise XlingError(
                f"The encoder {encoder.source!r} is not the {self.facts.encoder} that "
                "the base was trained on: its weights or its vocabulary differ. "
                "Download it again, or train a base on it with the workflow `base`."
            )


def shipped() -> list[Base]:
    return [Base.at(path.parent) for path in sorted(SHIPPED.glob("*/meta.json"))]


def standard_code(lang: str) -> str:
    """One code for each language: `fi` for `fin`, and `ar` for `arb`."""
    code = standardize_tag(lang, macro=True)
    return _WRITTEN_STANDARDS.get(code, code)
