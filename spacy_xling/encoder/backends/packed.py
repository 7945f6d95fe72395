"""BERT's family, run on sentences that lie end to end, with no padding."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .operators import linear

_BERT = {
    "layers": "encoder.layer",
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "second_norm": "output.LayerNorm",
}
_DISTILBERT = {
    "layers": "transformer.layer",
    "query": "attention.q_lin",
    "key": "attention.k_lin",
    "value": "attention.v_lin",
    "merge": "attention.out_lin",
    "first_norm": "sa_layer_norm",
    "up": "ffn.lin1",
    "down": "ffn.lin2",
    "second_norm": "output_layer_norm",
}
_MODULE_NAMES = {
    **dict.fromkeys(("bert", "roberta", "xlm-roberta", "camembert"), _BERT),
    "distilbert": _DISTILBERT,
}

ROWS_STEP = 16

Layer = Callable[[Tensor, list[int]], Tensor]  # of (pieces, width) and the lengths


class Dense(NamedTuple):
    weight: Tensor
    bias: Tensor

    def __call__(self, x: Tensor) -> Tensor:
        return linear(x.to(self.weight.dtype), self.weight, self.bias)


class Norm:
    def __init__(self, module: nn.LayerNorm) -> None:
        self.arguments = module.weight.float(), module.bias.float(), module.eps

    def __call__(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[1:], *self.arguments)


def is_bert(config: Any) -> bool:
    activation = getattr(config, "hidden_act", getattr(config, "activation", None))
    return (
        config.model_type in _MODULE_NAMES
        and activation == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
    )


def feed_forward(model: Any, number: int) -> list[nn.Linear]:
    """The two stored modules of a layer that its hidden units lie between."""
    names = _MODULE_NAMES[model.config.model_type]
    layer = model.get_submodule(names["layers"])[number]
    return [layer.get_submodule(names[key]) for key in ("up", "down")]


def attend(qkv: Tensor, lengths: list[int], heads: int, out: Tensor) -> Tensor:
    """Self-attention within each sentence. Neighbours of one length share a call."""
    start = 0
    for length, group in groupby(lengths):
        stop = start + length * len(list(group))
        rows = qkv[start:stop].unflatten(0, (-1, length)).unflatten(2, (3, heads, -1))
        attended = functional.scaled_dot_product_attention(*rows.permute(2, 0, 3, 1, 4))
        attended = attended.transpose(1, 2)
        out[start:stop].view(attended.shape).copy_(attended)
        start = stop
    return out


class FloatLayer:
    """Dense layers in `dtype`. The residual stream stays in float32."""

    def __init__(self, model: Any, number: int, dtype: torch.dtype) -> None:
        names = _MODULE_NAMES[model.config.model_type]
        layer = model.get_submodule(names["layers"])[number]

        def dense(*keys: str) -> Dense:
            parts = [layer.get_submodule(names[key]) for key in keys]
            weights, biases = zip(*((part.weight, part.bias) for part in parts))
            return Dense(torch.cat(weights).to(dtype), torch.cat(biases).to(dtype))

        self.heads: int = model.config.num_attention_heads
        self.qkv = dense("query", "key", "value")
        self.merge, self.up, self.down = dense("merge"), dense("up"), dense("down")
        self.first_norm = Norm(layer.get_submodule(names["first_norm"]))
        self.second_norm = Norm(layer.get_submodule(names["second_norm"]))

    def __call__(self, x: Tensor, lengths: list[int]) -> Tensor:
        return self.trace(x, lengths)[-1]

    def trace(self, x: Tensor, lengths: list[int]) -> tuple[Tensor, ...]:
        """The input of each of the four dense layers, and then the output."""
        attended, middle = self.attention(x, lengths)
        hidden = self.hidden(middle)
        return x, attended, middle, hidden, self.second_norm(middle + self.down(hidden))

    def attention(self, x: Tensor, lengths: list[int]) -> tuple[Tensor, Tensor]:
        """What the heads give, and the input of the feed-forward half."""
        qkv = self.qkv(x)
        attended = attend(qkv, lengths, self.heads, qkv.new_empty(x.shape))
        return attended, self.first_norm(x + self.merge(attended))

    def hidden(self, middle: Tensor) -> Tensor:
        return functional.gelu(self.up(middle))


class PackedBert:
    def __init__(self, model: Any, layers: list[Layer]) -> None:
        embeddings = model.embeddings
        self.words = embeddings.word_embeddings
        # RoBERTa counts its positions from after the padding piece.
        first = getattr(embeddings, "padding_idx", -1) + 1
        self.positions = embeddings.position_embeddings.weight[first:].float()
        if types := getattr(embeddings, "token_type_embeddings", None):
            self.positions = self.positions + types.weight[0]
        self.norm = Norm(embeddings.LayerNorm)
        self.layers = layers

    def __call__(self, ids: Tensor, lengths: list[int]) -> Iterator[Tensor]:
        """The (pieces, width) states of layer 0, 1 and so on, and perhaps more rows."""
        # oneDNN compiles its kernels for each number of rows. A filler sentence of a
        # few pieces lets large batches share them.
        if len(ids) > 4 * ROWS_STEP and (spare := -len(ids) % ROWS_STEP):
            ids, lengths = torch.cat([ids, ids[:spare]]), [*lengths, spare]
        positions = torch.cat([self.positions[:length] for length in lengths])
        x = self.norm(self.words(ids) + positions)
        yield x
        for layer in self.layers:
            x = layer(x, lengths)
            yield x
