"""Batches that are bounded in words, since features take 9 KB a word."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, TypeVar

from spacy.pipeline import EditTreeLemmatizer, Morphologizer, TrainablePipe
from spacy.tokens import Doc
from thinc.api import get_array_module

from ..columns import get_column, set_column
from ..doc_arrays import all_lengths, sentence_lengths, set_columns, words_of
from ..errors import XlingError
from ..extensions import GUESS, LANGUAGE
from ..limits import MAX_SENTENCE_WORDS

BATCH_WORDS = 8_000

T = TypeVar("T")


def pipe_by_words(
    component: Any, stream: Iterable[Doc], *, batch_size: int = 128
) -> Iterator[Doc]:
    """`TrainablePipe.pipe`, but a batch also closes once it has `BATCH_WORDS`."""
    batch: list[Doc] = []
    words = 0
    for doc in stream:
        batch.append(doc)
        words += len(doc)
        if len(batch) >= batch_size or words >= BATCH_WORDS:
            yield from TrainablePipe.pipe(component, batch, batch_size=len(batch))
            batch, words = [], 0
    yield from TrainablePipe.pipe(component, batch, batch_size=batch_size)


def bound_batches(component: Any) -> None:
    """For one that reads an encoder. It would gather 256 Docs of any length."""
    if type(component).pipe is TrainablePipe.pipe:
        component.pipe = partial(pipe_by_words, component)
    if type(component) in (Morphologizer, EditTreeLemmatizer):
        component.predict = partial(predict_in_pieces, component)


def checked_lengths(docs: Iterable[Doc]) -> list[int]:
    """Those of all their sentences, of which none may be past the limit."""
    lengths = all_lengths(docs)
    if (longest := max(lengths, default=0)) > MAX_SENTENCE_WORDS:
        raise XlingError(
            f"A sentence has {longest:,} words, and the limit is "
            f"{MAX_SENTENCE_WORDS:,}. `xling_words` splits such sentences."
        )
    return lengths


def _concatenated(parts: list[Any]) -> Any:
    return get_array_module(parts[0]).concatenate(parts)


def in_pieces(
    predict: Callable[[list[Doc]], Sequence[T]],
    docs: Iterable[Doc],
    join: Callable[[list[T]], T] = _concatenated,
) -> list[T]:
    """Predict a long Doc some sentences at a time, so its features alone are held."""
    docs = list(docs)
    short = iter(predict([doc for doc in docs if len(doc) <= BATCH_WORDS]))
    return [
        next(short)
        if len(doc) <= BATCH_WORDS
        else join([predict([piece])[0] for piece in _pieces(doc)])
        for doc in docs
    ]


def predict_in_pieces(component: Any, docs: Iterable[Doc]) -> list[Any]:
    """For spaCy's components that give each Doc an array with a row for each word."""
    return in_pieces(partial(type(component).predict, component), docs)


def _pieces(doc: Doc) -> Iterator[Doc]:
    """With what our networks read: words, tags, sentences, features and language."""
    columns, start = doc.to_array(["POS", "SENT_START"]), 0
    guesses = get_column(doc, GUESS)
    for stop in accumulate(sentence_lengths(doc)):
        if stop - start >= BATCH_WORDS or stop == len(doc):
            piece = Doc(doc.vocab, words_of(doc[start:stop]))
            set_columns(piece, ["POS", "SENT_START"], columns[start:stop])
            piece.tensor = doc.tensor[start:stop]
            piece.user_data[LANGUAGE] = doc.user_data.get(LANGUAGE)
            set_column(piece, GUESS, guesses[start:stop])
            yield piece
            start = stop
