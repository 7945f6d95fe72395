"""Trains one component further, on examples that are all in memory."""

import random
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from spacy.training import Example
from thinc.api import Adam, warmup_linear

FEW_WORDS = 1200  # with fewer the rate is lower, which keeps a model near its start


class Schedule(NamedTuple):
    rate: float
    epochs: float
    min_steps: int
    max_steps: int
    batch_words: int = 150

    def steps(self, words: int) -> int:
        wanted = round(self.epochs * words / self.batch_words)
        return min(max(wanted, self.min_steps), self.max_steps)


def strength(examples: list[Example]) -> float:
    """The share of the full learning rate that so many words get."""
    return float(min(sum(map(len, examples)) / FEW_WORDS, 1) ** 0.5)


def optimize(pipe: Any, examples: list[Example], schedule: Schedule) -> None:
    steps = schedule.steps(sum(map(len, examples)))
    rates: Any = warmup_linear(schedule.rate * strength(examples), steps // 10, steps)
    optimizer = Adam(rates, beta2=0.95, L2=0.0, grad_clip=5.0, use_averages=False)
    for batch in islice(_batches(examples, schedule.batch_words), steps):
        pipe.update(batch, sgd=optimizer)
        optimizer.step_schedules()


def _batches(examples: list[Example], size: int) -> Iterator[list[Example]]:
    batch: list[Example] = []
    while examples:
        for example in random.sample(examples, len(examples)):
            batch.append(example)
            if sum(map(len, batch)) >= size:
                yield batch
                batch = []
