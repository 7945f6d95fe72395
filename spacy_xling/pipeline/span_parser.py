from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ..doc_arrays import all_lengths, sentence_lengths
from ..errors import XlingError
from ..formats.bracket_docs import set_phrases
from ..models.architectures import SpanInput, SpanOutput
from ..models.losses import chart_loss, weighted_loss
from ..structures.chart import Span, likeliest_spans, span_marginals
from ..structures.phrases import Phrase, chains, unchained
from .base import Learner
from .batching import checked_lengths, in_pieces
from .constituents import register_constituents
from .gold import sample_docs
from .gold_phrases import gold_phrases, reference_phrases, score_trees

DEFAULT_MODEL = {
    "@architectures": "spacy_xling.SpanParser.v1",
    "tok2vec": {"@architectures": "spacy_xling.LayerMix.v1"},
    "encoder": {"@architectures": "spacy_xling.SelfAttentionEncoder.v1"},
}


class Bracketing(NamedTuple):
    """One sentence's tree."""

    length: int
    phrases: list[Phrase]
    confidence: float  # the F1 that the parser expects its spans to have


@registry.scorers("spacy_xling.SpanParserScorer.v1")
def make_span_scorer() -> Callable[..., dict[str, Any]]:
    return score_trees


@Language.factory(
    "span_parser",
    assigns=["span._.parse_string", "span._.labels", "token._.xling_brackets"],
    default_config={
        "model": DEFAULT_MODEL,
        "scorer": {"@scorers": "spacy_xling.SpanParserScorer.v1"},
    },
    default_score_weights={"phrases_f": 1.0, "phrases_p": 0.0, "phrases_r": 0.0},
)
def make_span_parser(
    nlp: Language, name: str, model: Model, scorer: Callable[..., Any] | None
) -> "SpanParser":
    return SpanParser(nlp.vocab, model, name, scorer=scorer)


