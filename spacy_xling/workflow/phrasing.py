"""Which step's result goes into which, for the span parser."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ..errors import XlingError
from ..languages import standard_code
from .assembly import Assembly
from .data.phrases import SAME_LANGUAGE, PhraseTreebank
from .data.raw_text import first_lines
from .plan import Plan
from .profiles import CONFIGS, PhraseRecipes
from .steps import phrases
from .steps.corpus import Corpus, Part
from .steps.phrases import PhraseScores
from .steps.spacy_train import Trained
from .store import once

SAMPLE_CHARS = 200_000  # of the raw text, to tell the treebank's language by


@dataclass(frozen=True)
class Phrasing:
    plan: Plan
    given: PhraseTreebank
    recipes: PhraseRecipes

    @classmethod
    def of(cls, plan: Plan) -> Self | None:
        """None without the variable `phrases`."""
        if not plan.phrases:
            return None
        if not (plan.profile.phrases and (CONFIGS / "phrases.cfg").exists()):
            raise XlingError(
                "`phrases` needs configs/phrases.cfg, and a block `phrases` in the "
                f"profile {plan.settings.profile!r}. `xling init` writes a project "
                "whose default profile has one."
            )
        return cls(plan, plan.phrases, plan.profile.phrases)

    @cached_property
    def is_foreign(self) -> bool:
        """Whether the treebank is in another language than the target."""
        plan = self.plan
        if stated := plan.settings.phrases_lang:
            return standard_code(stated) != standard_code(plan.target.lang)
        lines = first_lines(plan.target.raw_lines(), SAMPLE_CHARS)
        split = plan.segmentation.word_splitter()
        words = (word for line in lines for word in split(line))
        return self.given.overlap(words) < SAME_LANGUAGE

    @property
    def rounds(self) -> int:
        """With trees of its own, the target needs none."""
        rounds = self.plan.settings.rounds
        return rounds if rounds and self.is_foreign else 0

    @cached_property
    def treebank(self) -> Corpus:
        return phrases.treebank(self.plan.store, self.given)

    @once
    def parser(self, round: int) -> Trained:
        """After that round. After none, it has learned from the treebank alone."""
        plan, recipes, trees = self.plan, self.recipes, self.treebank
        if not round:
            shorter = {"max_steps": recipes.foreign_steps} if self.is_foreign else {}
            recipe = recipes.parser.model_copy(update=shorter)
            return phrases.first_parser(plan.trainer, recipe, trees)
        settings, teacher = plan.settings, self.teacher(round)
        chosen = self.selected_by(teacher)
        share = min(recipes.source_ratio * chosen.words / trees.words, 1)
        source = Part(trees, share if settings.mix == "both" else 0.0)
        augmenter = recipes.adapt.augmenter if recipes.adapt else None
        mixture = phrases.Mixture(chosen, source, settings.alpha, augmenter)
        recipe, lang = recipes.retrain.after(recipes.parser), plan.target.lang
        return phrases.retrained(plan.trainer, recipe, lang, teacher, mixture)

    def teacher(self, round: int) -> Trained:
        """That of the first round has learned from rewritten trees too."""
        start, recipes = self.parser(round - 1), self.recipes
        if round > 1 or not recipes.adapt:
            return start
        recipe = recipes.adapt.after(recipes.parser)
        return phrases.adapted(self.plan.trainer, recipe, self.treebank, start)

    def selected_by(self, teacher: Trained) -> Corpus:
        plan = self.plan
        pool = plan.draw(min(plan.settings.pool, self.recipes.pool))
        count = max(int(pool.sentences * self.recipes.select_share), 1)
        choice, lang = phrases.Choice(count, plan.settings.confidence), plan.target.lang
        return phrases.selected(plan.store, lang, plan.encoder, teacher, pool, choice)

    def scored(self, parser: Trained) -> PhraseScores:
        plan, lang = self.plan, self.plan.target.lang
        return phrases.scored(plan.store, lang, plan.encoder, parser, self.given)

    @cached_property
    def finished(self) -> Trained:
        return self.parser(self.rounds)

    def added_to(self, assembly: Assembly) -> Assembly:
        return replace(assembly, components=(*assembly.components, self.finished))
