"""Parses gold sentences again, with a pipeline that has no encoder of its own."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..doc_arrays import words_of
from ..encoder.cache import Features, Words
from ..formats.conllu import Sentence
from ..formats.conllu_docs import annotate, sentence_to_doc, to_sentence
from ..pipeline.loading import factories
from ..pipeline.segmentation.running_text import cut_at_sentences
from ..pipeline.word_results import WordResults

Encode = Callable[[Sequence[Words]], list[Features]]  # gives each sentence's features


def parse(
    encode: Encode | None,
    nlp: Language,
    gold: Iterable[Sentence],
    condition: str = "gold_words",
) -> Iterator[Sentence]:
    """The condition is what it is given: `gold_upos`, `gold_words` or `text`."""
    if condition == "text":
        texts = cut_at_sentences(nlp, map(_running, gold))
        for batch in minibatch(map(nlp.make_doc, texts), 2):
            for doc in _pipe(encode, nlp, batch):
                yield from map(to_sentence, doc.sents)
        return
    copies = (Sentence(s.own_comments, copy.deepcopy(s.rows)) for s in gold)
    for sentences in minibatch(copies, 500):
        for word in (word for sentence in sentences for word in sentence.words):
            word.forget("lemma", "feats", "head", "deprel")
            word.upos = word.upos if condition == "gold_upos" else "_"
        docs = [sentence_to_doc(nlp.vocab, sentence) for sentence in sentences]
        for sentence, doc in zip(sentences, _pipe(encode, nlp, docs)):
            yield annotate(sentence, doc[:], confidences=True)


def _running(sentence: Sentence) -> str:
    return sentence.text + " " * sentence.tokens[-1].row.space_after


def _pipe(encode: Encode | None, nlp: Language, docs: list[Doc]) -> list[Doc]:
    """`nlp.pipe`, with `encode` in place of an encoder that the pipeline lacks."""
    for name, component in nlp.pipeline:
        batched = getattr(component, "pipe", None)
        docs = list(batched(docs) if batched else map(component, docs))
        if encode and nlp.get_pipe_meta(name).factory == "xling_words":
            sentences = [[words_of(s) for s in doc.sents] for doc in docs]
            features = iter(encode([words for doc in sentences for words in doc]))
            for doc, own in zip(docs, sentences):
                doc.tensor = np.concatenate([next(features) for _ in own])
    if "xling_words" not in factories(
        nlp
    ):  # each of a stock pipeline's tokens is a word
        for doc in docs:
            WordResults.of(doc, np.arange(len(doc)), len(doc)).write(doc, doc)
    return docs
