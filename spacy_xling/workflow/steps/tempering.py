"""Temperatures, which scores are divided by so that confidences are not too high."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc

from ...columns import get_column
from ...encoder.cache import attach_features
from ...models.shim import soften
from ...pipeline.tagger import PGNTagger
from ..store import Step
from .corpus import Corpus
from .spacy_train import Trained, Trainer, joined

# From 0.5 to 100, since many passes over a small, uniform text make scores very large.
CANDIDATES = np.concatenate([np.arange(10, 100) / 20, np.geomspace(5, 100, 60)])
JOINT_DOUBT = 4  # a tagger that has learned from translations misleads the parser less
SENTENCES = 200  # on which a student is compared with its teacher
CONFIDENCES = {"pgn_tagger": ["pos_prob"], "biaffine_parser": ["head_prob", "dep_prob"]}

Array = Any
Aim = tuple[Callable[[float], Array], float]  # confidences, and their wanted mean

TEMPERED = Step("tempered", 2, Trained)


class Choices(NamedTuple):
    """A component's decisions of one kind, with an entry for each word."""

    chosen: Array
    confidence: Callable[[float], Array]  # at a temperature


def tag_choices(tagger: Any, docs: list[Doc]) -> Choices:
    probs = np.concatenate(tagger.predict(docs))
    scores, best = np.log(probs + 1e-30), probs.argmax(axis=1)
    return Choices(best, lambda t: _at(_softmax(scores, t), best))


def tree_choices(parser: Any, docs: list[Doc]) -> tuple[Choices, Choices]:
    """Of heads, and of relations without their subtypes."""
    arcs = np.full((sum(map(len, docs)), 1 + max(map(len, docs))), -np.inf)
    labels: list[Array] = []
    parses, relations = parser.predict(docs), parser.relations
    for doc, parse in zip(docs, parses):
        ((own_arcs, own_labels),) = parser.distributions([doc])
        for word, head in enumerate(parse.heads):
            arcs[len(labels), : own_arcs.shape[1]] = own_arcs[word]
            labels.append(own_labels[word, head])
    heads, scores = np.concatenate([parse.heads for parse in parses]), np.array(labels)
    best, _ = relations.best(heads, scores, subtypes=False)
    return (
        Choices(heads, lambda t: _at(_softmax(arcs, t), heads)),
        Choices(best, lambda t: _at(relations.summed(_softmax(scores, t)), best)),
    )


def best_temperature(aims: Sequence[Aim]) -> float:
    """That at which each group of confidences comes nearest to its aim."""

    def gaps(temperature: float) -> float:
        return sum((sure(temperature).mean() - aim) ** 2 for sure, aim in aims)

    return float(min(CANDIDATES, key=gaps))


def tempered(
    trainer: Trainer,
    lang: str,
    student: Trained,
    teacher: Trained,
    pool: Corpus,
    is_joint: bool = False,
) -> Trained:
    """A tagger or a parser, made no surer of a tagged pool than its teacher is.

    Learning from its own choices makes it far surer, but hardly more often right.
    If the pool was annotated jointly, it may be as sure as those annotations are.
    """

    def build(folder: Path) -> Trained:
        docs = list(islice(pool.docs(), SENTENCES))
        attach_features(trainer.encoder.cache, docs)
        nlp = joined([student])
        ((name, pipe),), ((_, earlier),) = nlp.pipeline, joined([teacher]).pipeline
        new, old = (
            [tag_choices(each, docs)]
            if name == "pgn_tagger"
            else tree_choices(each, docs)
            for each in (pipe, earlier)
        )
        means = [each.confidence(1).mean() for each in old]
        if is_joint:
            columns = ([get_column(d, key) for d in docs] for key in CONFIDENCES[name])
            means = list(map(max, means, (np.concatenate(c).mean() for c in columns)))
        aims = zip((each.confidence for each in new), means)
        soften(pipe, *(best_temperature([aim]) for aim in aims))
        if is_joint and isinstance(pipe, PGNTagger):
            pipe.cfg["doubt"] = JOINT_DOUBT
        result = Trained(folder=folder, steps=student.steps)
        nlp.to_disk(result.model)
        return result

    inputs = {"steps": [student.name, teacher.name, pool.name]}
    return trainer.store.run(TEMPERED, lang, inputs, build)


def _softmax(log_probs: Array, temperature: float) -> Array:
    return torch.from_numpy(log_probs / temperature).softmax(-1).numpy()


def _at(probs: Array, chosen: Array) -> Array:
    return probs[np.arange(len(chosen)), chosen]
