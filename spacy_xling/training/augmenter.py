"""Augmenters that make a source treebank look less like its own language."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..columns import get_column, set_column
from ..doc_arrays import one_sentence, set_columns, set_tree, words_of
from ..extensions import BRACKETS, LANGUAGE, SUBTYPES, WEIGHT, mark_as_words
from ..formats.bracket_docs import read_phrases, set_phrases
from ..structures import rewrites
from ..structures.phrases import shuffled_phrases
from ..ud import universal

Augmenter = Callable[[Language, Example], Iterator[Example]]


@dataclass
class _Rows:
    """Rows of the cache's features, which stay on disk until a batch reads them."""

    features: Any
    rows: list[int]
    ndim = 3

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self), *self.features.shape[1:]

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        """`Language.update` copies each Doc, and so gives components a plain array."""
        return self.features[self.rows]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(self.features[self.rows], dtype)


@registry.augmenters("spacy_xling.NeutralTrees.v1")
def neutral_trees(
    conventions: bool = True, omit: float = 1.0, shuffle: float = 0.5
) -> Augmenter:
    """For `CachedCorpus`. A word keeps the features that it had in its sentence.

    spaCy reads the corpus again in each epoch only under `max_epochs = -1`. Otherwise
    the rewrites are drawn once for the whole training.
    """

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        draws = random.Random(random.random())  # which `spacy train` has seeded
        words = _tree(example.reference)
        if conventions:
            rewrites.flatten_names(words)
            rewrites.relabel_compounds(words)
        words = rewrites.omitted(words, omit, draws.random)
        yield _example(example, rewrites.shuffled(words, shuffle, draws))

    return augment


@registry.augmenters("spacy_xling.ShuffledPhrases.v1")
def shuffle_phrases(shuffle: float = 0.5) -> Augmenter:
    """The same for a span parser. Punctuation keeps its place."""

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        draws = random.Random(random.random())
        roots, phrases = read_phrases(get_column(example.y, BRACKETS))
        if [root.stop for root in roots] != [len(example)]:  # it has no tree of words
            yield example
            return
        stays = [not any(map(str.isalnum, word)) for word in words_of(example.y)]
        rows, phrases = shuffled_phrases(phrases, stays, shuffle, draws)
        predicted, reference = _take(example.x, rows), _take(example.y, rows)
        predicted.tensor = _Rows(example.x.tensor, rows)  # type: ignore[assignment]
        set_phrases(reference, [(len(rows), phrases)])
        yield Example(predicted, reference)

    return augment


def _tree(doc: Doc) -> list[rewrites.Node]:
    words = [rewrites.Node(t.i, t.pos_, universal(t.dep_)) for t in doc]
    for word, offset in zip(words, doc.to_array("HEAD").view(np.int64).tolist()):
        word.head = words[word.index + offset] if offset else None
    return words


def _example(original: Example, words: list[rewrites.Node]) -> Example:
    rows = [word.index for word in words]
    predicted, reference = _take(original.x, rows), _take(original.y, rows)
    predicted.tensor = _Rows(original.x.tensor, rows)  # type: ignore[assignment]
    place = {word: i for i, word in enumerate(words)}
    heads = [place[word.head or word] for word in words]
    set_tree(reference, heads, [word.relation for word in words])
    if any(probs := get_column(original.y, "head_prob")):
        set_column(reference, "head_prob", [probs[row] for row in rows])
    return Example(predicted, reference)


def _take(doc: Doc, rows: list[int]) -> Doc:
    """Those words and their tags, as one sentence."""
    forms = words_of(doc)
    new = mark_as_words(Doc(doc.vocab, words=[forms[row] for row in rows]))
    set_columns(new, ["POS"], doc.to_array("POS")[rows])
    for key in doc.user_data.keys() & {LANGUAGE, WEIGHT}:
        new.user_data[key] = doc.user_data[key]
    new.user_data[SUBTYPES] = ()  # the rewrites know none
    return one_sentence(new)
