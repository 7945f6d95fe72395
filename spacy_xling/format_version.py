"""The version of the format in which pipelines, corpora and weights are stored."""

from collections.abc import Mapping
from typing import Any

from .errors import XlingError

FORMAT_VERSION = 1


def check_format(stored: Mapping[str, Any], what: str) -> None:
    """Refuse data that a later release wrote."""
    if stored["format"] > FORMAT_VERSION:
        raise XlingError(
            f"{what} has format {stored['format']}, but this spacy_xling reads up to "
            f"format {FORMAT_VERSION}. Upgrade spacy_xling."
        )
