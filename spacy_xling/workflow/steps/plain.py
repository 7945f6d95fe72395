"""The steps that prepare a student of stock spaCy components."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import spacy
from spacy.attrs import DEP, HEAD, LEMMA, MORPH, POS
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vectors import Vectors

from ...doc_arrays import one_sentence, set_columns, words_of
from ...letters import is_word_char
from ...pipeline.segmentation.imitation import imitation
from ...pipeline.word_view import write_to_tokens
from ..data.raw_text import first_lines
from ..data.target import Target
from ..profiles import Table
from ..store import Step, Store
from .corpus import Corpus
from .pieces import Pieces
from .pool import drawn_sentences
from .segmentation import Segmentation

IMITATED_CHARS = 3_000_000  # of raw text, that the stock tokenizer learns from
DOC_SENTENCES = 4  # so that the parser learns where sentences end
SHARD_DOCS = 250
NEW_LINES = 0.1  # the share of the finished sentences that end their line

STOCK = Step("stock", 1, Segmentation)
WRITTEN = Step("written", 2, Corpus)


def stock_start(
    store: Store,
    target: Target,
    segmentation: Segmentation,
    pieces: Pieces,
    table: Table | None,
) -> Segmentation:
    """A blank pipeline with a stock tokenizer, and static vectors if `table` is set."""

    def build(folder: Path) -> Segmentation:
        nlp: Any = spacy.blank("xx")
        ours: Any = segmentation.load()
        texts = list(first_lines(target.raw_lines(), IMITATED_CHARS))
        texts += [sentence.text for sentence in target.sentences.written]
        # Its own vocabulary would keep every word that it has tried.
        learned = imitation(ours.tokenizer, texts, spacy.blank("xx").vocab)
        nlp.tokenizer.from_bytes(learned.to_bytes(exclude=["vocab"]))
        if table:
            counts = Counter(t.text for text in texts for t in learned(text))
            nlp.vocab.vectors = _vectors(nlp, pieces, counts, table)
        result = Segmentation(folder=folder)
        nlp.to_disk(result.pipeline)
        return result

    inputs = {
        "steps": [segmentation.name, pieces.name],
        "table": table and table.model_dump(),
    }
    return store.run(STOCK, target.lang, inputs, build)


def _vectors(nlp: Any, pieces: Pieces, counts: Counter[str], table: Table) -> Vectors:
    """For the words that the text repeats, and then for the encoder's whole words."""
    vectors = pieces.load()
    repeated = (word for word, n in counts.most_common(table.rows // 2) if n > 1)
    words = [*dict.fromkeys(chain(repeated, vectors.whole_words()))][: table.rows]
    data = vectors.of_words(words)[:, : table.width].contiguous().numpy()
    keys = list(map(nlp.vocab.strings.add, words))
    return Vectors(strings=nlp.vocab.strings, data=data, keys=keys, name="xling")


def written(
    store: Store,
    target: Target,
    segmentation: Segmentation,
    labelled: Corpus,
    size: int,
    seed: int,
) -> Corpus:
    """The labelled pool as it was written: tokens, spaces and sentences in a row."""

    def build(folder: Path) -> Corpus:
        nlp, rng = segmentation.load(), random.Random(seed)
        view = nlp.get_pipe("xling_words")

        def sentences() -> Iterator[Doc]:
            drawn = drawn_sentences(target, segmentation, size, seed)
            for (text, _), labels in zip(drawn, labelled.docs(nlp.vocab), strict=True):
                words = view(one_sentence(nlp.make_doc(text + _gap(text, rng))))
                if words_of(words) == words_of(labels):  # a gap may change the last cut
                    columns = [POS, LEMMA, MORPH, HEAD, DEP]
                    set_columns(words, columns, labels.to_array(columns))
                    yield write_to_tokens(words)

        join: Any = Doc.from_docs  # whose stub lacks `exclude`
        docs = (
            join(some, ensure_whitespace=False, exclude=["user_data"])
            for some in minibatch(sentences(), DOC_SENTENCES)
        )
        return Corpus.write(folder, minibatch(docs, SHARD_DOCS))

    return store.run(WRITTEN, target.lang, {"labelled": labelled.name}, build)


def _gap(text: str, rng: random.Random) -> str:
    """What follows a sentence. One without final punctuation ends its line."""
    if is_word_char(text[-1]) or rng.random() < NEW_LINES:
        return rng.choice(["\n", "\n\n"])
    return "" if east_asian_width(text[-1]) in "WF" else " "
