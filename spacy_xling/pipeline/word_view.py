"""Applications see spaCy's tokens, and the models see UD's words.

`xling_words` swaps the Doc for a Doc of its words, on which any component can work,
spaCy's own too. `xling_tokens` writes the results onto the original and returns that.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, NoReturn

import numpy as np
from spacy.attrs import POS, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..columns import drop_columns
from ..doc_arrays import set_columns, words_of
from ..errors import XlingError
from ..extensions import GUESS, has_given_words, is_ours, register, token_words
from ..limits import MAX_SENTENCE_WORDS
from ..models.layer_mix import has_features
from ..ud import word_form, word_forms
from .base import StoredAsJson
from .carry_over import Bridge, Results
from .noun_chunks import noun_chunks, serve
from .segmentation.multiword import expand, learn_multiword
from .word_results import Ints, WordResults, copy_tags

ORIGIN = "xling_origin"

_RETOKENIZED = (
    "A component between `xling_words` and `xling_tokens` merges or splits tokens. The "
    "Doc there holds UD's words, which must stay as they are. Add the component before "
    "`xling_words` or after `xling_tokens`."
)


class _Words(Doc):
    def retokenize(self) -> NoReturn:
        raise XlingError(_RETOKENIZED)


class Words(NamedTuple):
    forms: list[str]
    tokens: list[int]  # the index of each one's token


class Origin(NamedTuple):
    doc: Doc
    tokens: Ints  # the index of each word's token
    results: Results  # those that the view started with


def _sentences(doc: Doc) -> Iterator[Span]:
    yield from doc.sents if doc.has_annotation("SENT_START") else [doc[:]]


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
        indices: list[int] = []
        starts: list[int] = []
        for sentence in self.words(doc):
            starts += (len(forms) + start for start in _starts(sentence.tokens))
            forms += sentence.forms
            indices += sentence.tokens
        tokens = np.array(indices, dtype=np.int64)
        gaps = np.diff(tokens, append=-1)  # only neighbouring tokens may touch
        spaces = doc.to_array(SPACY)[tokens].astype(bool) | (gaps != 1)
        view = _Words(self.vocab, words=forms, spaces=spaces.tolist())
        flags = np.full(len(view), -1)
        flags[starts] = 1
        set_columns(view, [SENT_START], flags)
        whole = np.flatnonzero(np.bincount(tokens)[tokens] == 1)
        copy_tags(doc, view, tokens[whole], whole)
        Bridge(doc, view, tokens, np.arange(len(view))).carry(Results.of(doc))
        view.user_data[ORIGIN] = Origin(doc, tokens, Results.of(view))
        return view

    def words(self, doc: Doc) -> Iterator[Words]:
        """Of each sentence. A token that was given as a word, or tagged, stays."""
        given, texts = has_given_words(doc), words_of(doc)
        forms = word_forms(texts)
        if given:
            forms = [form or text.strip() and text for form, text in zip(forms, texts)]
        is_kept = (doc.to_array(POS).astype(bool) | given).tolist()
        was_parsed, lexicon = any(map(is_ours, doc.user_data)), self.learned["lexicon"]
        for sentence in _sentences(doc):
            tokens = [i for i in range(sentence.start, sentence.end) if forms[i]]
            own = [forms[i] for i in tokens]
            found = Words(own.copy(), tokens.copy())
            for at, i in reversed(list(enumerate(tokens))):
                if not is_kept[i] and own[at].lower() in lexicon:
                    parts = expand(self.learned, own, at)
                elif is_kept[i] and was_parsed:
                    parts = [word["form"] for word in token_words(doc[i])]
                else:
                    continue
                if len(parts) > 1:
                    found.forms[at : at + 1] = parts
                    found.tokens[at : at + 1] = [i] * len(parts)
            yield found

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
    drop_columns(view, [GUESS])
    if ORIGIN not in view.user_data:
        return view
    doc, tokens, earlier = view.user_data.pop(ORIGIN)
    if len(view) != len(tokens):
        raise XlingError(_RETOKENIZED)
    results = WordResults.of(view, tokens, len(doc))
    Bridge(view, doc, np.arange(len(view)), tokens, results.highest).carry_back(earlier)
    results.write(view, doc)
    if view.has_annotation("DEP") and len(doc):
        doc.noun_chunks_iterator = noun_chunks
        serve(doc.vocab)
    return doc


def _starts(tokens: list[int]) -> Iterator[int]:
    """Where a sentence starts, and its further parts if it is too long."""
    start = 0
    while start < len(tokens):
        yield start
        limit = start + MAX_SENTENCE_WORDS
        if limit >= len(tokens):
            return
        warnings.warn(
            f"A sentence is past the limit of {MAX_SENTENCE_WORDS:,} words, and was "
            "split.",
            stacklevel=3,
        )
        first = tokens.index(tokens[limit], start)  # a token's words stay together
        start = first if first > start else limit
