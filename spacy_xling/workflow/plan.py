"""Which step's result goes into which, in self-training.

Asking for a result builds it, and all that it needs, unless it is stored. The steps
know nothing of a plan: they get small values, and the results of earlier steps.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from ..base.choice import find_base
from ..base.stored import AUTO, Base
from ..bitext import require_numba
from ..bitext.model.weights import Weights, own_vectors
from ..devices import use_gpu
from ..errors import XlingError
from .assembly import Assembly
from .continuation import Continuation
from .data.finding import find_data, find_phrases
from .data.phrases import PhraseTreebank
from .data.source import Source
from .data.target import Target
from .encoders import Encoder, check_encoder
from .profiles import Profile, Recipe
from .settings import Settings
from .steps import (
    annotation,
    correction,
    evidence,
    outlook,
    parsers,
    pruning,
    scoring,
    selection,
    taggers,
    treebanks,
)
from .steps.annotation import AnnotatedPool
from .steps.annotator import Hardware, Job, Joint, Judged, Learned
from .steps.corpus import Corpus
from .steps.pool import Pool, drawn_pool, translated_pool
from .steps.scoring import Scored
from .steps.segmentation import Segmentation, segmentation
from .steps.spacy_train import Trained, Trainer
from .store import Store, once
from .variables import read_settings


@dataclass(frozen=True)
class Plan:
    """Paths are relative to the project, which is the working directory."""

    settings: Settings
    profile: Profile
    source: Source
    target: Target
    encoder: Encoder
    store: Store
    base: Base | None = None

    @classmethod
    def of(cls, assignments: Iterable[str]) -> Self:
        """From `name=value` strings. It checks them, and finds or fetches the files."""
        settings, profile = read_settings(assignments)
        use_gpu(settings.gpu)
        encoders = [settings.encoder, settings.student_encoder]
        if settings.bitext:
            encoders.append(Weights.load(settings.weights).encoder)
        for name in encoders:
            if name and name != AUTO:
                check_encoder(name)
        (source, target), store = find_data(settings), Store()
        if not settings.base:
            encoder = Encoder(settings.encoder, profile.layers, profile.depth)
            return cls(settings, profile, source, target, encoder, store)
        name = settings.encoder
        path = Path(settings.base_path).expanduser() if settings.base_path else None
        if name == AUTO and not path:
            name = outlook.chosen_encoder(store, target)
        base = find_base(target.lang, name, path)
        encoder = Encoder(base.encoder_name(name), base.facts.layers)
        settings = settings.model_copy(update={"encoder": encoder.name})
        return cls(settings, profile, source, target, encoder, store, base)

    def for_source(self) -> Self:
        """With the first source language as the target, and no self-training."""
        target = self.source.as_target()
        changes = {"lang": target.lang, "segmenter": target.segmenter}
        settings = self.settings.model_copy(
            update={**changes, "adapt": False, "bitext": False}
        )
        return replace(self, settings=settings, target=target)

    @property
    def trainer(self) -> Trainer:
        s = self.settings
        return Trainer(self.store, self.encoder, s.seed, s.steps, s.batch_size, s.gpu)

    @property
    def hardware(self) -> Hardware:
        s = self.settings
        return Hardware(s.cache_gb, s.gpu, s.ray, s.workers)

    @property
    def parser_overrides(self) -> dict[str, bool]:
        """For a new parser. By default there are none, so its fingerprint stays."""
        wanted = self.settings.subtypes
        return {"components.biaffine_parser.subtypes": True} if wanted else {}

    @property
    def origin(self) -> str:
        """What the parser starts from, such as `en` or `base+tr`."""
        return "+".join(["base"] * bool(self.base) + self.source.langs)

    @cached_property
    def continuation(self) -> Continuation | None:
        if not (self.base and (recipes := self.profile.from_base)):
            return None
        source = self.source_treebanks, self.source.langs
        return Continuation(self.base, recipes, self.settings, self.trainer, *source)

    @cached_property
    def weights(self) -> Weights:
        """Of the joint model."""
        require_numba()
        return Weights.load(self.settings.weights)

    @cached_property
    def aligner_encoder(self) -> Encoder | None:
        """None if the parser's own has what the aligner needs."""
        if own_vectors(self.weights, *self.encoder.reads):
            return None
        return Encoder(self.weights.encoder, self.weights.layers)

    # From the user's files

    @cached_property
    def phrases(self) -> PhraseTreebank | None:
        return find_phrases(self.settings)

    @cached_property
    def source_corpus(self) -> treebanks.SourceCorpus:
        return treebanks.source_corpus(self.store, self.source)

    @cached_property
    def source_treebanks(self) -> tuple[treebanks.Trees, ...]:
        return self.source_corpus.treebanks if self.source.treebanks else ()

    @cached_property
    def pos_corpus(self) -> treebanks.PosCorpus:
        return treebanks.pos_corpus(self.store, self.target.plain)

    @cached_property
    def target_trees(self) -> treebanks.Trees:
        return treebanks.target_trees(self.store, self.target)

    @cached_property
    def segmentation(self) -> Segmentation:
        return segmentation(self.store, self.target.plain)

    def draw(self, size: int) -> Pool:
        seed, target = self.settings.seed, self.target.plain
        return drawn_pool(self.store, target, self.segmentation, size, seed)

    @cached_property
    def pool(self) -> Pool:
        """The one to select from, which with `bitext` has the translations too."""
        pool, select = self.draw(self.settings.pool), self.settings.select
        if select and select > pool.sentences:
            raise XlingError(
                f"Cannot select {select:,} sentences from a pool of "
                f"{pool.sentences:,}. Lower `select`, raise `pool`, or give more raw "
                "text."
            )
        if not self.settings.bitext:
            return pool
        of_source = self.for_source().segmentation
        return translated_pool(
            self.store, self.target, pool, of_source, self.segmentation
        )

    @cached_property
    def lexicon(self) -> Learned | None:
        """Of the user's pairs, if they are enough and the weights can use one."""
        if not (self.settings.bitext and self.weights.is_lexical):
            return None
        sides = self.for_source().segmentation, self.segmentation
        found = evidence.learned(self.store, self.target, self.pool, *sides)
        return found if found.enough else None

    # Before self-training

    @cached_property
    def base_confidence(self) -> float | None:
        """On the pool, which tells roughly how good the base's trees are."""
        if not (further := self.continuation):
            return None
        base, pool = list(map(further.start, ("tagger", "parser"))), self.pool
        found = outlook.outlook(self.store, self.target.lang, self.encoder, base, pool)
        return found.confidence

    @cached_property
    def tagger(self) -> Trained:
        """For the source's own pipeline, its treebanks are all the tags there are."""
        if further := self.continuation:
            start = further.on_source("tagger")
            return further.on_given("tagger", start, self.pos_corpus)
        lang, source = self.target.lang, self.source_corpus
        tagged = None if lang in self.source.langs else self.pos_corpus
        return taggers.tagger(self.trainer, self.profile.tagger, source, lang, tagged)

    @cached_property
    def morphology(self) -> Trained | None:
        recipe, lang = self.profile.morphology, self.target.lang
        return taggers.morphology(self.trainer, recipe, lang, self.pos_corpus)

    @cached_property
    def source_parser(self) -> Trained:
        if further := self.continuation:
            return further.on_source("parser")
        return parsers.source_parser(self.trainer, self._recipe, self.source_corpus)

    @cached_property
    def first_teacher(self) -> Trained:
        if self.continuation or not (self.settings.adapt and self.profile.adapt):
            return self.source_parser
        recipe = self.profile.adapt.after(self._recipe)
        return parsers.adapted(
            self.trainer, recipe, self.source_corpus, self.source_parser
        )

    @cached_property
    def judged(self) -> Judged | None:
        """Later models have learned from the pairs, and so cannot be judged by them."""
        if not self.lexicon:
            return None
        lang, job = self.target.lang, self._unjudged_job(1)
        return evidence.judged(self.store, lang, self.pool, job, self.hardware)

    # The rounds, which count from 1

    @once
    def annotated(self, round: int) -> AnnotatedPool:
        pool, lang = self.pool, self.target.lang
        return annotation.annotated_pool(
            self.store, lang, pool, self._job(round), self.hardware
        )

    def tagged(self, round: int = 1) -> AnnotatedPool:
        pool, lang = self.pool, self.target.lang
        return annotation.tagged_pool(
            self.store, lang, pool, self._job(round), self.hardware
        )

    @once
    def selected(self, round: int) -> Corpus:
        """Each round takes as many sentences more as the first took."""
        settings, size = self.settings, self.pool.sentences
        recipes = self.continuation.recipes if self.continuation else self.profile
        first = settings.select or max(int(size * recipes.select_share), 1)
        count = min(round * first, size)
        least = self.continuation.least_prob if self.continuation else 0
        choice = selection.Choice(settings.strategy, count, settings.confidence, least)
        pool, lang = self.annotated(round), self.target.lang
        return selection.selected(
            self.store, lang, pool, choice, partial(self.tagged, round)
        )

    @once
    def parser(self, round: int) -> Trained:
        """The parser after that round. After none, it is the source's."""
        if not round:
            return self.source_parser
        if further := self.continuation:
            teacher, data = self._teacher(round), self._round_data(round)
            return further.on_selected("parser", teacher, *data)
        settings, profile = self.settings, self.profile
        recipe = profile.retrain.after(self._recipe)
        mixture = parsers.Mixture(
            self.selected(round),
            self.source_corpus,
            source_share=recipe.source_share if settings.mix == "both" else 0.0,
            source_weight=settings.alpha,
            augmenter=profile.adapt.augmenter
            if settings.adapt and profile.adapt
            else None,
        )
        start = self.first_teacher if recipe.continues else None
        return parsers.retrained(self.trainer, recipe, self.target.lang, mixture, start)

    @once
    def tagger_after(self, round: int) -> Trained:
        """Only that of a base goes on learning in the rounds."""
        if not (round and (further := self.continuation)):
            return self.tagger
        teacher, data = self.tagger_after(round - 1), self._round_data(round)
        return further.on_selected("tagger", teacher, *data, self.pos_corpus)

    def assembly(self, round: int) -> Assembly:
        steps = self.tagger_after(round), self.morphology, self.parser(round)
        components = tuple(step for step in steps if step)
        return Assembly(self.target, self.segmentation, self.encoder, components)

    def scored(self, round: int) -> Scored:
        return scoring.scored(self.store, self.assembly(round))

    # After the rounds

    @cached_property
    def finished(self) -> Assembly:
        """The pipeline that users get, which has learned from their trees if any."""
        last = self.assembly(self.settings.rounds)
        if not self.target.sentences.trees:
            return last
        return correction.corrected(self.store, last, self.settings.seed)

    @property
    def final_scores(self) -> Scored:
        return scoring.scored(self.store, self.finished)

    @cached_property
    def shipped(self) -> Assembly:
        """The finished pipeline, as its wheel has it."""
        if not (share := self.settings.prune):
            return self.finished
        lang, pool = self.target.lang, self.draw(self.settings.pool)
        pruned = pruning.pruned(self.store, lang, self.encoder, pool, share)
        return replace(self.finished, pruned=pruned)

    @property
    def _recipe(self) -> Recipe:
        """Of a parser that starts from fresh weights."""
        recipe = self.profile.parser
        config = recipe.config | self.parser_overrides
        return recipe.model_copy(update={"config": config})

    def _round_data(self, round: int) -> tuple[Corpus, Corpus]:
        return self.annotated(round), self.selected(round)

    def _teacher(self, round: int) -> Trained:
        return self.parser(round - 1) if round > 1 else self.first_teacher

    def _job(self, round: int) -> Job:
        job = self._unjudged_job(round)
        return job._replace(joint=job.joint and job.joint._replace(judged=self.judged))

    def _unjudged_job(self, round: int) -> Job:
        components = self.tagger_after(round - 1), self._teacher(round)
        further, joint, source_tagger = self.continuation, None, None
        lang = self.source.first_lang
        if self.settings.bitext:
            parser = (
                further.for_language("parser", lang) if further else self.first_teacher
            )
            joint = Joint(
                parser, self.weights, self.aligner_encoder, components[0], self.lexicon
            )
        compares = self.settings.strategy == "pos"
        if further and (joint or compares):
            source_tagger = further.for_language("tagger", lang)
        return Job(self.encoder, components, lang, compares, joint, source_tagger)
