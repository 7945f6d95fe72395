"""The biaffine parser as a torch module: Zhang and Zhang's equations 1 to 3."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..ud import UPOS
from .dropout import Dropout
from .linear import Linear, dense
from .padding import in_batches
from .sentence_encoders import SentenceEncoder, distances

LABEL_WORDS = 2048  # whose labels are scored at once. Each takes 15 KB meanwhile.

# From some sentences' (words, 1 + longest) log p(head), and their lengths, to a few
# numbers for each word.
Decoder = Callable[[Tensor, list[int]], Tensor]


class LabelVectors(NamedTuple):
    """What labels are scored from. Each has a row for every word."""

    child: Tensor  # the word as a dependent
    head: Tensor  # the word as a head
    root: Tensor  # the root of the word's sentence as a head


def _affine(x: Tensor, weight: Tensor) -> Tensor:
    """`[x, 1] · weight`."""
    return dense(x, weight[:-1].T, weight[-1])


def arc_scores(child: Tensor, head: Tensor, weight: Tensor) -> Tensor:
    """Equation 2: `s[b, i, j] = [child[b, i], 1] · weight · head[b, j]`."""
    return _affine(child, weight) @ head.transpose(1, 2)


def label_scores(child: Tensor, head: Tensor, weight: Tensor) -> Tensor:
    """Equation 2 for labels: `s[i, r] = [child[i], 1] · W[:, r] · [head[i], 1]`."""
    left = _affine(child, weight.flatten(1)).unflatten(1, weight.shape[1:])
    right = nn.functional.pad(head, (0, 1), value=1.0)
    if left.requires_grad:  # the other way round, its gradient would be transposed
        return (left @ right[:, :, None]).squeeze(2)
    return (right[:, None] @ left.mT).squeeze(1)


def every_label_score(child: Tensor, head: Tensor, weight: Tensor) -> Tensor:
    """The same as `s[i, j, r]`, for each row `j` of `head`."""
    left = _affine(child, weight.flatten(1)).unflatten(1, weight.shape[1:])
    return torch.einsum("irw,jw->ijr", left, nn.functional.pad(head, (0, 1), value=1.0))


def head_log_probs(scores: Tensor, mask: Tensor) -> Tensor:
    """Equation 3: a softmax over the root and the sentence's other words.

    `scores` is (sentences, longest, 1 + longest), with the root in column 0.
    """
    others = mask[:, None] & ~torch.eye(mask.shape[1], dtype=torch.bool).to(mask.device)
    allowed = nn.functional.pad(others, (1, 0), value=True)
    return scores.float().masked_fill(~allowed, -torch.inf).log_softmax(-1)


class BiaffineScorer(nn.Module):
    def __init__(
        self,
        n_in: int,
        n_labels: int,
        encoder: SentenceEncoder,
        pos_width: int,
        arc_width: int,
        label_width: int,
        max_distance: int,
        dropout: float,
        signed: bool = False,
        tag_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.max_distance, self.signed = max_distance, signed
        self.tag_dropout = tag_dropout
        self.pos = nn.Embedding(1 + len(UPOS), pos_width, padding_idx=0)
        self.dropout = Dropout(dropout, shared=1)  # one mask a sentence
        self.encoder = encoder(n_in + pos_width)
        width: int = self.encoder.width  # type: ignore[assignment]
        self.root = nn.Parameter(torch.randn(1, 1, width))
        self.widths = [arc_width, label_width]
        self.as_child, self.as_head = (
            nn.Sequential(
                Linear(width, sum(self.widths)), nn.LeakyReLU(0.1), self.dropout
            )
            for _ in range(2)
        )
        self.arc_weight = nn.Parameter(torch.zeros(arc_width + 1, arc_width))
        self.label_weight = nn.Parameter(
            torch.zeros(label_width + 1, n_labels, label_width + 1)
        )
        self.distance_bias = nn.Parameter(torch.zeros(max_distance * (1 + signed) + 1))

    def forward(
        self,
        x: Tensor,
        tags: Tensor,
        lengths: list[int],
        heads: Tensor | None,
        decode: Decoder | None = None,
        trust: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        """Score all words, which are given as flat tensors.

        The first result is log p(head), of shape (words, 1 + longest). With `heads`,
        the second is log p(label | head). Without, the others are the `LabelVectors`.
        `decode` replaces the first a batch at a time, so that it is never held whole.

        A network that has learned to do without tags takes each only as far as `trust`
        says, from 0 to 1.
        """
        pos = self.pos(tags)
        if self.tag_dropout and trust is not None:
            pos = pos * trust[:, None]
        arcs, *vectors = in_batches(partial(self._score, decode), lengths, x, pos)
        if heads is None:
            return arcs, *vectors
        return arcs, self.labels_at(LabelVectors(*vectors), lengths, heads)

    def labels_at(
        self, vectors: LabelVectors, lengths: list[int], heads: Tensor
    ) -> Tensor:
        """log p(label | head) as (words, labels), for one head of each word."""
        sizes = heads.new_tensor(lengths)
        starts = (sizes.cumsum(0) - sizes).repeat_interleave(sizes)
        head = vectors.head.index_select(0, starts + (heads - 1).clamp(min=0))
        head = torch.where(heads[:, None] == 0, vectors.root, head)
        slices = zip(vectors.child.split(LABEL_WORDS), head.split(LABEL_WORDS))
        scores = [label_scores(*pair, self.label_weight) for pair in slices]
        return torch.cat(scores).float().log_softmax(-1)

    def all_labels(self, vectors: LabelVectors, lengths: list[int]) -> list[Tensor]:
        """The same for every head: each sentence's (words, 1 + words, labels)."""
        scores = (
            every_label_score(child, torch.cat([root[:1], head]), self.label_weight)
            for child, head, root in zip(*(part.split(lengths) for part in vectors))
        )
        return [sentence.log_softmax(-1) for sentence in scores]

    @torch.no_grad()
    def soften(self, arcs: float, labels: float) -> None:
        """Divide the scores by these temperatures. The best tree stays the best."""
        self.arc_weight.div_(arcs)
        self.distance_bias.div_(arcs)
        self.label_weight.div_(labels)

    @torch.no_grad()
    def relabel(self, origins: list[int], handicaps: list[float]) -> None:
        """Each label takes the scores of an earlier one, less its handicap."""
        weight = self.label_weight[:, origins].contiguous()
        weight[-1, :, -1] -= weight.new_tensor(handicaps)
        self.label_weight = nn.Parameter(weight)

    def _score(
        self, decode: Decoder | None, mask: Tensor, x: Tensor, pos: Tensor
    ) -> tuple[Tensor, ...]:
        if self.training and self.tag_dropout:  # of whole sentences
            pos = pos * (torch.rand(len(pos), 1, 1) >= self.tag_dropout).to(pos.device)
        words = self.encoder(self.dropout(torch.cat([x, pos], dim=-1)), mask)
        rooted = torch.cat([self.root.expand(len(words), -1, -1), words], dim=1)
        arc_child, child = self.as_child(words).split(self.widths, dim=-1)
        arc_head, head = self.as_head(rooted).split(self.widths, dim=-1)

        distance = distances(mask.shape[1], self.max_distance, mask.device, self.signed)
        bias = nn.functional.pad(self.distance_bias[distance], (1, 0))
        arcs = head_log_probs(
            arc_scores(arc_child, arc_head, self.arc_weight) + bias, mask
        )
        root = head[:, :1].expand_as(child)
        arcs = decode(arcs[mask], mask.sum(1).tolist()) if decode else arcs[mask]
        return arcs, child[mask], head[:, 1:][mask], root[mask]
