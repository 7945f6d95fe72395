"""The fast student's encoder: a small network on static vectors of word pieces."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import srsly
import torch
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, deserialize_attr, serialize_attr
from thinc.types import Floats2d
from torch import Tensor, nn

from ..doc_arrays import all_lengths, split_by_doc, words_of
from ..encoder.casing import recased
from ..encoder.piece_vectors import PieceVectors
from ..encoder.pieces import Vocabulary, word_pieces
from ..errors import XlingError
from ..letters import plain_letters
from .dropout import Dropout
from .linear import Linear
from .padding import in_batches
from .sentence_encoders import SentenceEncoder
from .shim import LazyShim

PIECES = 2  # of each word: its first and its last
SPELLINGS = 7  # the strings that `spellings` gives
KEPT_WORDS = 50_000
MAX_CHARS = 40  # of a word that is worth keeping


def spellings(word: str) -> tuple[str, ...]:
    """What the trained table has a row for: the word, its ends and its case."""
    word = plain_letters(word) or word
    lower = word.lower()
    case = (
        f"{word[0].isupper():d}{word.isupper():d}{word.isalpha():d}{word.isdigit():d}"
    )
    return lower, lower[-1:], lower[-2:], lower[-3:], lower[-4:], lower[:3], case


class WordRows:
    """Gives each word's rows in the two tables, and keeps those of recent words."""

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary = vocabulary
        self._kept: dict[str, bytes] = {}

    def __call__(self, words: list[str], lengths: list[int]) -> Any:
        """(words, PIECES + SPELLINGS), for sentences of those lengths."""
        if not self.vocabulary:
            raise XlingError("The model has no weights. Call nlp.initialize() first.")
        edges = pairwise(accumulate(lengths, initial=0))
        words = [w for i, j in edges for w in recased(self.vocabulary, words[i:j])]
        kept = self._kept
        new = word_pieces(self.vocabulary, set(words).difference(kept))
        rows = {word: _row(word, ids) for word, ids in new.items()}
        found = bytearray().join([kept.get(word) or rows[word] for word in words])
        if len(kept) + len(rows) > KEPT_WORDS:
            self._kept = {}  # a new one, since another thread may be reading the old
        else:
            kept.update(item for item in rows.items() if len(item[0]) <= MAX_CHARS)
        return np.frombuffer(found, np.int64).reshape(-1, PIECES + SPELLINGS)


def _row(word: str, ids: list[int]) -> bytes:
    keys = (hash_string(f"{i} {form}") >> 1 for i, form in enumerate(spellings(word)))
    return np.array([ids[0], ids[-1], *keys], np.int64).tobytes()


@serialize_attr.register(WordRows)
def _to_bytes(_: Any, value: WordRows, name: str, model: Any) -> bytes:
    return srsly.msgpack_dumps(value.vocabulary and value.vocabulary.to_plain())


@deserialize_attr.register(WordRows)
def _from_bytes(_: Any, value: bytes, name: str, model: Any) -> WordRows:
    stored: Any = srsly.msgpack_loads(value)
    return WordRows(stored and Vocabulary.from_plain(stored))


class PieceEncoder(nn.Module):
    weight: Tensor
    scale: Tensor

    def __init__(
        self,
        n_pieces: int,
        piece_width: int,
        encoder: SentenceEncoder,
        width: int,
        rows: int,
        spelling_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.register_buffer("weight", torch.zeros(n_pieces, piece_width).char())
        self.register_buffer("scale", torch.zeros(n_pieces))
        self.spellings = nn.EmbeddingBag(rows, spelling_width, mode="sum")
        nn.init.normal_(self.spellings.weight, std=0.01)
        self.project = nn.Sequential(
            Linear(PIECES * piece_width + spelling_width, width), nn.LayerNorm(width)
        )
        self.dropout = Dropout(dropout)
        self.encoder = encoder(width)

    def forward(self, rows: Tensor, lengths: list[int]) -> tuple[Tensor]:
        """From `WordRows` to (words, the encoder's width)."""
        pieces, keys = rows[:, :PIECES], rows[:, PIECES:] % len(self.spellings.weight)
        scale = self.dropout(self.scale[pieces])
        static = nn.functional.embedding(pieces, self.weight).float()
        static = static.mul_(scale[:, :, None]).flatten(1)
        shares = self.dropout(scale.new_full(keys.shape, 10.0))
        own = self.spellings(keys, per_sample_weights=shares)
        x = self.dropout(self.project(torch.cat([static, own], dim=1)))
        return (in_batches(self._encode, lengths, x)[0].float(),)

    def _encode(self, mask: Tensor, x: Tensor) -> tuple[Tensor]:
        return (self.encoder(x, mask)[mask],)


@registry.architectures("spacy_xling.PieceTok2Vec.v1")
def build_piece_tok2vec(
    encoder: SentenceEncoder,
    width: int = 128,
    rows: int = 16384,
    spelling_width: int = 48,
    dropout: float = 0.15,
) -> Model[list[Doc], list[Floats2d]]:
    network = partial(
        PieceEncoder,
        encoder=encoder,
        width=width,
        rows=rows,
        spelling_width=spelling_width,
        dropout=dropout,
    )
    return Model(
        "piece_tok2vec",
        _forward,
        shims=[LazyShim(network)],
        dims={"nO": None},
        attrs={"word_rows": WordRows()},
    )


def set_pieces(model: Model[Any, Any], pieces: PieceVectors) -> None:
    """Give the model those vectors, and fresh weights above them."""
    shim: Any = model.shims[0]
    shim.build(n_pieces=len(pieces.weight), piece_width=pieces.weight.shape[1])
    shim.module.weight.copy_(pieces.weight)
    shim.module.scale.copy_(pieces.scale)
    model.set_dim("nO", shim.module.encoder.width)
    model.attrs["word_rows"] = WordRows(pieces.vocabulary)


def _forward(
    model: Model[Any, Any], docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    shim: Any = model.shims[0]
    lengths = all_lengths(docs)
    words = [word for doc in docs for word in words_of(doc)]
    rows = model.attrs["word_rows"](words, lengths)
    if not lengths:
        return [model.ops.alloc2f(0, model.get_dim("nO")) for _ in docs], lambda _: []
    (vectors,), backprop_vectors = shim.run(
        shim.tensor(rows), lengths, is_train=is_train
    )

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        backprop_vectors(model.ops.xp.concatenate(d_vectors))
        return []

    return split_by_doc(vectors, docs), backprop
