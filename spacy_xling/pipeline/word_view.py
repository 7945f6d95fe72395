"""Applications see spaCy's tokens, and the models see UD's words.

`xling_words` swaps the Doc for a Doc of its words, on which any component can work,
spaCy's own too. `xling_tokens` writes the results onto the original and returns that.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from spacy.vocab import Vocab

from ..doc_arrays import sentence_lengths, set_columns, set_tree
from ..errors import XlingError
from ..extensions import (
    GUESS,
    PROBABILITIES,
    WORDS,
    drop_column,
    get_column,
    has_given_words,
    is_blank,
    is_ours,
    register,
    set_column,
    token_words,
)
from ..limits import MAX_SENTENCE_WORDS
from ..models.layer_mix import has_features
from ..structures.trees import depths
from ..ud import word_form
from .base import StoredAsJson
from .carry_over import Bridge, Results
from .noun_chunks import noun_chunks, serve
from .segmentation.multiword import expand, learn_multiword

ORIGIN = "xling_origin"

_TAGS: list[int | str] = ["POS", "LEMMA", "MORPH"]
_RETOKENIZED = (
    "A component between `xling_words` and `xling_tokens` merges or splits tokens. The "
    "Doc there holds UD's words, which must stay as they are. Add the component before "
    "`xling_words` or after `xling_tokens`."
)


class _Words(Doc):
    def retokenize(self) -> NoReturn:
        raise XlingError(_RETOKENIZED)


class Origin(NamedTuple):
    doc: Doc
    tokens: list[int]  # the index of each word's token
    results: Results  # those that the view started with


def _sentences(doc: Doc) -> Iterator[Span]:
    yield from doc.sents if doc.has_annotation("SENT_START") else [doc[:]]


def _copy_tags(source: Doc, target: Doc, pairs: dict[int, int]) -> None:
    """Give each token `i` of the target what is known of the source's `pairs[i]`."""
    known: Any = source.to_array(_TAGS)[list(pairs.values())]
    if not known.any():
        return
    if source.vocab is not target.vocab:
        for key in set(known[:, 1:].ravel().tolist()):
            target.vocab.strings.add(source.vocab.strings[key])
    tags, rows = target.to_array(_TAGS), list(pairs)
    tags[rows] = np.where(known, known, tags[rows])
    set_columns(target, _TAGS, tags)


@Language.factory("xling_words")
def make_words(nlp: Language, name: str) -> "WordView":
    return WordView(nlp.vocab)


class WordView(StoredAsJson):
    """Leaves out what is blank, normalises to NFC and expands multi-word tokens."""

    def __init__(self, vocab: Vocab) -> None:
        # Not the Doc's: a morphologizer that was sourced with us writes to this one.
        self.vocab = vocab
        self.learned = {"lexicon": {}, "weights": {}}
        register(force=True)

    def __call__(self, doc: Doc) -> Doc:
        forms: list[str] = []
        tokens: list[int] = []
        starts: list[bool] = []
        for sentence in _sentences(doc):
            length = 0
            for token, words in self.words(sentence):
                if length + len(words) > MAX_SENTENCE_WORDS:
                    warnings.warn(
                        f"A sentence is past the limit of {MAX_SENTENCE_WORDS:,} "
                        "words, and was split.",
                        stacklevel=2,
                    )
                    length = 0
                starts.extend(length + i == 0 for i in range(len(words)))
                forms.extend(words)
                tokens.extend([token.i] * len(words))
                length += len(words)
        view = _Words(self.vocab, words=forms, spaces=_spaces(doc, tokens))
        set_columns(view, ["SENT_START"], np.where(starts, 1, -1))
        own = _words_by_token(tokens)
        _copy_tags(doc, view, {own[t][0]: t for t in own if len(own[t]) == 1})
        Bridge(doc, view, own).carry(Results.of(doc))
        view.user_data[ORIGIN] = Origin(doc, tokens, Results.of(view))
        return view

    def words(self, sentence: Span) -> Iterator[tuple[Token, list[str]]]:
        """Each token and its words. One that was given as a word, or tagged, stays."""
        given = has_given_words(sentence.doc)
        tokens = [token for token in sentence if not is_blank(token)]
        texts = [word_form(token.text) or token.text for token in tokens]
        for i, token in enumerate(tokens):
            if not (given or token.pos):
                yield token, expand(self.learned, texts, i)
            elif len(known := token_words(token)) > 1:
                yield token, [word["form"] for word in known]
            else:
                yield token, [texts[i]]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        self.learn(example.reference for example in get_examples())

    def learn(self, docs: Iterable[Doc]) -> None:
        """Learn afresh from Docs whose multi-word tokens have `Token._.words`."""
        self.learned = {"lexicon": {}, "weights": {}}
        self.learn_more(docs)

    def learn_more(self, docs: Iterable[Doc]) -> None:
        """The same, on top of what it has learned."""
        sentences = (
            [
                (word_form(t.text), [word_form(w["form"]) for w in token_words(t)])
                for t in sentence
            ]
            for doc in docs
            for sentence in _sentences(doc)
        )
        self.learned = learn_multiword(sentences, self.learned)


