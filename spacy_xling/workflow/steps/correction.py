"""The steps that teach a finished pipeline the user's trees, as `xling tune` does."""

from dataclasses import replace
from pathlib import Path

import spacy

from ...evaluation.trial import Trial
from ...formats.conllu import Sentence, read_conllu
from ...tuning.teaching import teach, teach_segmentation
from ...tuning.validation import cross_validated
from ..assembly import Assembly
from ..store import Result, Step, Store
from .segmentation import Segmentation
from .spacy_train import Trained

REVISION = 2  # raise it with any change to what `tuning/` teaches


class Corrected(Segmentation, Trained, frozen=True):
    """It stands in for all the steps of the assembly that it started from."""


class Validated(Result, frozen=True):
    def trial(self) -> Trial | None:
        files = (self.folder / f"{name}.conllu" for name in Trial._fields)
        found = [list(read_conllu(file)) for file in files if file.exists()]
        return Trial(*found) if found else None


CORRECTED = Step("corrected", REVISION, Corrected)
VALIDATED = Step("cross-validated", REVISION, Validated)


def corrected(store: Store, start: Assembly, seed: int) -> Assembly:
    sentences = start.target.sentences

    def build(folder: Path) -> Corrected:
        nlp, result = start.without_encoder(), Corrected(folder=folder, steps=0)
        teach(nlp, sentences.trees, start.encoder.features, seed)
        teach_segmentation(nlp, sentences.trees, sentences.written_trees)
        nlp.remove_pipe("xling_tokens")
        models = spacy.blank("xx", vocab=nlp.vocab)
        for name in nlp.pipe_names[nlp.pipe_names.index("xling_words") + 1 :]:
            models.add_pipe(name, source=nlp)
            nlp.remove_pipe(name)
        models.to_disk(result.model)
        nlp.to_disk(result.pipeline)
        return result

    step = store.run(CORRECTED, start.target.lang, _inputs(start, seed), build)
    return replace(start, segmentation=step, components=(step,))


def validated(store: Store, start: Assembly, seed: int) -> Validated:
    def build(folder: Path) -> Validated:
        nlp, trees = start.without_encoder(), start.target.sentences.trees
        trial = cross_validated(nlp, trees, start.encoder.features, seed)
        for name, sentences in zip(Trial._fields, trial or ()):
            text = "".join(str(Sentence([], each.rows)) for each in sentences)
            (folder / f"{name}.conllu").write_text(text, encoding="utf-8")
        return Validated(folder=folder)

    return store.run(VALIDATED, start.target.lang, _inputs(start, seed), build)


def _inputs(start: Assembly, seed: int) -> dict[str, object]:
    return {"steps": start.identity, "seed": seed, **start.target.identity}
