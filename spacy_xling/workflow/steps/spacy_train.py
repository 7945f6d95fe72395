"""Runs `spacy train` as a step. Its checkpoints hold no encoder."""

import math
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.cli.train import train
from spacy.language import Language
from thinc.api import Config

from ..encoders import Encoder
from ..profiles import Recipe, changed_config
from ..store import Result, Step, Store
from .corpus import Corpus, Part

MAX_REPEATS = 12
SHOWN_SENTENCES = 100  # that a training's scores are on, where it has no dev file
REVISION = 2  # of every training: raise it with a change to a network, loss or reader


class Trained(Result, frozen=True):
    steps: int

    @property
    def model(self) -> Path:
        """The last checkpoint, since no score ever picks one."""
        return self.folder / "model-last"


class Training(NamedTuple):
    config: str  # the name of a file in configs/
    recipe: Recipe
    overrides: dict[str, Any]
    parts: list[Part]
    scored_on: str  # the language and the data of the scores in its log
    reads_encoder: bool = True  # or else the components have a tok2vec of their own


@dataclass(frozen=True)
class Trainer:
    """What all the trainings on one encoder share."""

    store: Store
    encoder: Encoder
    seed: int = 0
    steps: int | None = None  # in place of each recipe's
    batch_size: int | None = None
    gpu: int = -1

    def run(self, name: str, lang: str, training: Training) -> Trained:
        config = self._config(training)

        def build(folder: Path) -> Trained:
            config.to_disk(folder / "config.cfg", interpolate=False)
            train(folder / "config.cfg", folder, use_gpu=self.gpu)
            shutil.rmtree(folder / "model-best")
            return Trained(folder=folder, steps=config["training"]["max_steps"])

        shaping = config.copy()  # the data that shows progress changes no weight
        shaping["paths"]["dev"] = None
        shaping["training"].get("logger", {}).pop("scored_on", None)
        inputs = {
            "config": shaping.to_str(interpolate=False),
            "encoder": training.reads_encoder and self.encoder.cache.folder.name,
        }
        return self.store.run(Step(name, REVISION, Trained), lang, inputs, build)

    def _config(self, training: Training) -> Config:
        recipe = training.recipe
        fixed: dict[str, Any] = {"system.seed": self.seed}
        if training.reads_encoder:
            fixed["paths.cache"] = str(self.encoder.cache_root)
            fixed["encoder.name"] = self.encoder.config["name"]
            fixed["encoder.layers"] = self.encoder.config["layers"]
        config = changed_config(
            training.config, recipe.config | fixed | training.overrides
        )
        block = config["training"]
        batcher = block["batcher"]
        batcher["size"] = self.batch_size or batcher["size"]
        epoch = sum(getattr(c, batcher["unit"]) * share for c, share in training.parts)
        steps = math.ceil(recipe.epochs * epoch / batcher["size"])
        steps = max(steps, recipe.min_steps, 1)  # spaCy would take 0 for no limit
        steps = self.steps or min(steps, recipe.max_steps or steps)
        block.update(max_steps=steps, eval_frequency=max(steps // 4, 1))
        schedule = block["optimizer"]["learn_rate"]
        if isinstance(schedule, dict) and "warmup_steps" in schedule:
            schedule["warmup_steps"] = min(schedule["warmup_steps"], steps // 4)
        if block.get("logger", {}).get("@loggers") == "spacy_xling.ProgressLogger.v1":
            block["logger"]["scored_on"] = training.scored_on
        return config


def repeats(small: Corpus, large_words: float, ratio: float) -> int:
    """How often to repeat a small corpus, to reach a ratio to a large one."""
    return min(max(round(ratio * large_words / max(small.words, 1)), 1), MAX_REPEATS)


def joined(components: Iterable[Trained], nlp: Language | None = None) -> Language:
    """Add trained components to a pipeline, or to a blank one."""
    nlp = nlp or spacy.blank("xx")
    for step in components:
        trained = spacy.load(step.model, vocab=nlp.vocab)
        for name in trained.pipe_names:
            nlp.add_pipe(name, source=trained)
    return nlp
