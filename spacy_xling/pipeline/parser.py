from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy
from torch import Tensor

from ..columns import set_column
from ..doc_arrays import all_lengths, sentence_lengths, set_tree, split_by_doc
from ..extensions import SUBTYPES, register
from ..models.architectures import ParserInput, ParserOutput
from ..models.losses import ambiguous_loss, weighted_loss, word_weights
from ..structures.trees import best_trees
from ..ud import universal
from .base import Learner
from .batching import checked_lengths, in_pieces
from .gold import gold_arcs, sample_docs
from .noun_chunks import noun_chunks, serve
from .relations import Relations

DEFAULT_MODEL = {
    "@architectures": "spacy_xling.BiaffineParser.v1",
    "tok2vec": {"@architectures": "spacy_xling.LayerMix.v1"},
    "encoder": {"@architectures": "spacy_xling.OrderFreeEncoder.v1"},
}
HANDICAP = 1.0  # of a relation that is added to a trained parser, in log-odds


class Parse(NamedTuple):
    """One Doc's trees, with an entry for each word."""

    heads: NDArray[np.int64]  # from 1 within the sentence; 0 is the root
    labels: NDArray[np.int64]
    head_prob: NDArray[np.float32]
    label_prob: NDArray[np.float32]
    rival_prob: NDArray[np.float32]  # of the likeliest other head


def _chosen_and_rival(heads: Any, head_probs: Any) -> tuple[Any, Any]:
    chosen = np.arange(len(heads)), heads
    rivals = head_probs.copy()
    rivals[chosen] = 0.0
    return head_probs[chosen], rivals.max(axis=1)


def _decode(arcs: Tensor, lengths: list[int]) -> Tensor:
    """For each word: its head in the best tree, that probability and the rival's."""
    scores = arcs.cpu().numpy()
    heads = best_trees(scores, lengths)
    return arcs.new_tensor(np.c_[heads, *_chosen_and_rival(heads, np.exp(scores))])


class Distribution(NamedTuple):
    """One sentence's log probabilities. The labels always include the subtypes."""

    arcs: NDArray[np.float32]  # (words, 1 + words)
    labels: NDArray[np.float32]  # (words, 1 + words, labels), given the head


