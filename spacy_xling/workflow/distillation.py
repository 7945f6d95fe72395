"""Which step's result goes into which, in distilling a small student."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from .assembly import Assembly
from .encoders import Encoder
from .plan import Plan
from .profiles import StudentProfile, read_student_profile
from .steps.annotation import AnnotatedPool, annotated_pool
from .steps.annotator import Job
from .steps.corpus import Corpus
from .steps.spacy_train import Trained, Trainer
from .steps.student import retagged, student_training
from .steps.taggers import morphology_overrides
from .steps.treebanks import pos_corpus


@dataclass(frozen=True)
class Distillation:
    teacher: Plan
    profile: StudentProfile
    encoder: Encoder  # the student's

    @classmethod
    def of(cls, teacher: Plan) -> Self:
        profile = read_student_profile()
        name = teacher.settings.student_encoder or profile.encoder
        return cls(teacher, profile, Encoder(name, profile.layers, profile.depth))

    @property
    def trainer(self) -> Trainer:
        return replace(self.teacher.trainer, encoder=self.encoder)

    @cached_property
    def labelled(self) -> AnnotatedPool:
        """A larger pool, with all the annotation that the teacher gives."""
        plan = self.teacher
        pool = plan.draw(plan.settings.student_pool)
        components = plan.finished.components
        job = Job(plan.encoder, components, plan.source.first_lang)
        return annotated_pool(plan.store, plan.target.lang, pool, job, plan.hardware)

    @cached_property
    def assembly(self) -> Assembly:
        plan, labels, lang = self.teacher, self.labelled, self.teacher.target.lang
        languages = {"initialize.components.pgn_tagger.languages": [lang]}
        tagged = pos_corpus(plan.store, plan.target)  # with the trees' tags too
        steps = [self._train("tagger", labels, tagged, languages)]
        if wanted := morphology_overrides(tagged):
            steps.append(self._train("morphology", labels, tagged, wanted))
        own_tags = retagged(self.trainer, lang, labels, steps[0])
        trees, overrides = plan.target_trees, plan.parser_overrides
        steps.append(self._train("parser", own_tags, trees, overrides))
        segmentation = plan.finished.segmentation
        return Assembly(plan.target, segmentation, self.encoder, tuple(steps))

    def _train(
        self, name: str, labels: Corpus, own: Corpus, overrides: dict[str, Any]
    ) -> Trained:
        recipe, lang = getattr(self.profile, name), self.teacher.target.lang
        training = student_training(name, recipe, lang, labels, own, overrides)
        return self.trainer.run(f"student-{name}", lang, training)
