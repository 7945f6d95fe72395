"""Marks each doubtful word of a parsed sentence with its likeliest alternative."""

from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...formats.conllu_docs import sentence_to_doc
from ...formats.sentence import Row, Sentence
from ...ud import UPOS, universal
from ..loading import component, names_of

DOUBTFUL = 0.6  # a choice that is less likely than this is marked
_KEYS = "AltHead", "AltDeprel", "AltUpos"


def mark(nlp: Language, sentence: Sentence, given_tags: list[str]) -> None:
    """`given_tags` are those that the input had, with `_` for each that was guessed."""
    words = sentence.words
    forms = (form for token in sentence.tokens for form in token.forms)
    bare = [Row(w.id, form, upos=tag) for w, form, tag in zip(words, forms, given_tags)]
    with nlp.select_pipes(disable=names_of(nlp, "xling_tokens")):
        doc = nlp(sentence_to_doc(nlp.vocab, Sentence([], bare)))
    for word in words:
        for key in _KEYS:
            word.set_misc(key, None)
    tagger, parser = component(nlp, "pgn_tagger"), component(nlp, "biaffine_parser")
    marked = {
        "tokens": _mark_tags(tagger, doc, words, given_tags) if tagger else [],
        "deprels": _mark_arcs(parser, doc, words),
    }
    sentence.add_columns(["MISC"])
    for kind, ids in marked.items():  # which ConlluEditor shows in colour
        sentence.set_comment(f"highlight {kind}", " ".join(ids) or None)


def _mark_tags(tagger: Any, doc: Doc, words: list[Row], given: list[str]) -> list[str]:
    marked = []
    for word, probs, tag in zip(words, tagger.predict([doc])[0], given):
        if tag == "_" and probs[chosen := UPOS.index(word.upos)] < DOUBTFUL:
            probs[chosen] = -1
            word.set_misc("AltUpos", UPOS[probs.argmax()])
            marked.append(word.id)
    return marked


def _mark_arcs(parser: Any, doc: Doc, words: list[Row]) -> list[str]:
    ((arcs, labels),) = parser.distributions([doc])
    relations, marked = parser.relations, []
    names = [label.lower() for label in relations.labels]
    for word, head_scores, label_scores in zip(words, arcs, labels):
        probs = relations.summed(np.exp(label_scores))  # (heads, relations)
        probs[0, 1:] = probs[1:, 0] = 0  # `root` goes with the head 0 alone
        probs *= np.exp(head_scores)[:, None]
        chosen = int(word.head), names.index(universal(word.deprel))
        is_doubtful, probs[chosen] = probs[chosen] < DOUBTFUL, 0
        if is_doubtful and probs.any():
            head, relation = np.unravel_index(probs.argmax(), probs.shape)
            word.set_misc("AltHead", str(head))
            word.set_misc("AltDeprel", names[relation])
            marked.append(word.id)
    return marked
