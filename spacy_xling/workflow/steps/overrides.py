"""The changes to a config that the trainings of both parsers have in common."""

from typing import Any

from .corpus import Corpus
from .spacy_train import Trained


def starting_from(start: Trained, component: str) -> dict[str, Any]:
    return {f"components.{component}": {"source": str(start.model)}}


def rewriting(augmenter: dict[str, Any] | None) -> dict[str, Any]:
    """Only with `max_epochs = -1` does spaCy read, and so rewrite, in every epoch."""
    if not augmenter:
        return {}
    return {
        "corpora.train.parts.source.augmenter": augmenter,
        "training.max_epochs": -1,
    }


def mixing(selected: Corpus, share: float, weight: float) -> dict[str, Any]:
    """The selected sentences, beside that share of the source at that weight."""
    return {
        "paths.target": str(selected.folder),
        "corpora.train.parts.source.share": share,
        "corpora.train.parts.source.weight": weight,
    }
