"""The step that learns to cut text into tokens, sentences and words."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ...formats.conllu_docs import token_doc
from ...pipeline.loading import BATCH_DOCS
from ..data.raw_text import first_lines
from ..data.target import Target
from ..store import Result, Step, Store

SPLITTER_CHARS = 6_000_000  # of raw text, that the sentence splitter learns from
TAGGED_REPEATS = 5  # how many raw ones a sentence of the POS corpus counts for there


class Segmentation(Result, frozen=True):
    @property
    def pipeline(self) -> Path:
        return self.folder / "pipeline"

    def load(self) -> Language:
        """The tokenizer, the sentence splitter and the word view."""
        return spacy.load(self.pipeline, config={"nlp.batch_size": BATCH_DOCS})

    def sentence_splitter(self) -> Callable[[str], list[str]]:
        """From a line to its sentences."""
        senter: Any = self.load().get_pipe("xling_senter")
        return senter.sentences

    def word_splitter(self) -> Callable[[str], list[str]]:
        """From a sentence to its words."""
        nlp: Any = self.load()
        view = nlp.get_pipe("xling_words")

        def to_words(line: str) -> list[str]:
            sentences = view.words(nlp.make_doc(line))
            return [sys.intern(word) for words in sentences for word in words.forms]

        return to_words


SEGMENTATION = Step("segmentation", 4, Segmentation)


def segmentation(store: Store, target: Target) -> Segmentation:
    tokenizer = {
        "@tokenizers": "spacy_xling.TreebankTokenizer.v1",
        "lang": target.lang,
        "segmenter": target.segmenter,
    }

    def build(folder: Path) -> Segmentation:
        nlp: Any = spacy.blank("xx", config={"nlp": {"tokenizer": tokenizer}})
        written, tagged = target.sentences.written, target.sentences.tagged
        texts = [sentence.text for sentence in written] * TAGGED_REPEATS
        raw = first_lines(target.raw_lines(), SPLITTER_CHARS)
        nlp.add_pipe("xling_senter").learn(raw, nlp.tokenizer.rules, texts)
        nlp.tokenizer.learn(token_doc(nlp.vocab, s) for s in written)
        nlp.add_pipe("xling_words").learn(token_doc(nlp.vocab, s) for s in tagged)
        result = Segmentation(folder=folder)
        nlp.to_disk(result.pipeline)
        return result

    inputs = {"tokenizer": tokenizer, "raw": target.raw.identity, **target.identity}
    return store.run(SEGMENTATION, target.lang, inputs, build)
