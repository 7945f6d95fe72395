"""Scores the parser before and after self-training, through the whole pipeline."""

import copy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..corpus.annotations import add_comments, annotate, to_sentence
from ..corpus.conllu import Sentence
from ..corpus.docs import sentence_to_doc, words_of
from ..corpus.running_text import cut_at_sentences
from ..errors import XlingError
from ..evaluation.scores import score
from . import training
from .assembly import assemble
from .corpora import text_pipeline
from .inputs import treebank_files
from .run import Run
from .treebanks import read_gold, read_target

# What the pipeline is given.
CONDITIONS = ("gold_upos", "gold_words", "text")


def scores(run: Run, steps: list[Path]) -> Path:
    """The summary has scores by data set and condition. The parses lie beside it."""

    def build(folder: Path) -> dict[str, Any]:
        nlp, target = assemble(run, steps), read_target(run.inputs)
        results: dict[str, Any] = {}
        for name, gold in (("tuning", target.tuning), ("test", target.test)):
            for condition in CONDITIONS if gold else ():
                system = list(parse(run, nlp, gold, condition))
                for number, sentence in enumerate(system, 1):
                    add_comments(sentence, number)
                path = folder / f"{name}-{condition}.conllu"
                path.write_text("".join(map(str, system)), encoding="utf-8")
                results.setdefault(name, {})[condition] = score(gold, system)
        return results

    inputs = {
        "steps": [step.name for step in (text_pipeline(run), *steps)],
        "gold": run.identify([*run.inputs.dev, *run.inputs.test]),
    }
    return run.store.step(f"{run.lang}/scores", inputs, build)


def source_scores(run: Run) -> Path:
    """The source parser on its own language's test file, given words and UPOS."""
    parser = training.source_parser(run)
    paths = treebank_files(run.inputs.folder, run.inputs.source_langs[0], "test")
    if not paths:
        raise XlingError(f"data={run.settings.data} has no test file for the source.")

    def build(folder: Path) -> dict[str, Any]:
        gold = [s for path in paths for s in read_gold(path)]
        return score(gold, parse_tagged(run, parser, gold))

    inputs = {"parser": parser.name, "gold": run.identify(paths)}
    return run.store.step(f"{run.source_lang}/scores", inputs, build)


def parse_tagged(run: Run, parser: Path, gold: list[Sentence]) -> list[Sentence]:
    """With a parser's step alone, from gold words and UPOS."""
    nlp = training.joined([parser])
    nlp.add_pipe("xling_words", first=True)
    nlp.add_pipe("xling_tokens")
    return list(parse(run, nlp, gold, "gold_upos"))


def parse(
    run: Run, nlp: Language, gold: list[Sentence], condition: str = "gold_words"
) -> Iterator[Sentence]:
    if condition == "text":
        texts = cut_at_sentences(nlp, map(_running, gold))
        for batch in minibatch(map(nlp.make_doc, texts), 2):
            for doc in _pipe(run, nlp, batch):
                yield from map(to_sentence, doc.sents)
        return
    for sentences in minibatch(copy.deepcopy(gold), 500):
        for word in (word for sentence in sentences for word in sentence.words):
            word.lemma = word.feats = word.head = word.deprel = "_"
            word.upos = word.upos if condition == "gold_upos" else "_"
        docs = [sentence_to_doc(nlp.vocab, sentence) for sentence in sentences]
        for sentence, doc in zip(sentences, _pipe(run, nlp, docs)):
            yield annotate(sentence, doc[:], confidences=True)


def _running(sentence: Sentence) -> str:
    return sentence.text + " " * sentence.tokens[-1].row.space_after


def _pipe(run: Run, nlp: Language, docs: list[Doc]) -> list[Doc]:
    """`nlp.pipe`, but the encoder finds its features there already, from the cache."""
    for name, component in nlp.pipeline:
        batched = getattr(component, "pipe", None)
        docs = list(batched(docs) if batched else map(component, docs))
        if name == "xling_words":
            sentences = [[words_of(s) for s in doc.sents] for doc in docs]
            features = iter(
                run.cache.get([words for doc in sentences for words in doc])
            )
            for doc, own in zip(docs, sentences):
                doc.tensor = np.concatenate([next(features) for _ in own])
    return docs
