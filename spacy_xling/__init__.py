"""Dependency parsers for languages without a treebank."""

from pathlib import Path

from spacy.language import Language

from . import extensions  # noqa: F401  (registers Token._.head_prob and the others)
from .errors import XlingError
from .version import __version__

__all__ = ["XlingError", "__version__", "load"]


def load(
    lang: str,
    *,
    encoder: str = "auto",
    subtypes: bool = False,
    base_path: str | Path | None = None,
) -> Language:
    """A pipeline for the language with this ISO 639 code, with no training.

    `encoder` names one of the encoders that have a base, or a folder with a copy of it.
    `base_path` is the folder of a base from the workflow `base`.
    """
    from .pipeline.loading import load_base  # spaCy imports us for every pipeline

    return load_base(lang, encoder, subtypes, Path(base_path) if base_path else None)
