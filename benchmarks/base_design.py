"""Trains small bases that differ in one choice, and scores them on other languages.

    python benchmarks/base_design.py SOURCES TUNING [VARIANT ...]    # in a project

Both are data folders. A trial learns from a few thousand words of each source but those
in LEFT_OUT, and is scored on the tuning languages and on those. Each result goes to
results/base-design/VARIANT.json, and one that is there is not run again.
"""

import random
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from records import COMMIT, RESULTS
from spacy.training import Example
from spacy.util import registry

from spacy_xling.columns import drop_columns, get_column
from spacy_xling.devices import collect_garbage_less_often, reuse_freed_memory
from spacy_xling.encoder.cache import attach_features
from spacy_xling.extensions import GUESS, LANGUAGE
from spacy_xling.files import read_json, write_json
from spacy_xling.training.augmenter import neutral_trees
from spacy_xling.training.readers import unannotated
from spacy_xling.ud import ANY_LANGUAGE
from spacy_xling.workflow.base.corpus import Draw, drawn
from spacy_xling.workflow.base.training import BaseTraining
from spacy_xling.workflow.base.treebanks import all_files, without_tests
from spacy_xling.workflow.encoders import Encoder
from spacy_xling.workflow.profiles import BaseWords, read_base_profile
from spacy_xling.workflow.steps.spacy_train import Trainer, joined
from spacy_xling.workflow.store import Store

LEFT_OUT = ("mt", "sme", "wo")
SCORED_WORDS = 2500
CACHED = list(range(3, 11))  # each trial reads up to six of these layers
COLUMNS = "own", "none", "gold", "upos"
MODEL = "components.biaffine_parser.model."

# The trial from which all the others differ.
FIRST = {
    "encoder": "sentence-transformers/LaBSE",
    "words": {"unchanged": 5000},
    "top": 10,  # the highest layer
    "centred": False,
    "rewrites": None,  # the arguments of NeutralTrees
    "own_ids": False,  # whether the tagger sees half of the sentences' languages
    "predicted": False,  # whether the parser trains on the tagger's tags
    "parser": {},
}
RESPELT = {"unchanged": 5000, "misspelt": 1500, "enciphered": 1000}
VARIANTS = {
    "first": {},
    "unsigned": {"parser": {MODEL + "signed": False, MODEL + "encoder.signed": False}},
    "rewrites": {"rewrites": {"conventions": False, "omit": 0.3, "shuffle": 0.15}},
    "no-tags": {"parser": {MODEL + "tag_dropout": 1.0}},
    "predicted-tags": {"predicted": True, "parser": {MODEL + "tag_dropout": 0.0}},
    "own-ids": {"own_ids": True},
    "centred": {"centred": True},
    "top-8": {"top": 8},
    "top-7": {"top": 7},
    "top-6": {"top": 6},
    "respelt": {"words": RESPELT},
}

means = {}  # of each language's features
taggers = {}


def view(doc, lang, top, centred):
    """Give a Doc the features that a trial would have had."""
    features = doc.tensor - means[lang] if centred else doc.tensor
    stop = CACHED.index(top) + 1
    doc.tensor = features[:, max(stop - 6, 0) : stop]


@registry.augmenters("benchmarks.Trial.v1")
def trial(top: int, centred: bool, own_ids=False, tagger=None, rewrites=None):
    rewrite = neutral_trees(**rewrites) if rewrites else lambda nlp, example: [example]

    def augment(nlp, example):
        x, y = unannotated(example.y, example.x.has_annotation("POS")), example.y
        x.tensor = example.x.tensor
        view(x, y.user_data[LANGUAGE], top, centred)
        if tagger:
            drop_columns(taggers[tagger](x), [GUESS])
        if own_ids and random.random() < 0.5:
            y = y.copy()
            y.user_data[LANGUAGE] = ANY_LANGUAGE
        yield from rewrite(nlp, Example(x, y))

    return augment


