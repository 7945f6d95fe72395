"""Logistic regression on named features, for the decisions before the encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from spacy.strings import hash_string  # type: ignore[attr-defined]

# By the hash of each feature's name, since a name may hold a word of a private text.
Weights = dict[int, float]


class Decision(NamedTuple):
    features: Sequence[str]
    prior: float  # the log-odds to which the weights add: the answer without data
    answer: bool


def log_odds(weights: Weights, features: Iterable[str], prior: float) -> float:
    return prior + sum(weights.get(hash_string(feature), 0.0) for feature in features)


def fit(decisions: Iterable[Decision], l2: float = 0.1) -> Weights:
    """The weights of greatest penalised likelihood, less those that hardly count."""
    counts = Counter((tuple(f), prior, answer) for f, prior, answer in decisions)
    if not counts:
        return {}
    features, priors, answers = zip(*counts)
    names: dict[str, int] = {}
    ids = torch.tensor([names.setdefault(f, len(names)) for fs in features for f in fs])
    owner = torch.repeat_interleave(torch.tensor([len(fs) for fs in features]))
    prior, answer, count = (
        torch.tensor(x, dtype=torch.float64)
        for x in (priors, answers, [*counts.values()])
    )
    weights = torch.zeros(len(names), dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [weights], max_iter=150, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = prior.index_add(0, owner, weights.index_select(0, ids))
        total = l2 / 2 * weights.square().sum()
        total += torch.nn.functional.binary_cross_entropy_with_logits(
            logits, answer, count, reduction="sum"
        )
        total.backward()
        return total

    optimizer.step(loss)
    fitted = zip(map(hash_string, names), weights.tolist())
    return {key: round(weight, 3) for key, weight in fitted if abs(weight) >= 0.02}


def refit(weights: Weights, decisions: Iterable[Decision], l2: float) -> Weights:
    """The weights once they have learned more. What they said becomes the prior."""
    new = fit((d._replace(prior=log_odds(weights, *d[:2])) for d in decisions), l2)
    return weights | {f: round(weights.get(f, 0.0) + new[f], 3) for f in new}
