"""One language's half of a batch of pairs, as the joint model's arrays."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from thinc.api import get_array_module, to_numpy

from ..doc_arrays import words_of
from ..limits import MAX_PAIR_WORDS
from ..models.architectures import tag_numbers, tag_trust
from ..pipeline.parser import BiaffineParser, Distribution, Parse
from ..pipeline.span_parser import Bracketing, SpanParser
from ..pipeline.tagger import PGNTagger
from ..ud import RELATIONS, UPOS
from .model.sides import Bracketed, Fallback, Floats, Side, Tree
from .model.synchronisation import ByKind

Vectors = Callable[[list[Doc]], list[Any]]  # each Doc's, from the aligner's encoder

BATCH_PAIRS = 128
_KNOWN = 1 + len(RELATIONS)  # the first of a parser's labels, which are UD's


class Half(NamedTuple):
    """Docs, each a sentence with features and tags, and their models.

    `numbers` always names some of the Docs.
    """

    docs: list[Doc]
    parser: BiaffineParser
    vectors: Vectors
    tagger: PGNTagger | None = None  # without it, no tag is revised
    encoder: object = None  # equal in two halves whose features can be compared
    span_parser: SpanParser | None = None

    def features(self, number: int) -> Floats:
        """(words, layers, width)."""
        tensor = to_numpy(self.docs[number].tensor)
        return tensor if tensor.ndim == 3 else tensor[:, None]

    @contextmanager
    def borrowing(self, lender: "Half", loans: dict[int, Floats]) -> Iterator[None]:
        """For a while, words take on the features of the other half's words.

        A loan says what share of its features each word takes from each of those.
        """
        own = {i: self.docs[i].tensor for i in loans if self.encoder == lender.encoder}
        try:
            for i, tensor in own.items():
                kept = (1 - loans[i].sum(1))[:, None, None] * self.features(i)
                mixed = kept + np.tensordot(loans[i], lender.features(i), 1)
                xp = get_array_module(tensor)
                self.docs[i].tensor = xp.asarray(mixed, tensor.dtype).reshape(
                    tensor.shape
                )
            yield
        finally:
            for i, tensor in own.items():
                self.docs[i].tensor = tensor

    def sides(self, numbers: Sequence[int]) -> list[Side]:
        """Not yet parsed."""
        docs = self._docs(numbers)
        return [
            Side(words_of(doc), tag_numbers(doc) - 1, to_numpy(vectors))
            for doc, vectors in zip(docs, self.vectors(docs))
        ]

    def parsed(
        self, numbers: Sequence[int], sides: list[Side]
    ) -> Iterator[tuple[Side, Distribution]]:
        distributions = self.parser.distributions(self._docs(numbers))
        for side, distribution in zip(sides, distributions):
            arcs, labels = distribution
            found = np.einsum("dh,dhr->dr", np.exp(arcs), np.exp(labels))
            found = self._of_ud(found)
            yield side._replace(arcs=arcs.astype(float), relations=found), distribution

    def spans(self, numbers: Sequence[int]) -> list[ByKind]:
        assert self.span_parser
        found = self.span_parser.distributions(self._docs(numbers))
        return [ByKind.of(scores, self.span_parser.labels) for scores in found]

    def bracketing(self, found: Bracketed, own: ByKind) -> Bracketing:
        assert self.span_parser
        labels = {span: own.label(span, found.marginals) for span in found.spans}
        return self.span_parser.bracketing(found.marginals.sum(-1), labels)

    def tag_probs(self, numbers: Sequence[int]) -> list[Floats]:
        """The tagger's own. A tag that was given is certain."""
        docs = self._docs(numbers)
        tags = [np.eye(len(UPOS))[tag_numbers(doc) - 1] for doc in docs]
        guesses = self.tagger.predict(docs) if self.tagger else tags
        given = (_is_given(doc)[:, None] for doc in docs)
        return list(map(np.where, given, tags, guesses))

    def retagged(
        self, numbers: Sequence[int], sides: list[Side], probs: list[Any], trust: float
    ) -> list[Side]:
        """Put other guesses into the Docs. `trust` is that in the tagger's own."""
        docs = self._docs(numbers)
        assert self.tagger
        self.tagger.revise(docs, probs, list(map(_is_given, docs)), trust)
        return [s._replace(tags=tag_numbers(doc) - 1) for s, doc in zip(sides, docs)]

    def relation_probs(self, tree: Tree, distribution: Distribution) -> Floats:
        """Of UD's relations, at the tree's heads."""
        return self._of_ud(np.exp(_at_heads(tree, distribution)))

    def parse(
        self, tree: Tree, distribution: Distribution, odds: Floats | None = None
    ) -> Parse:
        """`odds` are logarithms, by which each word's relations become more likely."""
        heads, marginals = np.array(tree.heads), tree.marginals.astype(np.float32)
        labels = _at_heads(tree, distribution)
        if odds is not None:
            labels = self.parser.relations.shifted(labels, odds)
        return self.parser.parse_of(heads, marginals, labels)

    def annotate(self, parses: list[Parse], phrases: dict[int, Bracketing]) -> None:
        """A Doc that has no `phrases` here gets those of the span parser alone."""
        self.parser.set_annotations(self.docs, parses)
        if parser := self.span_parser:
            rest = [doc for i, doc in enumerate(self.docs) if i not in phrases]
            parser.set_annotations(rest, parser.predict(rest))
            joint = [[own] for own in phrases.values()]
            parser.set_annotations(self._docs(list(phrases)), joint)

    def _of_ud(self, probs: Any) -> Floats:
        """From the probabilities of all the parser's labels."""
        return self.parser.relations.summed(probs)[:, :_KNOWN].astype(float)

    def _docs(self, numbers: Sequence[int]) -> list[Doc]:
        return [self.docs[i] for i in numbers]


def unfit(source: Doc, target: Doc) -> Fallback | None:
    if not (len(source) and len(target)):
        return Fallback.empty
    return Fallback.too_long if max(len(source), len(target)) > MAX_PAIR_WORDS else None


def fitting(source: Half, target: Half) -> list[int]:
    """The numbers of the pairs that are not `unfit`."""
    pairs = enumerate(zip(source.docs, target.docs))
    return [i for i, pair in pairs if not unfit(*pair)]


def _at_heads(tree: Tree, distribution: Distribution) -> Any:
    return distribution.labels[np.arange(len(tree.heads)), tree.heads]


def _is_given(doc: Doc) -> Any:
    return tag_trust(doc) == 1
