"""The steps that train a small pipeline on a teacher's labels."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ...encoder.cache import attach_features
from ...formats.docbin import read_docs
from ..encoders import Encoder
from ..profiles import StudentRecipe, changed_config
from ..store import Step, Store
from .corpus import Corpus, Part
from .spacy_train import SHOWN_SENTENCES, Trained, Training, joined, repeats
from .treebanks import PosCorpus

RETAGGED = Step("retagged", 1, Corpus)


def student_training(
    config: str,
    recipe: StudentRecipe,
    lang: str,
    labels: Corpus,
    own: Mapping[str, Corpus],
    overrides: dict[str, Any],
) -> Training:
    """On the teacher's labels, and on the user's `own` corpora, named as paths."""
    limit = recipe.sentences or labels.sentences
    parts = [Part(labels, share := min(limit / labels.sentences, 1.0))]
    overrides = overrides | {
        "paths.source": str(labels.folder),
        "paths.dev": str(labels.folder),
        "corpora.train.parts.source.limit": limit,
        "corpora.dev.limit": SHOWN_SENTENCES,
    }
    for name, corpus in own.items():
        times = repeats(corpus, share * labels.words, recipe.own_ratio)
        overrides[f"paths.{name}"] = str(corpus.folder)
        overrides[f"corpora.train.parts.{name}.share"] = times
        parts.append(Part(corpus, times))
    scored_on = f"{lang}, the teacher's labels of training data"
    return Training(config, recipe, overrides, parts, scored_on)


def without_lacking(config: str, tagged: PosCorpus) -> dict[str, Any]:
    """The overrides that drop each component whose column the teacher has not learned.

    A morphologizer stays where it is the only tagger.
    """
    names = changed_config(config, {})["nlp"]["pipeline"]
    has = {
        "morphologizer": tagged.has_features or "pgn_tagger" not in names,
        "trainable_lemmatizer": tagged.has_lemmas,
    }
    return {
        "nlp.pipeline": [name for name in names if has.get(name, True)],
        **{f"components.{name}": None for name in names if not has.get(name, True)},
    }


def retagged(
    store: Store, encoder: Encoder, lang: str, labels: Corpus, tagger: Trained
) -> Corpus:
    """With the student's tags, so that its parser learns how far to trust those."""

    def build(folder: Path) -> Corpus:
        pipe: Any = joined([tagger]).get_pipe("pgn_tagger")
        pipe.overwrite = True

        def retag(shard: Path) -> list[Doc]:
            docs = list(read_docs(shard))
            attach_features(encoder.cache, docs)
            pipe.set_annotations(docs, pipe.predict(docs))
            return docs

        return Corpus.write(folder, map(retag, labels.shards))

    inputs = {"labels": labels.name, "tagger": tagger.name}
    return store.run(RETAGGED, lang, inputs, build)
