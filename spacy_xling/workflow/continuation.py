"""What a base's tagger and parser go on to learn, before the rounds and in them."""

from dataclasses import dataclass
from typing import Any

from ..base.stored import Base
from .profiles import FromBase, WithTranslations
from .settings import Settings
from .steps.corpus import Corpus
from .steps.from_base import Lesson, Start, started, tuned
from .steps.spacy_train import Trained, Trainer, repeats
from .steps.tempering import tempered


@dataclass(frozen=True)
class Continuation:
    """A `name` is `tagger` or `parser`."""

    base: Base
    recipes: FromBase
    settings: Settings
    trainer: Trainer
    source: tuple[Corpus, ...]  # related treebanks, of which there may be none
    source_langs: list[str]

    @property
    def least_prob(self) -> float:
        """A head or tag with less gives no loss."""
        return self._translated.least_prob

    @property
    def _translated(self) -> WithTranslations:
        return self.recipes.bitext if self.settings.bitext else WithTranslations()

    def start(self, name: str) -> Trained:
        """As it is in the base."""
        wanted = self.settings.subtypes and name == "parser"
        subtypes = {"components.biaffine_parser.subtypes": wanted}
        if (own := self.recipes.own_embeddings) is not None:
            more: dict[Any, Any] = self._translated.own_embeddings
            own = own | more.get(name, {})
        start = Start(self.recipes.components | subtypes, own)
        return started(self.trainer, name, self.base, start)

    def on_source(self, name: str) -> Trained:
        return self.on_given(name, self.start(name), *self.source)

    def for_language(self, name: str, lang: str) -> Trained:
        """For another language than the target, such as that of its translations."""
        return self.on_source(name) if lang in self.source_langs else self.start(name)

    def on_given(self, name: str, start: Trained, *corpora: Corpus) -> Trained:
        recipe, lessons = getattr(self.recipes.given, name), list(map(Lesson, corpora))
        return tuned(self.trainer, name, recipe, self.settings.lang, start, lessons)

    def on_selected(
        self, name: str, start: Trained, pool: Corpus, selected: Corpus, *own: Corpus
    ) -> Trained:
        """With the user's `own` corpus and some of the source, lest it forget them."""
        settings, ratio = self.settings, self.recipes.given_ratio
        lessons = [Lesson(selected)]
        lessons += [Lesson(each, repeats(each, selected.words, ratio)) for each in own]
        if settings.mix == "both":
            words = sum(treebank.words for treebank in self.source)
            share = min(ratio * selected.words / max(words, 1), 1)
            lessons += [Lesson(each, share, settings.alpha) for each in self.source]
        recipe = getattr(self.recipes.rounds, name)
        more = self._translated.more_epochs
        recipe = recipe.model_copy(update={"epochs": recipe.epochs + more})
        student = tuned(self.trainer, name, recipe, settings.lang, start, lessons)
        return tempered(
            self.trainer, settings.lang, student, start, pool, settings.bitext
        )
