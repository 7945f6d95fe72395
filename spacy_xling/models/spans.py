"""The span parser's network, as a torch module.

A labelled span scores `s(i, j) + log p(label | i, j)`. The labels of a span then add up
to `s(i, j)` in the chart, and are needed only for the spans that are asked for.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .dropout import Dropout
from .linear import Linear
from .padding import in_batches
from .sentence_encoders import SentenceEncoder

MAX_WIDTH = 16  # wider spans share one bias
LABEL_WIDTHS = 3  # and for their labels, those of so many words or more


class SpanVectors(NamedTuple):
    """What labels are scored from. Each has a row for every gap."""

    start: Tensor  # as a span's start
    stop: Tensor
    sums: Tensor  # over the sentence's words before the gap


class SpanScorer(nn.Module):
    """A sentence of n words has n + 1 gaps, with those at its ends."""

    def __init__(
        self,
        n_in: int,
        n_labels: int,
        encoder: SentenceEncoder,
        span_width: int,
        label_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.input_dropout = Dropout(dropout, shared=1)  # one mask a sentence
        self.encoder = encoder(n_in)
        width: int = self.encoder.width  # type: ignore[assignment]
        self.ends = nn.Parameter(torch.randn(2, width))  # around each sentence
        self.widths = [span_width, label_width]
        self.as_start, self.as_stop = (
            Linear(2 * width, sum(self.widths)) for _ in range(2)
        )
        self.as_inside = Linear(width, label_width)
        self.activate = nn.Sequential(nn.LeakyReLU(0.1), Dropout(dropout))
        self.biaffine = Linear(span_width, span_width + 1)
        nn.init.zeros_(self.biaffine.weight)
        nn.init.zeros_(self.biaffine.bias)
        self.width_bias = nn.Parameter(torch.full([MAX_WIDTH + 1], -1.0))
        self.width_vectors = nn.Embedding(1 + LABEL_WIDTHS, label_width)
        nn.init.zeros_(self.width_vectors.weight)
        self.output = Linear(label_width, n_labels)

    def forward(
        self, x: Tensor, lengths: list[int], spans: Tensor | None
    ) -> tuple[Tensor, ...]:
        """Score all spans of all sentences, whose words are one flat tensor.

        The first result has each sentence's (gaps, gaps) scores, flat. With `spans`,
        the second is their log p(label). Without, the others are the `SpanVectors`.
        """
        (words,) = in_batches(self._encode, lengths, x)
        gaps = self._gaps(words, lengths)
        span_start, start = self.as_start(gaps).float().split(self.widths, dim=-1)
        span_stop, stop = self.as_stop(gaps).float().split(self.widths, dim=-1)
        scores = self._span_scores(span_start, span_stop, lengths)
        inside = self.as_inside(words).float().split(lengths)
        sums = [nn.functional.pad(own.cumsum(0), (0, 0, 1, 0)) for own in inside]
        vectors = SpanVectors(start, stop, torch.cat(sums))
        if spans is None:
            return scores, *vectors
        return scores, self.labels(vectors, spans)

    def labels(self, vectors: SpanVectors, spans: Tensor) -> Tensor:
        """log p(label), from each span's two gaps and the mean of its words."""
        (i, j), (start, stop, sums) = spans.T, vectors
        mean = (sums.index_select(0, j) - sums.index_select(0, i)) / (j - i)[:, None]
        hidden = start.index_select(0, i) + stop.index_select(0, j) + mean
        hidden = hidden + self.width_vectors((j - i).clamp(max=LABEL_WIDTHS))
        return self.output(self.activate(hidden)).float().log_softmax(-1)

    def _encode(self, mask: Tensor, x: Tensor) -> tuple[Tensor]:
        return (self.encoder(self.input_dropout(x), mask)[mask].float(),)

    def _gaps(self, words: Tensor, lengths: list[int]) -> Tensor:
        """Each as the word before it and the word after it."""
        first, last = self.ends.split(1)
        sentences = words.split(lengths)
        before = torch.cat([part for own in sentences for part in (first, own)])
        after = torch.cat([part for own in sentences for part in (own, last)])
        return torch.cat([before, after], dim=1)

    def _span_scores(self, start: Tensor, stop: Tensor, lengths: list[int]) -> Tensor:
        """`s(i, j) = [start[i], 1] · W · [stop[j], 1]`, and a bias for the width."""
        left = self.biaffine(self.activate(start)).float()
        right = nn.functional.pad(self.activate(stop), (0, 1), value=1.0)
        sizes = [n + 1 for n in lengths]
        places = torch.arange(max(sizes), device=left.device)
        bias = self.width_bias[(places - places[:, None]).clamp(0, MAX_WIDTH)]
        with torch.autocast(left.device.type, enabled=False):
            scores = [
                (a @ b.T + bias[:size, :size]).flatten()
                for a, b, size in zip(left.split(sizes), right.split(sizes), sizes)
            ]
        return torch.cat(scores)
