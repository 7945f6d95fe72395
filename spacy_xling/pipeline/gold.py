"""An Example's gold annotation, as arrays over its predicted tokens."""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.training import Example

from ..columns import get_column
from ..doc_arrays import sentence_lengths
from ..extensions import TAG_WEIGHT, WEIGHT
from ..models.architectures import tag_numbers

Ints = NDArray[np.int64]


def sample_docs(get_examples: Callable[[], Iterable[Example]]) -> list[Doc]:
    """A few Docs from which a model can infer its sizes."""
    return list(islice((eg.predicted for eg in get_examples() if len(eg)), 10))


def counterparts(example: Example) -> Ints:
    """Each predicted token's index in the reference, or -1 unless it is one to one."""
    predicted, reference = example.predicted, example.reference
    if np.array_equal(predicted.to_array("ORTH"), reference.to_array("ORTH")):
        return np.arange(len(predicted))
    x2y, y2x = example.alignment.x2y, example.alignment.y2x
    index = np.full(len(predicted), -1)
    for i in np.flatnonzero(x2y.lengths == 1):
        if y2x.lengths[j := x2y[int(i)].item()] == 1:
            index[i] = j
    return index


def gold_tags(example: Example) -> Ints:
    """Indices into UPOS, or -1."""
    return np.append(tag_numbers(example.reference), 0)[counterparts(example)] - 1


def tag_weights(example: Example) -> NDArray[np.float32]:
    """Each word's own weight, times its Doc's."""
    weights = [1 if w is None else w for w in get_column(example.reference, TAG_WEIGHT)]
    of_words = np.array([*weights, 0], dtype=np.float32)[counterparts(example)]
    return of_words * example.reference.user_data.get(WEIGHT, 1.0)


def gold_arcs(example: Example) -> tuple[Ints, list[str], NDArray[np.float32]]:
    """Each word's head within its sentence, its relation, and its confidence.

    The confidence is the reference's `head_prob`, or 1, times the Doc's weight. It is
    0 where the head is unknown or lies outside the predicted sentence.
    """
    reference = example.reference
    index = counterparts(example).tolist()
    predicted_at = {j: i for i, j in enumerate(index)}
    heads = np.zeros(len(index), dtype=np.int64)
    relations = [""] * len(index)
    confidence = np.zeros(len(index), dtype=np.float32)
    probs = get_column(reference, "head_prob")
    start = 0
    for length in sentence_lengths(example.predicted):
        for i in range(start, start + length):
            token = reference[index[i]] if index[i] >= 0 else None
            if token is None or not token.has_head():
                continue
            head = predicted_at.get(token.head.i, -1)
            if start <= head < start + length:
                heads[i] = 0 if head == i else head - start + 1
                relations[i] = token.dep_
                confidence[i] = 1.0 if (prob := probs[token.i]) is None else prob
        start += length
    return heads, relations, confidence * reference.user_data.get(WEIGHT, 1.0)