def score_parses(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """UAS and LAS as UD counts them: with punctuation, and without subtypes."""
    scores = Scorer.score_deps(
        examples, "dep", getter=lambda token, _: universal(token.dep_).lower()
    )
    return {key: scores[key] for key in ("dep_uas", "dep_las")}


@registry.scorers("spacy_xling.ParserScorer.v1")
def make_parser_scorer() -> Callable[..., dict[str, Any]]:
    return score_parses


@Language.factory(
    "biaffine_parser",
    assigns=["token.head", "token.dep", "token._.head_prob", "token._.dep_prob"],
    requires=["token.pos"],
    default_config={
        "model": DEFAULT_MODEL,
        "subtypes": False,
        "scorer": {"@scorers": "spacy_xling.ParserScorer.v1"},
    },
    default_score_weights={"dep_uas": 0.5, "dep_las": 0.5},
)
def make_parser(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable[..., Any] | None,
    subtypes: bool = False,
) -> "BiaffineParser":
    return BiaffineParser(nlp.vocab, model, name, subtypes=subtypes, scorer=scorer)


class BiaffineParser(Learner):
    """Gives each sentence its best tree. A Doc without boundaries is one sentence."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model[Any, Any],
        name: str = "biaffine_parser",
        *,
        subtypes: bool = False,
        scorer: Callable[..., Any] | None = score_parses,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.subtypes = subtypes
        self.cfg = self.new_cfg(labels=list(Relations.covering((), False).labels))
        for label in self.labels:
            vocab.strings.add(label)
        serve(vocab)
        register(force=True)

    @property
    def labels(self) -> tuple[str, ...]:
        """ROOT, UD's relations, any others that it learned, and perhaps subtypes."""
        relations = self.relations
        labels = relations.labels[: None if self.subtypes else relations.plain]
        return tuple(r for i, r in enumerate(labels) if i not in relations.hidden)

    @property
    def relations(self) -> Relations:
        return Relations(self.cfg["labels"], self.cfg.get("own_subtypes"))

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
        validate_get_examples(get_examples, "BiaffineParser.initialize")
        found = labels or {t.dep_ for eg in get_examples() for t in eg.reference}
        self.cfg.pop("own_subtypes", None)
        self.cfg["labels"] = list(Relations.covering(found, self.subtypes).labels)
        for label in self.labels:
            self.vocab.strings.add(label)
        self.model.set_dim("n_labels", len(self.labels), force=True)
        self.model.initialize(X=ParserInput(sample_docs(get_examples)))

    def add_relations(self, found: Iterable[str]) -> None:
        """To a trained parser. A new one starts as a less likely copy of another.

        Once it has been given subtypes here, it gives no others.
        """
        old = self.cfg["labels"]
        added = set(found if self.subtypes else map(universal, found))
        if own := {label for label in added if ":" in label}:
            self.cfg["own_subtypes"] = sorted(
                own.union(self.cfg.get("own_subtypes", ()))
            )
        labels = list(Relations.covering([*old, *added], True).labels)
        origins = [
            old.index(next(r for r in (label, universal(label), "dep") if r in old))
            for label in labels
        ]
        shim: Any = self.model.shims[0]
        shim.module.relabel(origins, [HANDICAP * (r not in old) for r in labels])
        shim.cfg["n_labels"] = len(labels)
        self.model.set_dim("n_labels", len(labels), force=True)
        self.cfg["labels"] = labels
        for label in labels:
            self.vocab.strings.add(label)

    def predict(self, docs: Iterable[Doc]) -> list[Parse]:
        return in_pieces(
            self._predict, docs, lambda parts: Parse(*map(np.concatenate, zip(*parts)))
        )

    def _predict(self, docs: list[Doc]) -> list[Parse]:
        if not checked_lengths(docs):
            return [Parse(*np.empty((5, 0))) for _ in docs]
        scores = self.model.predict(ParserInput(docs, decode=_decode))
        found, head_prob, rival_prob = to_numpy(scores.arcs).T
        heads = found.astype(np.int64)
        labels, label_prob = self.relations.best(
            heads, scores.labels.at(heads), self.subtypes
        )
        columns = Parse(heads, labels, head_prob, label_prob, rival_prob)
        return [Parse(*p) for p in zip(*(split_by_doc(c, docs) for c in columns))]

    def distributions(self, docs: list[Doc]) -> list[Distribution]:
        """For Docs of one sentence each, and none empty."""
        if not docs:
            return []
        scores = self.model.predict(ParserInput(docs))
        rows = zip(
            split_by_doc(to_numpy(scores.arcs), docs), scores.labels.at_every_head()
        )
        return [Distribution(arcs[:, : len(arcs) + 1], labels) for arcs, labels in rows]

    def parse_of(self, heads: Any, head_probs: Any, at_heads: Any) -> Parse:
        """For a tree that was found elsewhere, with every head's probability.

        `at_heads` has the labels' log-probabilities in that tree.
        """
        labels, label_prob = self.relations.best(heads, at_heads, self.subtypes)
        head_prob, rival_prob = _chosen_and_rival(heads, head_probs)
        return Parse(heads, labels, head_prob, label_prob, rival_prob)

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Parse]) -> None:
        labels = self.cfg["labels"]
        for doc, parse in zip(docs, scores, strict=True):
            if not len(doc):
                continue
            places = [i for n in sentence_lengths(doc) for i in range(1, n + 1)]
            heads = [
                i + head - place if head else i
                for i, (head, place) in enumerate(zip(parse.heads.tolist(), places))
            ]
            set_tree(doc, heads, [labels[i] for i in parse.labels.tolist()])
            doc.noun_chunks_iterator = noun_chunks  # type: ignore[attr-defined]
            serve(doc.vocab)
            set_column(doc, "head_prob", parse.head_prob.tolist())
            set_column(doc, "dep_prob", parse.label_prob.tolist())

    def _backpropagate(self, examples: list[Example]) -> float:
        gold = self._gold(examples)
        X = ParserInput([eg.predicted for eg in examples], gold[0])
        scores, backprop = self.model.begin_update(X)
        loss, gradient = self._loss(scores, *gold)
        backprop(gradient)
        return loss

    def get_loss(
        self, examples: Iterable[Example], scores: ParserOutput
    ) -> tuple[float, ParserOutput]:
        """Equation 12, for scores whose labels were computed at the gold heads."""
        return self._loss(scores, *self._gold(list(examples)))

    def _gold(self, examples: list[Example]) -> tuple[Any, Any, Any]:
        """Flat heads, the labels that would be right, and loss weights."""
        heads, gold, confidence = zip(*map(gold_arcs, examples))
        relations, marked = self.relations, self.labels
        labels = [
            relations.allowed(own, eg.reference.user_data.get(SUBTYPES, marked))
            for eg, own in zip(examples, gold)
        ]
        lengths = all_lengths(eg.predicted for eg in examples)
        weights = word_weights(np.concatenate(confidence), lengths)
        return np.concatenate(heads), np.concatenate(labels), weights

    @staticmethod
    def _loss(
        scores: ParserOutput, heads: Any, labels: Any, weights: Any
    ) -> tuple[float, ParserOutput]:
        arc_loss, d_arcs = weighted_loss(scores.arcs, heads, weights)
        label_loss, d_labels = ambiguous_loss(scores.labels, labels, weights)
        return arc_loss + label_loss, ParserOutput(d_arcs, d_labels)
