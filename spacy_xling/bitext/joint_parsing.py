"""Between the joint model's arrays and Docs of words that await their trees."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from thinc.api import to_numpy

from ..doc_arrays import words_of
from ..limits import MAX_PAIR_WORDS
from ..models.architectures import tag_numbers
from ..pipeline.parser import BiaffineParser, Distribution, Parse
from ..ud import RELATIONS
from .model.decoding import Analysis, Fallback, Tree, analyse
from .model.sides import Side
from .model.weights import Weights

Vectors = Callable[[list[Doc]], list[Any]]  # each Doc's, from the aligner's encoder


class Half(NamedTuple):
    """One language's Docs, each a sentence with features and tags, and its models."""

    docs: list[Doc]
    parser: BiaffineParser
    vectors: Vectors

    def sides(self, numbers: Sequence[int]) -> Iterator[tuple[Side, Distribution]]:
        docs = [self.docs[i] for i in numbers]
        scored = zip(docs, self.vectors(docs), self.parser.distributions(docs))
        for doc, vectors, distribution in scored:
            arcs, labels = distribution
            relations = np.einsum("dh,dhr->dr", np.exp(arcs), np.exp(labels))
            relations = self.parser.relations.summed(relations)
            relations = relations[:, : 1 + len(RELATIONS)].astype(np.float64)
            words, tags = words_of(doc), tag_numbers(doc) - 1
            side = Side(words, tags, to_numpy(vectors), arcs.astype(float), relations)
            yield side, distribution

    def parse(self, tree: Tree, distribution: Distribution) -> Parse:
        marginals = tree.marginals.astype(np.float32)
        return self.parser.parse_of(np.array(tree.heads), marginals, distribution)


def unfit(source: Doc, target: Doc) -> Fallback | None:
    if not (len(source) and len(target)):
        return Fallback.empty
    return Fallback.too_long if max(len(source), len(target)) > MAX_PAIR_WORDS else None


def parse_jointly(
    source: Half, target: Half, weights: Weights
) -> tuple[list[Parse], list[Parse], list[Analysis | Fallback]]:
    """Each side's parses, which are separate where a pair has no analysis."""
    results: list[Any] = list(map(unfit, source.docs, target.docs))
    fit = [i for i, reason in enumerate(results) if reason is None]
    parses: tuple[dict[int, Parse], dict[int, Parse]] = {}, {}
    for i, (a, of_a), (b, of_b) in zip(fit, source.sides(fit), target.sides(fit)):
        results[i] = result = analyse(a, b, weights)
        if isinstance(result, Analysis):
            parses[0][i] = source.parse(result.source, of_a)
            parses[1][i] = target.parse(result.target, of_b)
    rest = [i for i, result in enumerate(results) if isinstance(result, Fallback)]
    for half, own in zip((source, target), parses):
        own.update(zip(rest, half.parser.predict([half.docs[i] for i in rest])))
    first, second = ([own[i] for i in range(len(results))] for own in parses)
    return first, second, results
