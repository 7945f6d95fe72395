"""Joint parsing and alignment of pairs of Docs."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from ..doc_arrays import one_sentence, set_columns, words_of
from ..encoder.frozen import FrozenTransformer
from ..encoder.pruning import is_pruned
from ..errors import XlingError
from ..extensions import token_words
from ..formats.aligned_folder import whole_sentence, whole_tree
from ..formats.links import Link
from ..pipeline.loading import component, names_of
from .drawing import draw_pair
from .halves import BATCH_PAIRS, Half
from .joint_parsing import JointModel
from .model.decoding import Fallback
from .model.lexicon import Lexicon
from .model.weights import Weights, own_vectors

SAMPLED_PAIRS = 2_000  # trust is set by a batch that is spread over so many

Text = str | Doc


@dataclass
class AlignedPair:
    """`links` has each link's probability. They count UD's words, from 0."""

    source: Doc
    target: Doc
    links: dict[Link, float]
    fallback: Fallback | None

    @property
    def token_links(self) -> list[tuple[Token, Token]]:
        """The same between tokens, of which one may be several words."""
        a, b = (
            [t for t in doc for _ in token_words(t)]
            for doc in (self.source, self.target)
        )
        return list(dict.fromkeys((a[i], b[j]) for i, j in self.links))

    def to_svg(self) -> str:
        source, target = whole_sentence(self.source), whole_sentence(self.target)
        phrases = whole_tree(self.source), whole_tree(self.target)
        return draw_pair(source, target, set(self.links), phrases)


class Aligner:
    """Parses a sentence and its translation together, and links their words."""

    def __init__(
        self, source: Language, target: Language, weights: str | Path | None = None
    ) -> None:
        self.pipelines = source, target
        self.model = JointModel(Weights.load(weights))
        self._parsers = [_name_of(nlp, "biaffine_parser") for nlp in self.pipelines]

    @property
    def weights(self) -> Weights:
        return self.model.weights

    def learn(self, pairs: Iterable[tuple[Text, Text]]) -> bool:
        """Learn a lexicon from the pairs, and how far to trust each model.

        It reads no more than it needs, changes no Doc, and says if they were enough.
        """
        self.model, rest = JointModel(self.weights), iter(pairs)
        if not self.weights.is_lexical:
            return False
        first = list(islice(rest, SAMPLED_PAIRS))
        if lexicon := Lexicon.learn(map(self._words, chain(first, rest))):
            sample = first[:: math.ceil(len(first) / BATCH_PAIRS)]
            halves = self.halves([(_copy(a), _copy(b)) for a, b in sample])
            self.model = JointModel(self.weights, lexicon).judged([halves])
        return bool(lexicon)

    def __call__(self, source: Text, target: Text) -> AlignedPair:
        return next(self.pipe([(source, target)]))

    def pipe(
        self, pairs: Iterable[tuple[Text, Text]], *, batch_size: int = BATCH_PAIRS
    ) -> Iterator[AlignedPair]:
        """Each side is taken for one sentence. A Doc is annotated in place."""
        for batch in minibatch(pairs, batch_size):
            halves = self.halves(batch)
            *parses, results = self.model.parse(*halves)
            finished = []
            for nlp, name, half, own in zip(
                self.pipelines, self._parsers, halves, parses
            ):
                half.annotate(own.parses, own.phrases)
                done = nlp.pipe_names[: nlp.pipe_names.index(name) + 1]
                done += names_of(nlp, "span_parser")[:1]
                finished.append(list(nlp.pipe(half.docs, disable=done)))
            for source, target, result in zip(*finished, results):
                if isinstance(result, Fallback):
                    yield AlignedPair(source, target, {}, result)
                else:
                    yield AlignedPair(source, target, result.links, None)

    def halves(self, pairs: list[tuple[Text, Text]]) -> tuple[Half, Half]:
        """Run each pipeline up to its parser."""
        found = []
        for nlp, name, texts in zip(self.pipelines, self._parsers, zip(*pairs)):
            later = nlp.pipe_names[nlp.pipe_names.index(name) :]
            docs = nlp.pipe((_sentence(nlp, text) for text in texts), disable=later)
            parser: Any = nlp.get_pipe(name)
            tagger = component(nlp, "pgn_tagger")
            reads = _features_of(nlp)
            own = isinstance(reads, tuple) and own_vectors(self.weights, *reads)
            vectors = own or self.encoder.predict
            spans = component(nlp, "span_parser")
            found.append(Half(list(docs), parser, vectors, tagger, reads, spans))
        return found[0], found[1]

    @cached_property
    def encoder(self) -> FrozenTransformer:
        encoder = FrozenTransformer(self.weights.encoder, self.weights.layers)
        encoder.initialize()
        return encoder

    def _words(self, pair: tuple[Text, Text]) -> tuple[list[str], list[str]]:
        found = []
        for nlp, text in zip(self.pipelines, pair):
            doc, view = _sentence(nlp, _copy(text)), component(nlp, "xling_words")
            found.append(words_of(view(doc) if view else doc))
        return found[0], found[1]


def _name_of(nlp: Language, factory: str) -> str:
    if names := names_of(nlp, factory):
        return names[0]
    raise XlingError(f"The pipeline {nlp.meta['name']!r} has no {factory}.")


def _features_of(nlp: Language) -> object:
    """A public encoder's name and layers, or the component if it is of its own kind."""
    if small := component(nlp, "xling_tok2vec"):
        return small
    pipe: Any = nlp.get_pipe(_name_of(nlp, "xling_transformer"))
    if is_pruned(pipe.model.hf.transformer):
        return pipe
    return pipe.model.source, list(pipe.model.attrs["layers"])


def _copy(text: Text) -> Text:
    return text if isinstance(text, str) else text.copy()


def _sentence(nlp: Language, text: Text) -> Doc:
    doc = nlp.make_doc(text) if isinstance(text, str) else text
    if len(doc):
        set_columns(doc, ["HEAD", "DEP"], np.zeros((len(doc), 2), np.uint64))
    return one_sentence(doc)