@Language.component(
    "xling_tokens", assigns=["token.pos", "token.head", "token.dep", "token._.words"]
)
def write_to_tokens(view: Doc) -> Doc:
    """Give each token the annotation of its highest word, and drop the features."""
    if has_features(view):
        view.tensor = np.zeros((0,), dtype="float32")
    drop_column(view, GUESS)
    if ORIGIN not in view.user_data:
        return view
    doc, tokens, earlier = view.user_data.pop(ORIGIN)
    if len(view) != len(tokens):
        raise XlingError(_RETOKENIZED)
    words = _plain_words(view)
    offsets = view.to_array("HEAD").view(np.int64).tolist()
    own = _words_by_token(tokens)
    highest = {token: indices[0] for token, indices in own.items()}
    if len(own) < len(words):
        depth = depths([step and i + step + 1 for i, step in enumerate(offsets)])
        highest = {token: min(own[token], key=depth.__getitem__) for token in own}

    _copy_tags(view, doc, highest)
    back = Bridge(
        view, doc, {i: [t] for i, t in enumerate(tokens)}, {*highest.values()}
    )
    back.carry_back(earlier)
    for key in [*filter(is_ours, doc.user_data)]:  # a merge may have left some behind
        del doc.user_data[key]
    order = range(len(doc))
    set_column(doc, WORDS, (tuple([words[i] for i in own.get(t, ())]) for t in order))
    for name in PROBABILITIES:
        set_column(
            doc, name, (words[highest[t]][name] if t in own else 1.0 for t in order)
        )
    for space in set(order) - own.keys():
        doc[space].pos_ = "SPACE"
    if view.has_annotation("DEP") and len(doc):  # which an empty view has
        heads = {token: tokens[i + offsets[i]] for token, i in highest.items()}
        relations = {token: view[i].dep_ for token, i in highest.items()}
        if len(own) < len(doc):
            _attach_whitespace(doc, heads, relations)
        set_tree(doc, [heads[i] for i in order], [relations[i] for i in order])
        doc.noun_chunks_iterator = noun_chunks
        serve(doc.vocab)
    return doc


def _spaces(doc: Doc, tokens: list[int]) -> list[bool]:
    """For each word, whether a space follows. Only neighbouring tokens may touch."""
    spaced = doc.to_array("SPACY").tolist()
    return [bool(spaced[t]) or after != t + 1 for t, after in pairwise([*tokens, -1])]


def _words_by_token(tokens: list[int]) -> dict[int, list[int]]:
    own: dict[int, list[int]] = {}
    for word, token in enumerate(tokens):
        own.setdefault(token, []).append(word)
    return own


def _plain_words(view: Doc) -> list[dict[str, Any]]:
    """CoNLL-U's columns, with None for what is unknown, and the probabilities."""
    strings = view.vocab.strings
    places = (i for length in sentence_lengths(view) for i in range(1, length + 1))
    columns = view.to_array(["ORTH", *_TAGS, "DEP"]).tolist()
    offsets = view.to_array("HEAD").view(np.int64).tolist()
    probs = zip(*(get_column(view, name) for name in PROBABILITIES))
    words = []
    for place, keys, offset, own in zip(places, columns, offsets, probs):
        form, upos, lemma, feats, relation = (strings[key] for key in keys)
        words.append(
            {
                "id": place,
                "form": form,
                "lemma": lemma or None,
                "upos": upos or None,
                "feats": None if feats in ("", "_") else feats,
                "head": (offset and place + offset) if relation else None,
                "deprel": relation.lower() or None,
                **dict(zip(PROBABILITIES, own)),
            }
        )
    return words


def _attach_whitespace(
    doc: Doc, heads: dict[int, int], relations: dict[int, str]
) -> None:
    """To the word before it, or else to the first word of its sentence."""
    for sentence in list(_sentences(doc)):
        anchor = next((t.i for t in sentence if not is_blank(t)), None)
        if anchor is None:  # only whitespace: join the sentence before, or the next
            earlier = (i for i in range(sentence.start, -1, -1) if not is_blank(doc[i]))
            anchor = next(earlier, min(heads, default=0))
        for token in sentence:
            if is_blank(token):
                heads[token.i] = anchor
                relations[token.i] = "ROOT" if anchor == token.i else "dep"
            else:
                anchor = token.i
