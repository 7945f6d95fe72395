"""The sentence encoders: the paper's BiLSTM, and self-attention.

Each maps (sentences, longest, n_in) and a mask to (sentences, longest, self.width).
"""

from collections.abc import Callable
from functools import partial

import torch
from spacy.util import registry
from torch import Tensor, nn

from .dropout import Dropout
from .linear import Linear
from .lstm import run_lstm

SentenceEncoder = Callable[[int], nn.Module]  # from the width of its input


def distances(n: int, limit: int, device: torch.device, signed: bool = False) -> Tensor:
    """|j - i| for n positions, clipped. Or else j - i, clipped, and counted from 0."""
    positions = torch.arange(n, device=device)
    offsets = (positions - positions[:, None]).clamp(-limit, limit)
    return offsets + limit if signed else offsets.abs()


class BiLSTM(nn.Module):
    """Equations 1 and 4.

    Each direction is an LSTM of its own over left-aligned sentences, since torch's
    fast CPU kernel does not take packed sequences.
    """

    def __init__(self, n_in: int, hidden: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.width = 2 * hidden
        sizes = [n_in] + [self.width] * (depth - 1)
        self.forwards, self.backwards = (
            nn.ModuleList(nn.LSTM(size, hidden) for size in sizes) for _ in range(2)
        )
        self.dropout = Dropout(dropout, shared=0)  # one mask a sentence

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        rows = torch.arange(mask.numel(), device=mask.device).view(mask.T.shape)
        steps = torch.arange(len(rows), device=mask.device)[:, None]
        mirror = rows.gather(0, torch.where(mask.T, mask.sum(1) - 1 - steps, steps))

        def reverse(words: Tensor) -> Tensor:
            return words.flatten(0, 1).index_select(0, mirror.flatten()).view_as(words)

        x = x.transpose(0, 1).contiguous()
        for ahead, back in zip(self.forwards, self.backwards, strict=True):
            both = run_lstm(ahead, x), reverse(run_lstm(back, reverse(x)))
            x = self.dropout(torch.cat(both, dim=-1))
        return x.transpose(0, 1)


class SelfAttention(nn.Module):
    """It knows how far apart two words are, and if `signed` also which is first.

    Without that, it learns less of a source's word order (Ahmad et al., 2019).
    """

    def __init__(
        self,
        n_in: int,
        width: int,
        depth: int,
        heads: int,
        hidden: int,
        max_distance: int,
        dropout: float,
        signed: bool = False,
    ) -> None:
        super().__init__()
        self.width = width
        self.signed = signed
        self.max_distance = max_distance
        self.project = Linear(n_in, width)
        self.layers = nn.ModuleList(
            _AttentionLayer(
                width, hidden, _first_bias(heads, max_distance, signed), dropout
            )
            for _ in range(depth)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        distance = distances(mask.shape[1], self.max_distance, mask.device, self.signed)
        padding = torch.where(mask, 0.0, -torch.inf)[:, None, None]
        x = self.project(x).float()
        for layer in self.layers:
            x = layer(x, distance, padding)
        return self.norm(x)


def _first_bias(heads: int, limit: int, signed: bool) -> Tensor:
    """Some heads start out looking near, and every other one looks to the left."""
    slopes = torch.linspace(0, 0.8, heads)[:, None]
    if not signed:
        return -slopes * torch.arange(limit + 1)
    offsets = torch.arange(-limit, limit + 1)
    sides = torch.arange(heads)[:, None] % 2 * 2 - 1
    return sides * offsets.sign() - slopes * offsets.abs()


class _AttentionLayer(nn.Module):
    def __init__(self, width: int, hidden: int, bias: Tensor, dropout: float) -> None:
        super().__init__()
        self.heads = len(bias)
        self.attention_in = nn.Sequential(nn.LayerNorm(width), Linear(width, 3 * width))
        self.attention_out = Linear(width, width)
        self.distance_bias = nn.Parameter(bias)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width),
            Linear(width, hidden),
            nn.GELU(),
            Linear(hidden, width),
        )
        self.dropout = Dropout(dropout)

    def forward(self, x: Tensor, distance: Tensor, padding: Tensor) -> Tensor:
        qkv = self.attention_in(x).unflatten(-1, (3, self.heads, -1))
        query, key, value = qkv.permute(2, 0, 3, 1, 4)
        bias = self.distance_bias[:, distance] + padding
        # torch's fused attention has no fast path for a bias that is trained.
        scores = query @ key.transpose(2, 3) * query.shape[3] ** -0.5 + bias
        attended = scores.softmax(-1) @ value
        x = x + self.dropout(self.attention_out(attended.transpose(1, 2).flatten(2)))
        return x + self.dropout(self.feed_forward(x))


@registry.architectures("spacy_xling.BiLSTMEncoder.v1")
def build_bilstm(
    hidden: int = 400, depth: int = 3, dropout: float = 0.33
) -> SentenceEncoder:
    return partial(BiLSTM, hidden=hidden, depth=depth, dropout=dropout)


@registry.architectures("spacy_xling.OrderFreeEncoder.v1")
def build_order_free(
    width: int = 256,
    depth: int = 3,
    heads: int = 8,
    hidden: int = 512,
    max_distance: int = 10,
    dropout: float = 0.15,
) -> SentenceEncoder:
    return build_self_attention(
        width, depth, heads, hidden, max_distance, dropout, False
    )


@registry.architectures("spacy_xling.SelfAttentionEncoder.v1")
def build_self_attention(
    width: int = 256,
    depth: int = 3,
    heads: int = 8,
    hidden: int = 512,
    max_distance: int = 10,
    dropout: float = 0.15,
    signed: bool = True,
) -> SentenceEncoder:
    return partial(
        SelfAttention,
        signed=signed,
        width=width,
        depth=depth,
        heads=heads,
        hidden=hidden,
        max_distance=max_distance,
        dropout=dropout,
    )
