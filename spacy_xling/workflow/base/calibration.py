"""The step that finds the temperatures at which a base is as sure as it is right."""

from pathlib import Path
from typing import Any

import numpy as np
from spacy.training import Example

from ...base.stored import COMPONENTS
from ...encoder.cache import attach_features
from ...models.shim import soften
from ...pipeline.gold import gold_arcs, gold_tags
from ...training.readers import unannotated
from ..encoders import Encoder
from ..profiles import Temperatures
from ..steps.corpus import Corpus
from ..steps.spacy_train import Trained, joined
from ..steps.tempering import Aim, best_temperature, tag_choices, tree_choices
from ..store import Result, Step, Store


class Calibrated(Result, frozen=True):
    temperatures: Temperatures


CALIBRATED = Step("calibrated", 1, Calibrated)


def calibrated(
    store: Store, encoder: Encoder, components: list[Trained], tuning: list[Corpus]
) -> Temperatures:
    """Each corpus is a language, and counts as much as any other."""

    def build(folder: Path) -> Calibrated:
        tagger, parser = map(joined(components).get_pipe, COMPONENTS)
        languages = [_examples(encoder, corpus) for corpus in tuning]
        tags = best_temperature([_tag_aim(tagger, each) for each in languages])
        soften(tagger, tags)  # first, since the parser weighs a tag by its probability
        aims = zip(*(_tree_aims(tagger, parser, each) for each in languages))
        heads, relations = map(best_temperature, aims)
        best = Temperatures(tags=tags, heads=heads, relations=relations)
        return Calibrated(folder=folder, temperatures=best)

    inputs = {"steps": [step.name for step in (*components, *tuning)]}
    return store.run(CALIBRATED, "base", inputs, build).temperatures


def _examples(encoder: Encoder, corpus: Corpus) -> list[Example]:
    examples = [Example(unannotated(doc, keep_pos=False), doc) for doc in corpus.docs()]
    attach_features(encoder.cache, [example.x for example in examples])
    return examples


def _tag_aim(tagger: Any, examples: list[Example]) -> Aim:
    tags = tag_choices(tagger, [example.x for example in examples])
    gold = np.concatenate(list(map(gold_tags, examples)))
    return tags.confidence, np.mean(tags.chosen == gold)


def _tree_aims(tagger: Any, parser: Any, examples: list[Example]) -> tuple[Aim, Aim]:
    """For heads, and for relations. Those count only where the head is right."""
    heads, labels = tree_choices(parser, list(tagger.pipe(eg.x for eg in examples)))
    gold_heads, gold_labels, _ = zip(*map(gold_arcs, examples))
    attached = heads.chosen == np.concatenate(gold_heads)
    gold = parser.relations.summed(parser.relations.allowed(sum(gold_labels, []), ()))
    right = gold[np.arange(len(gold)), labels.chosen]
    return (
        (heads.confidence, attached.mean()),
        (lambda t: labels.confidence(t)[attached], right[attached].mean()),
    )
