"""Reads and sets a Doc's annotation a whole column at a time."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span


def set_columns(doc: Doc, attributes: Any, array: Any) -> None:
    """`Doc.from_array`, which wants unsigned numbers even where they are negative."""
    doc.from_array(attributes, array.view(np.uint64))


def set_tree(doc: Doc, heads: Sequence[int], relations: Sequence[str]) -> None:
    """Set absolute heads all at once: one by one, crossing arcs corrupt `doc.sents`."""
    array = np.empty((len(doc), 2), dtype=np.uint64)
    array.view(np.int64)[:, 0] = [head - i for i, head in enumerate(heads)]
    array[:, 1] = list(map(doc.vocab.strings.add, relations))
    set_columns(doc, ["HEAD", "DEP"], array)


def one_sentence(doc: Doc) -> Doc:
    """Fix a Doc's boundaries so that it is a single sentence."""
    if len(doc):
        set_columns(doc, ["SENT_START"], np.where(np.arange(len(doc)), -1, 1))
    return doc


def words_of(doc: Doc | Span) -> list[str]:
    return [token.text for token in doc]


def sentence_lengths(doc: Doc) -> list[int]:
    """The lengths of a Doc's sentences. Without boundaries it is one sentence."""
    if not len(doc):
        return []
    flags = doc.to_array("SENT_START").tolist()
    starts = [i for i, flag in enumerate(flags) if flag == 1 or i == 0]
    return [stop - start for start, stop in pairwise([*starts, len(doc)])]


def all_lengths(docs: Iterable[Doc]) -> list[int]:
    return [n for doc in docs for n in sentence_lengths(doc)]


def split_by_doc(rows: Any, docs: list[Doc]) -> list[Any]:
    edges = accumulate(map(len, docs), initial=0)
    return [rows[start:stop] for start, stop in pairwise(edges)]
