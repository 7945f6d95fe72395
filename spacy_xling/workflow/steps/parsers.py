"""The steps that train a parser: on the source, on its rewrites, and on the target."""

from typing import Any, NamedTuple

from ..profiles import AdaptRecipe, Recipe, RetrainRecipe
from .corpus import Corpus, Part
from .overrides import mixing, rewriting, starting_from
from .spacy_train import Trained, Trainer, Training
from .treebanks import SourceCorpus

COMPONENT = "biaffine_parser"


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
    overrides = starting_from(start, COMPONENT) | rewriting(recipe.augmenter)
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
    overrides = mixing(selected, share, weight) | rewriting(augmenter)
    if start:
        overrides |= starting_from(start, COMPONENT)
    elif augmenter:  # spaCy would look for the labels in the first 100 sentences
        labels = {r for corpus in source.treebanks for r in corpus.relations}
        overrides[f"initialize.components.{COMPONENT}.labels"] = sorted(labels)
    return trainer.run("parser", lang, _training(recipe, source, overrides, parts))


def _training(
    recipe: Recipe, source: SourceCorpus, overrides: dict[str, Any], parts: list[Part]
) -> Training:
    overrides = source.paths | overrides
    return Training("parser", recipe, overrides, parts, source.dev_description)
