"""The annotation of a Doc of words, as arrays, and how it gets onto the tokens."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, HEAD, LEMMA, MORPH, ORTH, POS, SENT_START
from spacy.parts_of_speech import SPACE
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..columns import column_reader, defer_column, drop_columns, has_column
from ..doc_arrays import set_columns
from ..extensions import BRACKETS, PROBABILITIES, TOKEN_ATTRIBUTES, WORDS, Word
from ..structures.trees import depths
from ..ud import ROOT

Ints = NDArray[np.int64]

_TAGS = [POS, LEMMA, MORPH]


def copy_tags(source: Doc, target: Doc, origins: Ints, places: Ints) -> None:
    """Give the target's tokens at `places` what is known of the source's `origins`."""
    known: Any = source.to_array(_TAGS)[origins]
    if known.any():
        _share_strings(source, target, known[:, 1:])
        tags = target.to_array(_TAGS)
        tags[places] = np.where(known, known, tags[places])
        set_columns(target, _TAGS, tags)


class WordResults(NamedTuple):
    """Each array but `highest` has a row for every word."""

    strings: StringStore
    keys: Any  # of the form, UPOS, lemma, features and relation
    steps: Ints  # from the word to its head
    is_first: Any  # in its sentence
    probs: dict[str, Callable[[], list[Any]]]
    tokens: Ints  # the index of the word's token
    highest: Ints  # for each token that has words, that nearest to the root
    size: int  # the number of tokens

    @classmethod
    def of(cls, view: Doc, tokens: Ints, size: int) -> Self:
        rows: Any = view.to_array([ORTH, *_TAGS, DEP, HEAD, SENT_START])
        steps, is_first = rows[:, 5].view(np.int64), rows[:, 6] == 1
        probs = {name: column_reader(view, name) for name in PROBABILITIES}
        highest = _highest(tokens, steps)
        strings = view.vocab.strings
        return cls(strings, rows[:, :5], steps, is_first, probs, tokens, highest, size)

    def write(self, view: Doc, doc: Doc) -> None:
        """Give each token the annotation of its highest word."""
        owners = self.tokens[self.highest]
        copy_tags(view, doc, self.highest, owners)
        drop_columns(doc, TOKEN_ATTRIBUTES)
        defer_column(doc, WORDS, self._words_by_token)
        for name in PROBABILITIES:
            defer_column(doc, name, partial(self._probs_by_token, name))
        if has_column(view, BRACKETS):
            of_words = column_reader(view, BRACKETS)
            defer_column(doc, BRACKETS, partial(self._brackets_by_token, of_words))
        blanks = _others(owners, self.size)
        for i in blanks.tolist():
            doc[i].pos = SPACE
        if not (self.size and view.has_annotation("DEP")):  # which an empty view has
            return
        tree: Any = np.empty((self.size, 2), dtype=np.uint64)
        heads = self.tokens[self.highest + self.steps[self.highest]]
        tree.view(np.int64)[owners, 0] = heads - owners
        tree[owners, 1] = self.keys[self.highest, 4]
        _share_strings(view, doc, self.keys[:, 4])
        if len(blanks):
            steps = _anchors(doc, owners, blanks) - blanks
            tree.view(np.int64)[blanks, 0] = steps
            labels = np.array([doc.vocab.strings.add(r) for r in (ROOT, "dep")], "u8")
            tree[blanks, 1] = labels[steps.astype(bool).astype(int)]
        set_columns(doc, [HEAD, DEP], tree)

    def _probs_by_token(self, name: str) -> list[Any]:
        of_words, found = self.probs[name](), [1.0] * self.size
        for token, i in zip(self.tokens[self.highest].tolist(), self.highest.tolist()):
            found[token] = of_words[i]
        return found

    def _brackets_by_token(self, of_words: Callable[[], list[str]]) -> list[str]:
        found = [""] * self.size
        for token, brackets in zip(self.tokens.tolist(), of_words()):
            found[token] += brackets
        return found

    def _words_by_token(self) -> list[tuple[Word, ...]]:
        """CoNLL-U's columns, with None for what is unknown, and the probabilities."""
        found: list[tuple[Word, ...]] = [()] * self.size
        columns = (x.tolist() for x in (self.tokens, self.keys, self.steps))
        probs = zip(*(read() for read in self.probs.values()))
        place = 0
        for token, keys, step, is_first, own in zip(*columns, self.is_first, probs):
            place = 1 if is_first else place + 1
            form, upos, lemma, feats, relation = (self.strings[key] for key in keys)
            word = {
                "id": place,
                "form": form,
                "lemma": lemma or None,
                "upos": upos or None,
                "feats": None if feats in ("", "_") else feats,
                "head": (step and place + step) if relation else None,
                "deprel": relation.lower() or None,
                **dict(zip(self.probs, own)),
            }
            found[token] += (word,)
        return found


def _highest(tokens: Ints, steps: Ints) -> Ints:
    leads = np.ones(len(tokens), dtype=bool)
    leads[1:] = tokens[1:] != tokens[:-1]
    if leads.all():
        return np.arange(len(tokens))
    heads = np.where(steps, np.arange(1, len(steps) + 1) + steps, 0)
    return np.lexsort(np.stack([depths(heads.tolist()), tokens]))[leads]


def _others(indices: Ints, size: int) -> Ints:
    is_other = np.ones(size, dtype=bool)
    is_other[indices] = False
    return is_other.nonzero()[0]


def _anchors(doc: Doc, owners: Ints, blanks: Ints) -> Ints:
    """What each blank token hangs from: the word before, unless it leads a sentence."""
    if not len(owners):
        return np.zeros_like(blanks)
    sentence = np.cumsum(doc.to_array(SENT_START) == 1)
    places = owners.searchsorted(blanks)
    before, after = (owners.take(at, mode="clip") for at in (places - 1, places))
    leads = (sentence[before] < sentence[blanks]) & (
        sentence[after] == sentence[blanks]
    )
    return np.where(leads, after, before)


def _share_strings(source: Doc, target: Doc, keys: Any) -> None:
    if source.vocab is not target.vocab:
        for key in set(keys.ravel().tolist()):
            target.vocab.strings.add(source.vocab.strings[key])
