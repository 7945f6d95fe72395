"""The steps that train a small pipeline on a teacher's labels."""

from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ...encoder.cache import attach_features
from ...formats.docbin import read_docs
from ..profiles import StudentRecipe
from ..store import Step
from .corpus import Corpus, Part
from .spacy_train import SHOWN_SENTENCES, Trained, Trainer, Training, joined, repeats

RETAGGED = Step("retagged", 1, Corpus)


def student_training(
    config: str,
    recipe: StudentRecipe,
    lang: str,
    labels: Corpus,
    own: Corpus,
    overrides: dict[str, Any],
) -> Training:
    """On the teacher's labels, and on the user's `own` corpus."""
    limit = recipe.sentences or labels.sentences
    share = min(limit / labels.sentences, 1.0)
    times = repeats(own, share * labels.words, recipe.own_ratio)
    overrides = overrides | {
        "paths.source": str(labels.folder),
        "paths.dev": str(labels.folder),
        "paths.target": str(own.folder),
        "corpora.train.parts.source.limit": limit,
        "corpora.train.parts.target.share": times,
        "corpora.dev.limit": SHOWN_SENTENCES,
    }
    parts = [Part(labels, share), Part(own, times)]
    scored_on = f"{lang}, the teacher's labels of training data"
    return Training(config, recipe, overrides, parts, scored_on)


def retagged(trainer: Trainer, lang: str, labels: Corpus, tagger: Trained) -> Corpus:
    """With the student's tags, so that its parser learns how far to trust those."""

    def build(folder: Path) -> Corpus:
        pipe: Any = joined([tagger]).get_pipe("pgn_tagger")
        pipe.overwrite = True

        def retag(shard: Path) -> list[Doc]:
            docs = list(read_docs(shard))
            attach_features(trainer.encoder.cache, docs)
            pipe.set_annotations(docs, pipe.predict(docs))
            return docs

        return Corpus.write(folder, map(retag, labels.shards))

    inputs = {"labels": labels.name, "tagger": tagger.name}
    return trainer.store.run(RETAGGED, lang, inputs, build)
