"""The thinc architectures of the parsers and the tagger: Docs in, flat arrays out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, xp2torch
from thinc.types import Floats2d

from ..columns import get_column
from ..doc_arrays import all_lengths, sentence_lengths, split_by_doc
from ..errors import XlingError
from ..extensions import GUESS
from ..ud import UPOS
from .biaffine import BiaffineScorer, Decoder, LabelVectors
from .dense_tagger import DenseScorer
from .linear import LinearOps
from .pgn import PGNScorer
from .sentence_encoders import SentenceEncoder
from .shim import LazyShim
from .spans import SpanScorer, SpanVectors

Tok2Vec = Model[list[Doc], list[Floats2d]]

_TAG_NUMBERS = np.zeros(max(IDS.values()) + 1, dtype=np.int64)
_TAG_NUMBERS[[IDS[tag] for tag in UPOS]] = range(1, len(UPOS) + 1)


class ParserInput(NamedTuple):
    docs: list[Doc]
    heads: NDArray[np.int64] | None = None  # in training, the gold ones
    decode: Decoder | None = None


@dataclass
class LabelScorer:
    """Gives log p(label | head), once the caller knows which heads it wants."""

    network: BiaffineScorer
    vectors: LabelVectors
    lengths: list[int]

    @torch.no_grad()
    def at(self, heads: NDArray[np.int64]) -> NDArray[np.float32]:
        """(words, labels), for one head of each word."""
        chosen = torch.as_tensor(heads, device=self.vectors.head.device)
        return self.network.labels_at(self.vectors, self.lengths, chosen).cpu().numpy()

    @torch.no_grad()
    def at_every_head(self) -> list[NDArray[np.float32]]:
        """Each sentence's (words, 1 + words, labels)."""
        scores = self.network.all_labels(self.vectors, self.lengths)
        return [sentence.cpu().numpy() for sentence in scores]


class ParserOutput(NamedTuple):
    """A row for each word. Heads count from 1 in their sentence, and 0 is the root."""

    arcs: Any  # log p(head), or what the input's decoder made of it
    labels: Any  # log p(label | head) at the input's heads, or else a LabelScorer


class SpanInput(NamedTuple):
    docs: list[Doc]
    spans: NDArray[np.int64] | None = None  # in training, the gold ones


class SpanOutput(NamedTuple):
    """A span is two gaps between words, which count through all the sentences."""

    scores: Any  # each sentence's (gaps, gaps), flat and one after another
    labels: Any  # log p(label) of the input's spans, or else a function of spans


class TaggerInput(NamedTuple):
    docs: list[Doc]
    languages: list[int]  # one for each Doc


def tag_numbers(doc: Doc) -> NDArray[np.int64]:
    """Each token's place in UPOS, from 1. A token without a tag has 0."""
    return _TAG_NUMBERS[doc.to_array("POS").reshape(-1).astype(np.intp)]


def tag_trust(doc: Doc) -> NDArray[np.float32]:
    """The tagger's trust in each tag that it guessed, and 1 for any other."""
    pairs = zip(get_column(doc, GUESS), tag_numbers(doc).tolist())
    trust = [guess[1] if guess and guess[0] == tag else 1 for guess, tag in pairs]
    return np.array(trust, dtype=np.float32)


@registry.architectures("spacy_xling.BiaffineParser.v1")
def build_biaffine_parser(
    tok2vec: Tok2Vec,
    encoder: SentenceEncoder,
    pos_width: int = 100,
    arc_width: int = 500,
    label_width: int = 100,
    max_distance: int = 10,
    dropout: float = 0.33,
    signed: bool = False,
    tag_dropout: float = 0.0,
) -> Model[ParserInput, ParserOutput]:
    scorer = partial(
        BiaffineScorer,
        encoder=encoder,
        pos_width=pos_width,
        arc_width=arc_width,
        label_width=label_width,
        max_distance=max_distance,
        dropout=dropout,
        signed=signed,
        tag_dropout=tag_dropout,
    )
    return _on_tok2vec("biaffine_parser", _parse, tok2vec, scorer, "n_labels")


@registry.architectures("spacy_xling.SpanParser.v1")
def build_span_parser(
    tok2vec: Tok2Vec,
    encoder: SentenceEncoder,
    span_width: int = 256,
    label_width: int = 256,
    dropout: float = 0.2,
) -> Model[SpanInput, SpanOutput]:
    scorer = partial(
        SpanScorer,
        encoder=encoder,
        span_width=span_width,
        label_width=label_width,
        dropout=dropout,
    )
    return _on_tok2vec("span_parser", _score_spans, tok2vec, scorer, "n_labels")


@registry.architectures("spacy_xling.PGNTagger.v1")
def build_pgn_tagger(
    tok2vec: Tok2Vec,
    language_width: int = 4,
    hidden: int = 200,
    depth: int = 1,
    dropout: float = 0.33,
) -> Model[TaggerInput, Floats2d]:
    scorer = partial(
        PGNScorer,
        language_width=language_width,
        hidden=hidden,
        depth=depth,
        dropout=dropout,
    )
    return _on_tok2vec("pgn_tagger", _tag, tok2vec, scorer, "n_languages")


