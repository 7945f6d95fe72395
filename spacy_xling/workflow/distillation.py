"""Which step's result goes into which, in distilling the small students."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from ..errors import XlingError
from .assembly import Assembly
from .encoders import Encoder, check_encoder
from .plan import Plan
from .profiles import StudentProfile, TransformerStudentProfile, read_student_profile
from .steps import plain
from .steps.annotation import AnnotatedPool, annotated_pool
from .steps.annotator import Job
from .steps.corpus import Corpus
from .steps.pieces import Pieces, piece_vectors
from .steps.spacy_train import Trained
from .steps.student import retagged, student_training, without_lacking
from .steps.taggers import morphology_overrides
from .steps.treebanks import PosCorpus, pos_corpus


@dataclass(frozen=True)
class Distillation:
    teacher: Plan
    profile: StudentProfile | TransformerStudentProfile
    encoder: Encoder  # that the students take their vectors from

    @classmethod
    def of(cls, teacher: Plan) -> Self:
        profile = read_student_profile()
        name = teacher.settings.student_encoder or profile.encoder
        check_encoder(name := name or teacher.encoder.name)
        if isinstance(profile, StudentProfile):
            return cls(teacher, profile, Encoder(name, None))
        return cls(teacher, profile, Encoder(name, profile.layers, profile.depth))

    def check(self) -> None:
        """So that a mistake in the encoder shows before the long work."""
        if isinstance(self.profile, StudentProfile):
            self._pieces(self.profile)
        else:
            self.encoder.loaded()

    @cached_property
    def labelled(self) -> AnnotatedPool:
        """A larger pool, with all the annotation that the teacher gives."""
        plan = self.teacher
        pool = plan.draw(plan.settings.student_pool)
        components = plan.finished.components
        job = Job(plan.encoder, components, plan.source.first_lang)
        return annotated_pool(plan.store, plan.target.lang, pool, job, plan.hardware)

    @cached_property
    def fast(self) -> Assembly:
        plan, profile = self.teacher, self.profile
        segmentation = plan.finished.segmentation
        if isinstance(profile, TransformerStudentProfile):
            return Assembly(plan.target, segmentation, self.encoder, self._on_layers())
        overrides = {
            "paths.pieces": str(self._pieces(profile).file),
            **self._languages,
            **plan.parser_overrides,
        }
        trained = self._train_whole("fast", self.labelled, overrides)
        return Assembly(plan.target, segmentation, self.encoder, (trained,), False)

    @cached_property
    def plain(self) -> Assembly:
        plan, profile = self.teacher, self.profile
        if isinstance(profile, TransformerStudentProfile):
            raise XlingError(
                "configs/student.yml has no `plain`. Copy student.yml, fast.cfg and "
                "plain.cfg from the configs of a project that `xling init` has written."
            )
        store, target, settings = plan.store, plan.target, plan.settings
        table, pieces = profile.plain.vectors, self._pieces(profile)
        start = plain.stock_start(
            store, target, plan.finished.segmentation, pieces, table
        )
        drawn = settings.student_pool, settings.seed
        labels = plain.written(
            store, target.plain, plan.segmentation, self.labelled, *drawn
        )
        overrides = {
            "paths.start": str(start.pipeline),
            "initialize.vectors": str(start.pipeline) if table else None,
            "components.tok2vec.model.embed.include_static_vectors": bool(table),
        }
        trained = self._train_whole("plain", labels, overrides)
        return Assembly(target, start, self.encoder, (trained,), False)

    @property
    def _tagged(self) -> PosCorpus:
        """With the trees' tags too."""
        return pos_corpus(self.teacher.store, self.teacher.target)

    @property
    def _languages(self) -> dict[str, Any]:
        return {
            "initialize.components.pgn_tagger.languages": [self.teacher.target.lang]
        }

    def _pieces(self, profile: StudentProfile) -> Pieces:
        plan = self.teacher
        return piece_vectors(plan.store, plan.target, self.encoder.name, profile.pieces)

    def _train_whole(
        self, name: str, labels: Corpus, overrides: dict[str, Any]
    ) -> Trained:
        """All the components of a student learn together, on one tok2vec."""
        overrides = overrides | without_lacking(name, self._tagged)
        own = {"target": self._tagged, "trees": self.teacher.target_trees}
        return self._train(name, labels, own, overrides)

    def _on_layers(self) -> tuple[Trained, ...]:
        """The components of a student on a frozen transformer, one after another."""
        plan, labels, encoder = self.teacher, self.labelled, self.encoder
        tagged = {"target": self._tagged}
        steps = [self._train("tagger", labels, tagged, self._languages)]
        if wanted := morphology_overrides(self._tagged):
            steps.append(self._train("morphology", labels, tagged, wanted))
        own = retagged(plan.store, encoder, plan.target.lang, labels, steps[0])
        trees, overrides = {"target": plan.target_trees}, plan.parser_overrides
        return *steps, self._train("parser", own, trees, overrides)

    def _train(
        self,
        name: str,
        labels: Corpus,
        own: dict[str, Any],
        overrides: dict[str, Any],
    ) -> Trained:
        recipe, lang = getattr(self.profile, name), self.teacher.target.lang
        training = student_training(name, recipe, lang, labels, own, overrides)
        if isinstance(self.profile, StudentProfile):
            training = training._replace(reads_encoder=False)
        trainer = replace(self.teacher.trainer, encoder=self.encoder)
        return trainer.run(f"student-{name}", lang, training)
