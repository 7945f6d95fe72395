"""Reads the frozen encoder's layers from each Doc, and mixes them."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor, nn

from ..doc_arrays import split_by_doc
from ..errors import XlingError
from .dropout import Dropout
from .shim import LazyShim

NAME = "layer_mix"
SLICE_WORDS = 192  # whose features stay in the processor's cache while they are mixed


class _WeightedSum(torch.autograd.Function):
    """Over the layers, which autograd would keep a float32 copy of."""

    @staticmethod
    def forward(ctx: Any, weights: Tensor, layers: Tensor) -> Tensor:
        ctx.save_for_backward(layers)
        total = weights.new_zeros(layers[:, 0].shape)
        for weight, layer in zip(weights.tolist(), layers.unbind(1)):
            total.add_(layer, alpha=weight)
        return total

    @staticmethod
    def backward(ctx: Any, *d_outputs: Tensor) -> tuple[Tensor, None]:
        (layers,) = ctx.saved_tensors
        d_total = d_outputs[0].flatten()
        return torch.stack(
            [x.float().flatten() @ d_total for x in layers.unbind(1)]
        ), None


class ScalarMix(nn.Module):
    """A learned softmax over layers, then layer normalisation."""

    def __init__(self, n_layers: int, width: int, word_dropout: float) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(n_layers))
        self.norm = nn.LayerNorm(width)
        self.word_dropout = Dropout(word_dropout, shared=1)

    def forward(self, layers: Tensor) -> tuple[Tensor]:
        """(words, layers, width) to (words, width)."""
        mixed = _WeightedSum.apply(self.weights.softmax(0), layers)
        return (self.word_dropout(self.norm(mixed)),)


def has_features(doc: Doc) -> bool:
    """Ours are the only tensors with three dimensions: a tok2vec's have two."""
    return doc.tensor.ndim == 3 and len(doc.tensor) == len(doc)


@registry.architectures("spacy_xling.LayerMix.v1")
def build_layer_mix(word_dropout: float = 0.15) -> Model[list[Doc], list[Floats2d]]:
    """A tok2vec for any component that follows `xling_transformer`."""
    return Model(
        NAME,
        _forward,
        init=_init,
        shims=[LazyShim(partial(ScalarMix, word_dropout=word_dropout))],
        dims={"nL": None, "nO": None},
    )


def set_shape(model: Model[Any, Any], shape: tuple[int, ...]) -> None:
    for name, size in zip(("nL", "nO"), shape, strict=True):
        if not model.has_dim(name):
            model.set_dim(name, size)


def _features(doc: Doc) -> Any:
    if not has_features(doc):
        raise XlingError(
            "A Doc has no encoder features. `xling_transformer` must come earlier in "
            "the pipeline and, in training, be among the `annotating_components`."
        )
    return doc.tensor


def _groups(arrays: list[Any], size: int) -> Iterator[list[Any]]:
    """The same rows in the same order, from `size` to twice as many at a time."""
    group: list[Any] = []
    for array in arrays:
        for start in range(0, len(array), size):
            group.append(array[start : start + size])
            if sum(map(len, group)) >= size:
                yield group
                group = []
    if group:
        yield group


def _init(model: Model[Any, Any], X: list[Doc] | None = None, Y: Any = None) -> None:
    if X and not model.has_dim("nL"):
        set_shape(model, _features(X[0]).shape[1:])
    shim: Any = model.shims[0]
    shim.build(n_layers=model.get_dim("nL"), width=model.get_dim("nO"))


def _forward(
    model: Model[Any, Any], docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    shim: Any = model.shims[0]
    xp = model.ops.xp
    shape = model.get_dim("nL"), model.get_dim("nO")
    features = [xp.asarray(_features(doc)) for doc in docs if len(doc)]
    if features and features[0].shape[1:] != shape:
        raise XlingError(
            f"The encoder gives (layers, width) {features[0].shape[1:]}, but this "
            f"component was trained on {shape}."
        )
    size = SLICE_WORDS if model.ops.device_type == "cpu" else sys.maxsize
    mixed = xp.empty((sum(map(len, features)), shape[1]), dtype="float32")
    callbacks, start = [], 0
    for group in _groups(features, size):
        (part,), callback = shim.run(xp.concatenate(group), is_train=is_train)
        rows = slice(start, start := start + len(part))
        mixed[rows] = part
        if is_train:
            callbacks.append((rows, callback))

    def backprop(d_mixed: list[Floats2d]) -> list[Doc]:
        gradient = xp.concatenate(d_mixed)
        for rows, callback in callbacks:
            callback(gradient[rows])
        return []

    return split_by_doc(mixed, docs), backprop