@registry.architectures("spacy_xling.DenseTagger.v1")
def build_dense_tagger(tok2vec: Tok2Vec) -> Model[TaggerInput, Floats2d]:
    return _on_tok2vec("dense_tagger", _tag, tok2vec, DenseScorer, "n_languages")


@registry.architectures("spacy_xling.Tagger.v1")
def build_tagger(tok2vec: Tok2Vec, grad_factor: float = 1.0) -> Tok2Vec:
    """`spacy.Tagger.v2`, with a faster matrix product on a CPU.

    `grad_factor` scales the gradient that reaches the tok2vec, which others may share.
    """
    if grad_factor != 1:
        tok2vec = Model(
            "scaled_gradient",
            partial(_scale_gradient, grad_factor),
            init=_init_wrapper,
            layers=[tok2vec],
            dims={"nO": tok2vec.maybe_get_dim("nO")},
        )
    model = registry.architectures.get("spacy.Tagger.v2")(tok2vec)
    if model.ops.device_type == "cpu":
        model.get_ref("softmax").ops = LinearOps()
    return model


def _init_wrapper(model: Model[Any, Any], X: Any = None, Y: Any = None) -> None:
    model.set_dim("nO", model.layers[0].initialize(X=X).get_dim("nO"))


def _scale_gradient(
    factor: float, model: Model[Any, Any], docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[..., Any]]:
    vectors, backprop = model.layers[0](docs, is_train)
    return vectors, lambda gradients: backprop([factor * d for d in gradients])


def _on_tok2vec(
    name: str,
    forward: Callable[..., Any],
    tok2vec: Tok2Vec,
    scorer: Callable[..., Any],
    size: str,
) -> Model[Any, Any]:
    """A torch module on a tok2vec. The component sets the dimension named `size`."""
    return Model(
        name,
        forward,
        init=_init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[LazyShim(scorer)],
        dims={size: None},
    )


def _init(model: Model[Any, Any], X: Any = None, Y: Any = None) -> None:
    tok2vec = model.get_ref("tok2vec").initialize(X=X and X.docs)
    sizes = {name: model.get_dim(name) for name in model.dim_names}
    shim: Any = model.shims[0]
    shim.build(n_in=tok2vec.get_dim("nO"), **sizes)


def _run(
    model: Model[Any, Any], docs: list[Doc], *args: Any, is_train: bool
) -> tuple[list[Any], Callable[..., Any]]:
    shim: Any = model.shims[0]
    tok2vec = model.get_ref("tok2vec")
    lacking = not is_train and any(len(doc.tensor) != len(doc) for doc in docs)
    if lacking and any(isinstance(node, Tok2VecListener) for node in tok2vec.walk()):
        raise XlingError(  # the listener would give zeros
            "A Doc has no vectors. `xling_tok2vec` must come earlier in the pipeline."
        )
    vectors, backprop_vectors = tok2vec(docs, is_train)
    x = model.ops.xp.concatenate(vectors)
    outputs, backprop = shim.run(x, *args, is_train=is_train)
    return outputs, lambda *d: backprop_vectors(split_by_doc(backprop(*d), docs))


def _parse(
    model: Model[Any, Any], X: ParserInput, is_train: bool
) -> tuple[ParserOutput, Callable[[ParserOutput], Any]]:
    shim: Any = model.shims[0]
    tags = shim.tensor(np.concatenate([tag_numbers(doc) for doc in X.docs]))
    trust = shim.tensor(np.concatenate([tag_trust(doc) for doc in X.docs]))
    lengths = all_lengths(X.docs)
    heads = None if X.heads is None else shim.tensor(X.heads)
    (arcs, *rest), backprop = _run(
        model, X.docs, tags, lengths, heads, X.decode, trust, is_train=is_train
    )
    if heads is None:
        rest = [LabelScorer(shim.module, LabelVectors(*map(xp2torch, rest)), lengths)]
    return ParserOutput(arcs, *rest), lambda d: backprop(d.arcs, d.labels)


def _score_spans(
    model: Model[Any, Any], X: SpanInput, is_train: bool
) -> tuple[SpanOutput, Callable[[SpanOutput], Any]]:
    shim: Any = model.shims[0]
    lengths = all_lengths(X.docs)
    gold = None if X.spans is None else shim.tensor(X.spans)
    (scores, *rest), backprop = _run(model, X.docs, lengths, gold, is_train=is_train)

    @torch.no_grad()
    def labels(spans: NDArray[np.int64]) -> NDArray[np.float32]:
        vectors = SpanVectors(*map(xp2torch, rest))
        return shim.module.eval().labels(vectors, shim.tensor(spans)).cpu().numpy()

    output = SpanOutput(scores, labels if gold is None else rest[0])
    return output, lambda d: backprop(d.scores, d.labels)


def _tag(
    model: Model[Any, Any], X: TaggerInput, is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], Any]]:
    by_doc = [sentence_lengths(doc) for doc in X.docs]
    lengths = [n for sentences in by_doc for n in sentences]
    languages = [
        lang for lang, sentences in zip(X.languages, by_doc) for _ in sentences
    ]
    outputs, backprop = _run(model, X.docs, lengths, languages, is_train=is_train)
    return outputs[0], backprop
