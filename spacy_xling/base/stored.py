"""A base on disk: a spaCy pipeline of a tagger and a parser, without its encoder."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import spacy
from huggingface_hub import constants
from pydantic import BaseModel
from spacy.language import Language

from ..encoder.hub import PINNED, local_copy
from ..errors import XlingError, first_line
from ..files import checksum, fingerprint, read_json, write_json
from ..languages import standard_code

if TYPE_CHECKING:  # transformers is slow to import
    from ..encoder.frozen import FrozenTransformer

AUTO = "auto"  # in place of an encoder's name: whichever suits the language
SHIPPED = Path(__file__).with_name("weights")
IN_BASE = (
    "The base has learned from a treebank of this language, and perhaps from these "
    "very sentences. So a score here says nothing about a language without a treebank."
)
COMPONENTS = ("pgn_tagger", "biaffine_parser")


class Facts(BaseModel, frozen=True):
    """What a base's metadata says of it, under `xling` and `base`."""

    encoder: str
    layers: list[int]
    encoder_checksum: str
    encoder_cutting: str | None = None
    encoder_commit: str | None = None  # of one from the hub
    encoder_note: str | None = None  # of one in a folder: see `note_folder`
    languages: list[str]  # that it learned from
    license: str


@dataclass(frozen=True)
class Base:
    folder: Path
    facts: Facts

    @classmethod
    def at(cls, folder: Path) -> Self:
        try:
            facts = Facts(**read_json(folder / "meta.json")["xling"]["base"])
        except (OSError, ValueError, KeyError, TypeError):
            raise XlingError(
                f"{folder} is not a base. The workflow `base` writes one into bases/."
            ) from None
        if facts.encoder_note:
            with suppress(OSError, ValueError):
                found = {"encoder": read_json(_note(facts.encoder_note))}
                facts = facts.model_copy(update=found | {"encoder_note": None})
        return cls(folder, facts)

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
        name, commit = self.facts.encoder, self.facts.encoder_commit
        if asked != AUTO and (
            Path(asked).is_dir() or asked not in (name, Path(name).name)
        ):
            return asked
        if self.facts.encoder_note:
            raise XlingError(
                f"The base in {self.folder} was trained on an encoder in a folder "
                f"called {name!r}. Name a copy of that folder as `encoder`."
            )
        return f"{name}@{commit}" if commit and commit != PINNED.get(name) else name

    def learned_from(self, lang: str) -> bool:
        code = standard_code(lang)
        code = "nb" if code == "nn" else code  # UD has both standards under `no`
        return code in map(standard_code, self.facts.languages)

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
        cuts_alike = self.facts.encoder_cutting in (None, encoder.cutting())
        if encoder.checksum() != self.facts.encoder_checksum or not cuts_alike:
            raise XlingError(
                f"The encoder {encoder.source!r} is not the {self.facts.encoder} that "
                "the base was trained on: its weights or its tokenizer differ. "
                f"Replace the files in {local_copy(encoder.source)} with the right "
                "ones, or train a base on it with the workflow `base`."
            )


def note_folder(encoder: Path) -> str:
    """Note on this machine where an encoder lies, so that no base holds its path."""
    key = fingerprint(path := str(encoder.resolve()))
    with suppress(OSError):  # the user can still name the folder
        write_json(_note(key), path)
    return key


def _note(key: str) -> Path:
    return Path(constants.HF_ASSETS_CACHE, "spacy_xling", f"{fingerprint(key)}.json")


def shipped() -> list[Base]:
    return [Base.at(path.parent) for path in sorted(SHIPPED.glob("*/meta.json"))]