class SpanParser(Learner):
    """Gives each sentence its phrases. A Doc without boundaries is one sentence."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model[Any, Any],
        name: str = "span_parser",
        *,
        scorer: Callable[..., Any] | None = score_trees,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg = self.new_cfg(labels=[])
        register_constituents()

    @property
    def labels(self) -> tuple[str, ...]:
        """A chain of phrases over the same words is one label, such as `S VP`."""
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> tuple[str, ...]:
        return self.labels

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        validate_get_examples(get_examples, "SpanParser.initialize")
        found = labels or {
            " ".join(labels)
            for example in get_examples()
            for labels in chains(reference_phrases(example)[1]).values()
        }
        if not found:
            raise XlingError(
                f"{self.name} found no phrases to learn from. Give the reader "
                "spacy_xling.CachedCorpus.v1 a file of trees in brackets."
            )
        self.cfg["labels"] = sorted(set(found))
        self.model.set_dim("n_labels", len(self.labels), force=True)
        self.model.initialize(X=SpanInput(sample_docs(get_examples)))

    def predict(self, docs: Iterable[Doc]) -> list[list[Bracketing]]:
        return in_pieces(self._predict, docs, lambda parts: [*chain(*parts)])

    def _predict(self, docs: list[Doc]) -> list[list[Bracketing]]:
        if not (lengths := checked_lengths(docs)):
            return [[] for _ in docs]
        output = self.model.predict(SpanInput(docs))
        marginals = [own for _, own in span_marginals(_charts(output, lengths))]
        trees = likeliest_spans(marginals)
        labels = iter(output.labels(_gaps(trees, lengths)).argmax(1).tolist())
        found = (
            self.bracketing(own, {span: next(labels) for span in spans})
            for own, spans in zip(marginals, trees)
        )
        return [[next(found) for _ in sentence_lengths(doc)] for doc in docs]

    def distributions(self, docs: list[Doc]) -> Iterator[NDArray[np.float32]]:
        """The (gaps, gaps, labels) scores of Docs of one sentence each, none empty."""
        if not docs:
            return
        output, lengths = self.model.predict(SpanInput(docs)), all_lengths(docs)
        for scores, first in zip(_charts(output, lengths), _first_gaps(lengths)):
            found = np.repeat(scores[..., None], len(self.labels), axis=2)
            spans = np.triu_indices(len(scores), 1)
            found[spans] += output.labels(np.stack(spans, axis=1) + first)
            yield found

    def bracketing(self, marginals: Any, labels: dict[Span, int]) -> Bracketing:
        """For a tree's spans with their labels, and the probabilities of all spans."""
        names = self.cfg["labels"]
        phrases = unchained((*span, names[k].split()) for span, k in labels.items())
        right = sum(marginals[span] for span in labels)
        f1 = 2 * right / (len(labels) + marginals.sum()) if labels else 0.0
        return Bracketing(len(marginals) - 1, phrases, float(f1))

    def set_annotations(
        self, docs: Iterable[Doc], scores: Sequence[list[Bracketing]]
    ) -> None:
        for doc, sentences in zip(docs, scores, strict=True):
            set_phrases(doc, ((own.length, own.phrases) for own in sentences))

    def _backpropagate(self, examples: list[Example]) -> float:
        docs, gold = [eg.predicted for eg in examples], self._gold(examples)
        lengths = all_lengths(docs)
        X = SpanInput(docs, _gaps(gold[0], lengths))
        scores, backprop = self.model.begin_update(X)
        loss, gradient = self._loss(scores, lengths, *gold)
        backprop(gradient)
        return loss

    def get_loss(
        self, examples: Iterable[Example], scores: SpanOutput
    ) -> tuple[float, SpanOutput]:
        """The trees' log-loss, for scores whose labels are those of the gold spans."""
        examples = list(examples)
        lengths = all_lengths(eg.predicted for eg in examples)
        return self._loss(scores, lengths, *self._gold(examples))

    def _gold(self, examples: list[Example]) -> tuple[list[dict[Span, int]], Any]:
        """Each sentence's spans with their labels, or -1, and its share of the loss."""
        numbers = {tuple(label.split()): k for k, label in enumerate(self.labels)}
        phrases, weights = zip(*(own for eg in examples for own in gold_phrases(eg)))
        trees = [
            {span: numbers.get(labels, -1) for span, labels in chains(own).items()}
            for own in phrases
        ]
        return trees, np.array(weights, np.float32) / sum(map(len, examples))

    def _loss(
        self,
        scores: SpanOutput,
        lengths: list[int],
        trees: list[dict[Span, int]],
        weights: Any,
    ) -> tuple[float, SpanOutput]:
        span_loss, d_scores = chart_loss(_charts(scores, lengths), trees, weights)
        labels = np.array([k for tree in trees for k in tree.values()], np.int64)
        of_spans = weights.repeat(list(map(len, trees))) * (labels >= 0)
        label_loss, d_labels = weighted_loss(scores.labels, labels, of_spans)
        gradient = SpanOutput(self.model.ops.asarray(d_scores), d_labels)
        return span_loss + label_loss, gradient


def _first_gaps(lengths: list[int]) -> Iterator[int]:
    return accumulate((n + 1 for n in lengths), initial=0)


def _gaps(trees: Iterable[Iterable[Span]], lengths: list[int]) -> NDArray[np.int64]:
    """All sentences' spans, as the network counts them."""
    pairs = zip(trees, _first_gaps(lengths))
    spans = [(first + i, first + j) for tree, first in pairs for i, j in tree]
    return np.array(spans, np.int64).reshape(-1, 2)


def _charts(output: SpanOutput, lengths: list[int]) -> list[NDArray[np.float32]]:
    """Each sentence's (gaps, gaps) scores."""
    parts = np.split(to_numpy(output.scores), np.cumsum(np.add(lengths, 1) ** 2))
    return [part.reshape(n + 1, n + 1) for part, n in zip(parts, lengths)]
