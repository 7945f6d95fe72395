"""Narrows an encoder's feed-forward layers to the units that one language needs.

Those layers are two thirds of its work, and serve a hundred languages. A layer at a
time, from the lowest, we choose the units that best predict what the whole encoder
gives on some text, and fit their output weights by least squares. So each layer also
makes up for the errors of those below it, and nothing above has to be trained again.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .backends.packed import Dense, FloatLayer, PackedBert, feed_forward

RIDGE = 0.001  # of a unit's mean variance. It pulls towards the weights as they were.

Batch = tuple[Tensor, list[int]]  # pieces end to end, and the sentences' lengths


class Narrow(NamedTuple):
    up: Dense
    down: Dense


@torch.no_grad()
def narrowed(model: Any, batches: list[Batch], share: float) -> Iterator[Narrow]:
    """Each layer's feed-forward weights, without that share of their units."""
    embed, lengths = PackedBert(model, []), [sizes for _, sizes in batches]
    wholes = ours = [next(embed(ids, sizes))[: len(ids)] for ids, sizes in batches]
    for number in range(model.config.num_hidden_layers):
        layer = FloatLayer(model, number, torch.float32)
        goals = [_summed(layer, layer.attention(*x)[1]) for x in zip(wholes, lengths)]
        middles = [layer.attention(*x)[1] for x in zip(ours, lengths)]
        layer.up, layer.down = narrow = _fitted(layer, middles, goals, share)
        wholes = list(map(layer.second_norm, goals))
        ours = [layer.second_norm(_summed(layer, middle)) for middle in middles]
        yield narrow


def install(model: Any, layers: list[Narrow]) -> None:
    """Put them into a stored Hugging Face model."""
    for number, narrow in enumerate(layers):
        for module, dense in zip(feed_forward(model, number), narrow):
            module.weight, module.bias = (
                nn.Parameter(tensor.to(module.bias), requires_grad=False)
                for tensor in dense
            )
            module.out_features, module.in_features = dense.weight.shape
    size = "hidden_dim" if hasattr(model.config, "hidden_dim") else "intermediate_size"
    model.config.update({size: len(layers[0].up.bias), "xling_pruned": True})


def is_pruned(model: Any) -> bool:
    return getattr(model.config, "xling_pruned", False)


def _summed(layer: FloatLayer, middle: Tensor) -> Tensor:
    """The layer's output, before its last normalisation."""
    return middle + layer.down(layer.hidden(middle))


def _fitted(
    layer: FloatLayer, middles: list[Tensor], goals: list[Tensor], share: float
) -> Narrow:
    up, down = layer.up, layer.down
    units, total = len(up.bias), sum(map(len, goals))
    gram = up.bias.new_zeros(units, units)
    cross = torch.zeros_like(down.weight.T)
    mean, mean_wanted = torch.zeros_like(up.bias), torch.zeros_like(down.bias)
    for middle, goal in zip(middles, goals):
        hidden, wanted = layer.hidden(middle), goal - middle
        gram.addmm_(hidden.T, hidden, alpha=1 / total)
        cross.addmm_(hidden.T, wanted, alpha=1 / total)
        mean += hidden.sum(0) / total
        mean_wanted += wanted.sum(0) / total
    gram -= mean.outer(mean)
    cross -= mean.outer(mean_wanted)
    ridge = RIDGE * gram.diagonal().mean()
    gram.diagonal().add_(ridge)
    cross += ridge * down.weight.T

    # A few channels are far larger than the rest, and must not decide alone.
    spread = torch.cat(goals).std(0)
    kept = _chosen(gram, cross / spread, max(round(units * (1 - share)), 1))
    weight = torch.linalg.solve(gram[kept][:, kept].double(), cross[kept].double())
    weight = weight.T.float().contiguous()
    return Narrow(
        Dense(up.weight[kept], up.bias[kept]),
        Dense(weight, mean_wanted - weight @ mean[kept]),
    )


def _chosen(gram: Tensor, cross: Tensor, count: int) -> list[int]:
    """One by one, the unit that explains most of what the earlier ones have left.

    This is forward selection, by a pivoted Cholesky factorisation of `gram`.
    """
    rows, left = gram.new_zeros(count, len(gram)), gram.diagonal().clone()
    cross, kept = cross.clone(), []
    for step in range(count):
        best = int((torch.linalg.vector_norm(cross, dim=1).square() / left).argmax())
        root = left[best].sqrt()
        rows[step] = row = (gram[best] - rows[:step, best] @ rows[:step]) / root
        cross.addr_(row, cross[best] / root, alpha=-1)
        left -= row.square()
        left[best] = -1  # so it is never chosen again
        kept.append(best)
    return kept
