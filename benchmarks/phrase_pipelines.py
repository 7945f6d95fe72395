"""The pipelines with phrases, and the weights, that the joint benchmarks compare.

Each pipeline is the base with the span parser of phrases.py, which has learned from
MASC and, for another language than English, has self-trained on DATA's
`raw/LANG.txt.gz`.
"""

from pathlib import Path

from bitext_fit import fitted
from phrases import phrasing
from spacy.language import Language
from spacy.util import minibatch

import spacy_xling
from spacy_xling.base.choice import LABSE
from spacy_xling.bitext.model import correspondence
from spacy_xling.bitext.model.weights import DEFAULT, OF_PHRASES, Weights
from spacy_xling.encoder.cache import attach_features
from spacy_xling.workflow.encoders import Encoder
from spacy_xling.workflow.steps.spacy_train import joined


class CachedFeatures:
    """So that a text is encoded once for all the systems."""

    def __init__(self, encoder):
        self.encoder = encoder

    def __call__(self, doc):
        return next(self.pipe([doc]))

    def pipe(self, docs, batch_size=256):
        for batch in minibatch(docs, batch_size):
            attach_features(self.encoder.cache, [doc for doc in batch if len(doc)])
            yield from batch


@Language.factory("cached_features")
def make_cached_features(nlp, name, layers: list[int]):
    return CachedFeatures(Encoder(LABSE, layers))


def from_english(data, lang="de"):
    """The language matters only to the steps that self-train."""
    return phrasing(data, "en-masc", lang, data / "raw" / f"{lang}.txt.gz")


def pipeline(data, lang):
    nlp = spacy_xling.load(lang, encoder=LABSE)
    step = (
        from_english(data).parser(0)
        if lang == "en"
        else from_english(data, lang).finished
    )
    nlp.add_pipe("span_parser", source=joined([step]), before="xling_tokens")
    layers = list(nlp.get_pipe("xling_transformer").model.attrs["layers"])
    nlp.add_pipe("cached_features", config={"layers": layers}, after="xling_words")
    return nlp


def weights_file(data, system):
    """`separate` has no features between trees and links, and is fitted without them.

    `dependencies` has those of dependency trees alone, and `joint` has all.
    """
    if system == "joint":
        return DEFAULT
    if not (path := Path("weights") / f"{system}.json").exists():
        weights, dropped = Weights.load(), set(OF_PHRASES)
        if system == "separate":
            weights = fitted(data, weights, "features", fixed=correspondence.NAMES)
            dropped.update(correspondence.NAMES)
        tables = {
            table: {
                k: w for k, w in getattr(weights, table).items() if k not in dropped
            }
            for table in ("features", "untrusted")
        }
        weights.model_copy(update=tables).save(path)
    return path
