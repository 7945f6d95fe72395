"""Corpus readers for `spacy train`, on cached features."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import islice, starmap
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..columns import get_column, set_column
from ..doc_arrays import one_sentence, set_columns, words_of
from ..encoder.cache import FeatureCache, attach_features
from ..extensions import GIVEN_WORDS, GUESS, LANGUAGE, SUBTYPES, WEIGHT, mark_as_words
from ..formats.bracket_docs import tree_to_doc
from ..formats.brackets import is_bracketed, read_brackets
from ..formats.docbin import read_docs
from .augmenter import Augmenter

Reader = Callable[[Language], Iterable[Example]]

_made: WeakKeyDictionary[Language, dict[Hashable, Any]] = WeakKeyDictionary()


def unannotated(reference: Doc, keep_pos: bool) -> Doc:
    """The reference's words and language, and perhaps its tags."""
    spaces = reference.to_array("SPACY").astype(bool).tolist()
    doc = mark_as_words(Doc(reference.vocab, words=words_of(reference), spaces=spaces))
    if keep_pos:
        set_columns(doc, ["POS"], reference.to_array("POS"))
        if any(guesses := get_column(reference, GUESS)):
            set_column(doc, GUESS, guesses)
    one_sentence(doc)
    if LANGUAGE in reference.user_data:
        doc.user_data[LANGUAGE] = reference.user_data[LANGUAGE]
    return doc


def _sentences(doc: Doc) -> list[Doc]:
    """A Doc that we made is one sentence, even if its tree has gaps."""
    if doc.user_data.get(GIVEN_WORDS) or not doc.has_annotation("SENT_START"):
        return [doc] if len(doc) else []
    return [sentence.as_doc(copy_user_data=True) for sentence in doc.sents]


def _marked(path: Path, nlp: Language, limit: int) -> list[Doc]:
    """A corpus's Docs, each of which says what subtypes the corpus marks."""
    stored = (
        (tree_to_doc(nlp.vocab, tree) for tree in read_brackets(path))
        if is_bracketed(path) and not path.is_dir()
        else read_docs(path, nlp.vocab)
    )
    docs = list(islice(filter(len, stored), limit or None))
    mark_subtypes(docs)
    return docs


def mark_subtypes(docs: list[Doc]) -> None:
    found = {label for doc in docs for label in doc.to_array("DEP").tolist()}
    labels = (docs[0].vocab.strings[label] for label in found)
    subtypes = tuple(label for label in labels if ":" in label)
    for doc in docs:
        doc.user_data.setdefault(SUBTYPES, subtypes)


@registry.misc("spacy_xling.FeatureCache.v1")
def open_cache(path: str, encoder: Any) -> Callable[[], FeatureCache]:
    return partial(FeatureCache.shared, Path(path), encoder)


@registry.readers("spacy_xling.CachedCorpus.v1")
def cached_corpus(
    path: str | list[str] | None,
    cache: Callable[[], FeatureCache] | None = None,
    keep_pos: bool = True,
    weight: float = 1.0,
    share: float = 1.0,
    limit: int = 0,
    augmenter: Augmenter | None = None,
) -> Reader:
    """Examples of one sentence each, with gold words and cached features.

    A path is of DocBins or of trees in brackets. `weight` multiplies each Doc's own.
    `share` below 1 takes that part of the sentences, evenly spread, and above 1 repeats
    them. Without a `path` the corpus is empty, and without a `cache` it has no
    features.
    """
    paths = tuple(map(Path, [path] if isinstance(path, str) else path)) if path else ()

    def load(nlp: Language) -> list[tuple[Doc, Doc]]:
        stored = (doc for file in paths for doc in _marked(file, nlp, limit))
        sentences = (sentence for doc in stored for sentence in _sentences(doc))
        docs, pairs = [], []
        for i, reference in enumerate(islice(sentences, limit or None)):
            if copies := int((i + 1) * share) - int(i * share):
                own = reference.user_data.get(WEIGHT, 1.0)
                reference.user_data[WEIGHT] = weight * own
                docs.append(unannotated(reference, keep_pos))
                pairs += [(docs[-1], reference)] * copies
        if cache:
            attach_features(_once(nlp, "cache", cache), docs)
        return pairs

    def read(nlp: Language) -> Iterator[Example]:
        if paths:
            key = paths, keep_pos, weight, share, limit
            pairs = _once(nlp, key, lambda: load(nlp))
            for example in starmap(Example, pairs):
                yield from augmenter(nlp, example) if augmenter else [example]

    return read


def _once(nlp: Language, key: Hashable, make: Callable[[], Any]) -> Any:
    """spaCy makes its readers twice, and calls each several times, for one pipeline."""
    made = _made.setdefault(nlp, {})
    if key not in made:
        made[key] = make()
    return made[key]


@registry.readers("spacy_xling.JoinedCorpus.v1")
def joined_corpus(parts: dict[str, Any]) -> Reader:
    return lambda nlp: (example for read in parts.values() for example in read(nlp))
