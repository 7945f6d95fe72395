"""A small table of static vectors, from an encoder's embeddings of its word pieces."""

from collections.abc import Collection
from typing import Any, NamedTuple, Self

import safetensors.torch
import srsly
import torch
from torch import Tensor

from ..letters import is_spelt
from .backends.integer import round_rows
from .loading import load_encoder
from .pieces import Vocabulary, word_pieces
from .trimming import language_vocabulary


class PieceVectors(NamedTuple):
    """The first numbers of a vector say the most, so it can be cut short."""

    vocabulary: Vocabulary
    weight: Tensor  # signed bytes, with a row for each piece
    scale: Tensor  # of each row

    @classmethod
    @torch.no_grad()
    def of(
        cls, encoder: str, alphabet: Collection[str], text: str, rows: int, width: int
    ) -> Self:
        """The principal components of the pieces that suit the text best."""
        whole, model, _ = load_encoder(encoder, [1])
        used = word_pieces(whole, text.split()).values()
        backend, kept = language_vocabulary(whole.backend, alphabet, text, used, rows)
        embed = model.get_input_embeddings()
        vectors = torch.nn.functional.normalize(embed(torch.tensor(kept)).float())
        vectors -= vectors.mean(0)
        vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors)[1].flip(1)[:, :width]
        return cls(
            whole._replace(backend=backend), *round_rows(vectors / vectors.std())
        )

    def of_words(self, words: Collection[str]) -> Tensor:
        """The mean of each word's pieces."""
        pieces, table = word_pieces(self.vocabulary, words), self.table()
        ids = torch.tensor([i for word in words for i in pieces[word]])
        sizes = torch.tensor([len(pieces[word]) for word in words])
        return torch.nn.functional.embedding_bag(ids, table, sizes.cumsum(0) - sizes)

    def whole_words(self) -> list[str]:
        """The pieces that are made of letters and can start a word, in their order."""
        backend = self.vocabulary.backend
        found = map(backend.id_to_token, range(backend.get_vocab_size()))
        words = {piece.removeprefix("▁"): None for piece in found if piece}
        pieces = word_pieces(self.vocabulary, filter(is_spelt, words))
        return [word for word, ids in pieces.items() if len(ids) == 1]

    def table(self) -> Tensor:
        return self.weight * self.scale[:, None]

    def to_bytes(self) -> bytes:
        tensors = safetensors.torch.save({"weight": self.weight, "scale": self.scale})
        return srsly.msgpack_dumps([self.vocabulary.to_plain(), tensors])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored: Any = srsly.msgpack_loads(data)
        tensors = safetensors.torch.load(stored[1])
        return cls(Vocabulary.from_plain(stored[0]), **tensors)
