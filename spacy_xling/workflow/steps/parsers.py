"""The steps that train a parser: on the source, on its rewrites, and on the target."""

from typing import Any, NamedTuple

from ..profiles import AdaptRecipe, Recipe, RetrainRecipe
from .corpus import Corpus, Part
from .spacy_train import Trained, Trainer, Training
from .treebanks import SourceCorpus


class Mixture(NamedTuple):
    """What a round of self-training learns from."""

    selected: Corpus
    source: SourceCorpus
    source_share: float
    source_weight: float  # the paper's α
    augmenter: dict[str, Any] | None  # for the source


def source_parser(trainer: Trainer, recipe: Recipe, source: SourceCorpus) -> Trained:
    training = _training(recipe, source, {}, source.parts())
    return trainer.run("parser", source.source.name, training)


def adapted(
    trainer: Trainer, recipe: AdaptRecipe, source: SourceCorpus, start: Trained
) -> Trained:
    """The source parser, once it has gone on to learn from rewritten trees."""
    overrides = _starting_from(start) | rewriting(recipe.augmenter)
    training = _training(recipe, source, overrides, source.parts())
    return trainer.run("adapted", source.source.name, training)


def retrained(
    trainer: Trainer,
    recipe: RetrainRecipe,
    lang: str,
    mixture: Mixture,
    start: Trained | None,
) -> Trained:
    """From the weights of `start`, or else from fresh ones."""
    selected, source, share, weight, augmenter = mixture
    parts = [Part(selected), *source.parts(share)]
    overrides: dict[str, Any] = {
        "paths.target": str(selected.folder),
        "corpora.train.parts.source.share": share,
        "corpora.train.parts.source.weight": weight,
    }
    if augmenter:
        overrides |= rewriting(augmenter)
    if start:
        overrides |= _starting_from(start)
    elif augmenter:  # spaCy would look for the labels in the first 100 sentences
        labels = {r for corpus in source.treebanks for r in corpus.relations}
        overrides["initialize.components.biaffine_parser.labels"] = sorted(labels)
    return trainer.run("parser", lang, _training(recipe, source, overrides, parts))


def _training(
    recipe: Recipe, source: SourceCorpus, overrides: dict[str, Any], parts: list[Part]
) -> Training:
    overrides = source.paths | overrides
    return Training("parser", recipe, overrides, parts, source.dev_description)


def _starting_from(parser: Trained) -> dict[str, Any]:
    return {"components.biaffine_parser": {"source": str(parser.model)}}


def rewriting(augmenter: dict[str, Any]) -> dict[str, Any]:
    """Only with `max_epochs = -1` does spaCy read, and so rewrite, in every epoch."""
    return {
        "corpora.train.parts.source.augmenter": augmenter,
        "training.max_epochs": -1,
    }