def with_features(encoder, corpus):
    docs = list(corpus.docs())
    attach_features(encoder.cache, docs)
    total = sum(doc.tensor.sum(0, dtype=np.float32) for doc in docs)
    means[docs[0].user_data[LANGUAGE]] = (total / corpus.words).astype(np.float16)
    return docs


def train(variant, base):
    def reading(**arguments):
        block = {"@augmenters": "benchmarks.Trial.v1", **arguments}
        block |= {key: variant[key] for key in ("top", "centred")}
        places = "corpora.train.parts.source.augmenter", "corpora.dev.augmenter"
        return dict.fromkeys(places, block)

    ids = [ANY_LANGUAGE, *base.languages] if variant["own_ids"] else [ANY_LANGUAGE]
    overrides = {"initialize.components.pgn_tagger.languages": ids}
    if variant["own_ids"]:
        overrides["components.pgn_tagger.model.language_width"] = 4
    tagger = base.train("tagger", overrides | reading(own_ids=variant["own_ids"]))
    taggers[tagger.name] = joined([tagger]).get_pipe("pgn_tagger")
    taggers[tagger.name].overwrite = True
    own = {"tagger": tagger.name} if variant["predicted"] else {}
    overrides = base.parser_overrides | variant["parser"]
    overrides |= reading(rewrites=variant["rewrites"], **own)
    return joined([tagger, base.train("parser", overrides)])


def scores(nlp, gold, lang, variant):
    """LAS with no tags, gold ones, and the tagger's, taken in full."""
    tagger, parser = (pipe for _, pipe in nlp.pipeline)
    found = {}
    for tags in "none", "gold", "own":
        docs = [unannotated(doc, keep_pos=tags == "gold") for doc in gold]
        for doc, reference in zip(docs, gold):
            doc.tensor = reference.tensor
            view(doc, lang, variant["top"], variant["centred"])
        docs = list(tagger.pipe(docs)) if tags == "own" else docs
        for doc in docs if tags == "own" else ():
            drop_columns(doc, [GUESS])
        docs = list(parser.pipe(docs))
        examples = list(map(Example, docs, gold))
        found[tags] = 100 * parser.score(examples)["dep_las"]
    found["upos"] = 100 * tagger.score(examples)["pos_acc"]
    heads, labels = (
        np.concatenate([get_column(doc, name) for doc in docs])
        for name in ("head_prob", "dep_prob")
    )
    return found | {"confidence": 100 * float(np.mean(heads * labels))}


def measure(variant, sources, tuning):
    encoder, store = Encoder(variant["encoder"], CACHED), Store()
    profile = read_base_profile()
    tagger = profile.tagger.model_copy(update={"epochs": 1.5})
    changes = {"words": BaseWords(**variant["words"]), "tagger": tagger}
    profile = profile.model_copy(update=changes)
    languages = all_files(sources)
    unseen = without_tests(all_files(tuning))
    unseen |= {lang: languages.pop(lang) for lang in LEFT_OUT}
    base = BaseTraining(profile, languages, Trainer(store, encoder))
    for corpus in base.corpora if variant["centred"] else ():
        with_features(encoder, corpus)
    nlp, found = train(variant, base), {}
    for lang, files in unseen.items():
        gold = with_features(encoder, drawn(store, lang, files, Draw(SCORED_WORDS)))
        found[lang] = scores(nlp, gold, lang, variant)
    return {"commit": COMMIT, "variant": variant, "scores": found}


def main(
    sources: Path,
    tuning: Path,
    names: Annotated[list[str] | None, typer.Argument()] = None,
    results: Annotated[Path, typer.Option(help="Their folder.")] = RESULTS,
):
    reuse_freed_memory()
    collect_garbage_less_often()
    for name in names or VARIANTS:
        path = results / "base-design" / f"{name}.json"
        if not path.exists():
            write_json(path, measure(FIRST | VARIANTS[name], sources, tuning))
        found = read_json(path)["scores"].values()
        cells = (f"{np.mean([s[key] for s in found]):.1f}" for key in COLUMNS)
        print("|", " | ".join([name, *cells]), "|")


if __name__ == "__main__":
    typer.run(main)
