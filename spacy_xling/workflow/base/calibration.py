"""The step that finds the temperatures at which a base is as sure as it is right."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...encoder.cache import attach_features
from ...pipeline.gold import gold_arcs, gold_tags
from ...training.readers import unannotated
from ..encoders import Encoder
from ..profiles import Temperatures
from ..steps.corpus import Corpus
from ..steps.spacy_train import Trained, joined
from ..store import Result, Step, Store

CANDIDATES = np.arange(10, 61) / 20  # from 0.5 to 3
Floats = Any


class Calibrated(Result, frozen=True):
    temperatures: dict[str, float]


class Choices(NamedTuple):
    """One language's decisions of one kind."""

    confidence: Callable[[float], Floats]  # in each, at a temperature
    accuracy: float


CALIBRATED = Step("calibrated", 1, Calibrated)


def calibrated(
    store: Store, encoder: Encoder, components: list[Trained], tuning: list[Corpus]
) -> Temperatures:
    """Each corpus is a language, and counts as much as any other."""

    def build(folder: Path) -> Calibrated:
        nlp, languages = joined(components), []
        for corpus in tuning:
            gold = list(corpus.docs())
            docs = [unannotated(doc, keep_pos=False) for doc in gold]
            attach_features(encoder.cache, docs)
            languages.append(_choices(nlp, docs, gold))
        best = {
            kind: best_temperature([each[kind] for each in languages])
            for kind in Temperatures.model_fields
        }
        return Calibrated(folder=folder, temperatures=best)

    inputs = {"steps": [step.name for step in (*components, *tuning)]}
    return Temperatures(**store.run(CALIBRATED, "base", inputs, build).temperatures)


def best_temperature(languages: list[Choices]) -> float:
    def gaps(temperature: float) -> float:
        return sum(
            (confidence(temperature).mean() - accuracy) ** 2
            for confidence, accuracy in languages
        )

    return float(min(CANDIDATES, key=gaps))


def _choices(nlp: Language, docs: list[Doc], gold: list[Doc]) -> dict[str, Choices]:
    """A relation's probability is given its head, so it counts where that is right."""
    tagger: Any = nlp.get_pipe("pgn_tagger")
    parser: Any = nlp.get_pipe("biaffine_parser")
    tagger.set_annotations(docs, tag_probs := tagger.predict(docs))
    parser.subtypes, relations = False, parser.relations
    examples = list(map(Example, docs, gold))
    gold_heads, gold_labels, _ = zip(*map(gold_arcs, examples))
    parses, scores = parser.predict(docs), parser.distributions(docs)
    heads = np.concatenate([parse.heads for parse in parses])
    chosen = np.concatenate([parse.labels for parse in parses])
    arcs, labels = np.full((len(heads), 1 + max(map(len, docs))), -np.inf), []
    for parse, (own_arcs, own_labels) in zip(parses, scores):
        for word, head in enumerate(parse.heads):
            arcs[len(labels), : own_arcs.shape[1]] = own_arcs[word]
            labels.append(own_labels[word, head])
    attached = heads == np.concatenate(gold_heads)
    allowed = relations.allowed(sum(gold_labels, []), ())
    right = relations.summed(allowed)[np.arange(len(heads)), chosen]
    tags = np.log(np.concatenate(tag_probs) + 1e-30)
    best_tags = tags.argmax(axis=1)
    return {
        "tags": Choices(
            lambda t: _at(_softmax(tags, t), best_tags),
            np.mean(best_tags == np.concatenate(list(map(gold_tags, examples)))),
        ),
        "heads": Choices(lambda t: _at(_softmax(arcs, t), heads), attached.mean()),
        "relations": Choices(
            lambda t: _at(relations.summed(_softmax(labels, t)), chosen)[attached],
            right[attached].mean(),
        ),
    }


def _softmax(log_probs: Floats, temperature: float) -> Floats:
    return torch.from_numpy(np.asarray(log_probs) / temperature).softmax(-1).numpy()


def _at(probs: Floats, chosen: Any) -> Floats:
    return probs[np.arange(len(chosen)), chosen]
