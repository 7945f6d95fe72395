"""Which step's result goes into which, in training a base."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...errors import XlingError
from ...languages import ANY_LANGUAGE
from ..profiles import BaseProfile
from ..steps.corpus import Part
from ..steps.spacy_train import SHOWN_SENTENCES, Trained, Trainer, Training
from .corpus import Draw, Drawn, drawn
from .treebanks import Languages

LEAST_WORDS = 100  # of a language, below which a budget is surely a mistake


@dataclass(frozen=True)
class BaseTraining:
    profile: BaseProfile
    languages: Languages
    trainer: Trainer

    @cached_property
    def draw(self) -> Draw:
        """What the profile asks for, scaled down until its features fit the budget."""
        words = self.profile.words
        wanted = words.unchanged, words.misspelt, words.enciphered
        size = 2 * math.prod(self.trainer.encoder.cache.identity.shape)
        room = self.profile.cache_gb * 1e9 / size / len(self.languages)
        if room < min(LEAST_WORDS, sum(wanted)):
            raise XlingError(
                f"cache_gb={self.profile.cache_gb} in configs/base.yml leaves only "
                f"{int(room)} words for each of {len(self.languages)} languages."
            )
        share = min(room / sum(wanted), 1)
        return Draw._make([*(int(share * n) for n in wanted), self.trainer.seed])

    @cached_property
    def corpora(self) -> list[Drawn]:
        store, languages = self.trainer.store, self.languages.items()
        return [drawn(store, lang, files, self.draw) for lang, files in languages]

    @cached_property
    def subtypes(self) -> list[str]:
        """Those that many languages mark."""
        counts = Counter(label for each in self.corpora for label in each.subtypes)
        least = self.profile.subtype_share * len(self.corpora)
        return sorted(label for label, count in counts.items() if count >= least)

    @cached_property
    def tagger(self) -> Trained:
        languages = {"initialize.components.pgn_tagger.languages": [ANY_LANGUAGE]}
        return self.train("tagger", languages)

    @cached_property
    def parser(self) -> Trained:
        return self.train("parser", self.parser_overrides)

    @property
    def parser_overrides(self) -> dict[str, Any]:
        return {
            "components.biaffine_parser.subtypes": True,
            # With none at all, the parser would take every one that it finds.
            "initialize.components.biaffine_parser.labels": ["dep", *self.subtypes],
        }

    def train(self, name: str, overrides: dict[str, Any]) -> Trained:
        folders = [str(corpus.folder) for corpus in self.corpora]
        data = {
            "paths.source": folders,
            "paths.dev": folders[0],
            "corpora.dev.limit": SHOWN_SENTENCES,
        }
        parts = [Part(corpus) for corpus in self.corpora]
        shown = f"{next(iter(self.languages))}, training data"
        recipe = getattr(self.profile, name)
        training = Training(name, recipe, data | overrides, parts, shown)
        return self.trainer.run(name, "base", training)
