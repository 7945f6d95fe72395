"""The tagger as a torch module: Zhang and Zhang's equations 4 to 7."""

import copy
from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ..ud import UPOS
from .dropout import Dropout
from .linear import Linear
from .padding import in_batches
from .sentence_encoders import BiLSTM


def generate(meta: Tensor, embedding: Tensor) -> Tensor:
    """Equation 5: the BiLSTM's flat weights `V = W · e`. `meta` is W, transposed."""
    return embedding @ meta


class PGNScorer(nn.Module):
    def __init__(
        self,
        n_in: int,
        n_languages: int,
        language_width: int,
        hidden: int,
        depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        make_lstm = partial(BiLSTM, n_in, hidden, depth, dropout)
        flatten = nn.utils.parameters_to_vector
        starts = [flatten(make_lstm().parameters()) for _ in range(language_width)]
        self.meta = nn.Parameter(torch.stack(starts).detach())
        # The languages start close together, so that a small corpus can lean on a
        # large one.
        languages = 0.1 * torch.randn(n_languages, language_width)
        languages[:, 0] = 1.0
        self.languages = nn.Parameter(languages)
        self.dropout = Dropout(dropout, shared=1)  # one mask a sentence
        self.mlp = nn.Sequential(
            Linear(2 * hidden, hidden),
            nn.LeakyReLU(0.1),
            Linear(hidden, len(UPOS)),
        )
        # Only the BiLSTM's shape is ours to keep, so a tuple hides it from torch.
        with torch.device("meta"):
            self._template = (make_lstm(),)
        self._generated: dict[int, dict[str, Tensor]] = {}

    def forward(
        self, x: Tensor, lengths: list[int], languages: list[int]
    ) -> tuple[Tensor]:
        """Equation 7: log p(tag | word, language), with a language a sentence."""
        of_word = torch.tensor(languages).repeat_interleave(torch.tensor(lengths))
        log_probs = x.new_empty(len(x), len(UPOS))
        for language, weights in self._weights(sorted(set(languages))).items():
            rows = (of_word == language).to(x.device)
            own = [n for n, other in zip(lengths, languages) if other == language]
            words = x.index_select(0, rows.nonzero()[:, 0])
            log_probs[rows] = in_batches(partial(self._score, weights), own, words)[0]
        return (log_probs,)

    @torch.no_grad()
    def soften(self, temperature: float) -> None:
        """Divide the scores by it, which changes no word's best tag."""
        for weight in self.mlp[-1].parameters():
            weight.div_(temperature)

    def weights_changed(self) -> None:
        self._generated.clear()

    def _weights(self, languages: list[int]) -> dict[int, dict[str, Tensor]]:
        """Generated for each batch in training, and else kept until an update."""
        if self.training:
            return dict(zip(languages, self._generate(languages)))
        for language in set(languages) - self._generated.keys():
            (self._generated[language],) = self._generate([language])
        return {language: self._generated[language] for language in languages}

    def _generate(self, languages: list[int]) -> Iterator[dict[str, Tensor]]:
        shapes = dict(self._template[0].named_parameters())
        with torch.autocast(self.meta.device.type, enabled=False):
            generated = generate(self.meta, self.languages[languages])
        for flat in generated:
            parts = flat.split([shape.numel() for shape in shapes.values()])
            yield {name: p.view_as(shapes[name]) for name, p in zip(shapes, parts)}

    def _score(self, weights: dict[str, Any], mask: Tensor, x: Tensor) -> tuple[Tensor]:
        # functional_call swaps weights in place: a copy keeps threads apart.
        lstm = copy.deepcopy(self._template[0]).train(self.training)
        words = torch.func.functional_call(lstm, weights, (self.dropout(x), mask))
        return (self.mlp(words[mask]).float().log_softmax(-1),)
