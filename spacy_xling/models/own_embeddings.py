"""Small embeddings of a language's own words, beside the encoder's features.

They start at zero, so a trained model can take them on without changing its results.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import filterfalse
from typing import Any
from unicodedata import combining, normalize

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor, nn

from ..doc_arrays import split_by_doc
from ..letters import plain_letters
from ..ud import nfc
from .architectures import Tok2Vec
from .dropout import Dropout
from .linear import Linear
from .shim import LazyShim

ARCHITECTURE = "spacy_xling.OwnEmbeddings.v1"


class Table(nn.Module):
    def __init__(
        self, n_out: int, rows: int, width: int, dropout: float, scale: float
    ) -> None:
        super().__init__()
        self.table = nn.Embedding(rows, width)
        self.dropout = Dropout(dropout, shared=2)
        self.project = Linear(width, n_out)
        nn.init.zeros_(self.table.weight)
        nn.init.normal_(self.project.weight, std=scale)
        nn.init.zeros_(self.project.bias)

    def forward(self, keys: Tensor) -> tuple[Tensor]:
        rows = self.dropout(self.table(keys % self.table.num_embeddings))
        return (self.project(rows.sum(1)).float(),)


@lru_cache(maxsize=20_000)
def word_keys(word: str) -> tuple[int, ...]:
    """Hashes of it in lower case, of that without stacked marks, and of its ending.

    Stored weights depend on these, so what they are must never change.
    """
    lower = _lower(word)
    bare = "".join(filterfalse(combining, normalize("NFD", lower)))
    return _hashes((lower, bare, lower[-3:]))


@lru_cache(maxsize=20_000)
def affix_keys(word: str) -> tuple[int, ...]:
    """Those of `word_keys`, and hashes of its first and last letters."""
    lower = _lower(word)
    parts = [lower[-n:] for n in (1, 2, 4)] + [lower[:n] for n in (2, 3, 4, 5)]
    return word_keys(word) + _hashes(parts, start=3)


def _lower(word: str) -> str:
    return nfc(plain_letters(word).lower())


def _hashes(forms: Iterable[str], start: int = 0) -> tuple[int, ...]:
    return tuple(hash_string(f"{i} {form}") >> 1 for i, form in enumerate(forms, start))


@registry.architectures(ARCHITECTURE)
def build_own_embeddings(
    tok2vec: Tok2Vec,
    rows: int = 16384,
    width: int = 32,
    dropout: float = 0.2,
    affixes: bool = False,
    scale: float = 1.0,
) -> Tok2Vec:
    """Adds them to the vectors of another tok2vec. `scale` speeds up their learning."""
    table = partial(Table, rows=rows, width=width, dropout=dropout, scale=scale)
    return Model(
        "own_embeddings",
        partial(_forward, affix_keys if affixes else word_keys),
        init=_init,
        layers=[tok2vec],
        shims=[LazyShim(table)],
        dims={"nO": None},
    )


def add_own_embeddings(
    model: Model[Any, Any], config: dict[str, Any], settings: dict[str, Any]
) -> None:
    """Put them on a trained model's tok2vec, and say so in the model's config."""
    tok2vec = model.get_ref("tok2vec")
    own = build_own_embeddings(tok2vec, **settings)
    _build(own)
    model.replace_node(tok2vec, own)
    config["tok2vec"] = {
        "@architectures": ARCHITECTURE,
        "tok2vec": config["tok2vec"],
        **settings,
    }


def _init(model: Model[Any, Any], X: list[Doc] | None = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X)
    _build(model)


def _build(model: Model[Any, Any]) -> None:
    model.set_dim("nO", model.layers[0].get_dim("nO"))
    shim: Any = model.shims[0]
    shim.build(n_out=model.get_dim("nO"))


def _forward(
    keys_of: Callable[[str], tuple[int, ...]],
    model: Model[Any, Any],
    docs: list[Doc],
    is_train: bool,
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    shim: Any = model.shims[0]
    vectors, backprop_vectors = model.layers[0](docs, is_train)
    keys = np.array([keys_of(token.text) for doc in docs for token in doc], np.int64)
    (own,), backprop_own = shim.run(
        shim.tensor(keys.reshape(-1, len(keys_of("")))), is_train=is_train
    )

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        backprop_own(model.ops.xp.concatenate(d_vectors))
        return backprop_vectors(d_vectors)

    return [x + y for x, y in zip(vectors, split_by_doc(own, docs))], backprop
