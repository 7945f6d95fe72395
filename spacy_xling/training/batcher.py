"""Batches of sentences for `spacy train`."""

import random
from collections.abc import Callable, Iterable, Iterator

from spacy.training import Example
from spacy.util import registry

from ..errors import XlingError


@registry.batchers("spacy_xling.LengthBatcher.v1")
def length_batcher(
    size: int, unit: str = "words"
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of sentences of one length, or nearly, in random order.

    A batch closes at `size` words or sentences. It holds a whole epoch to sort it.
    """
    if unit not in ("words", "sentences"):
        raise XlingError(f"A batch's unit is words or sentences, not {unit!r}.")

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        epoch = list(examples)
        random.shuffle(epoch)  # which spaCy leaves undone under `max_epochs = -1`
        batches: list[list[Example]] = []
        filled = size
        for example in sorted(epoch, key=len):
            if filled >= size:
                batches.append([])
                filled = 0
            batches[-1].append(example)
            filled += len(example) if unit == "words" else 1
        random.shuffle(batches)
        yield from batches

    return batch
