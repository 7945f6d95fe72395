"""Base noun phrases from UD relations, for any language."""

import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from spacy.errors import Errors
from spacy.language import Language
from spacy.symbols import NOUN, PRON, PROPN
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..extensions import is_blank
from ..ud import RELATIONS, ROOT, universal

# What a noun takes into its chunk. Other dependents are phrases of their own.
_INSIDE = {"det", "amod", "nummod", "compound", "flat", "fixed", "clf", "goeswith"}
_LABELS = {ROOT, *RELATIONS}

Chunks = Iterator[tuple[int, int, int]]


class _ByLabels(NamedTuple):
    """Ours for trees with UD's labels, and the language's own for any others."""

    own: Callable[[Doc | Span], Chunks] | None

    def __call__(self, doclike: Doc | Span) -> Chunks:
        doc = doclike.doc
        labels = {doc.vocab.strings[key] for key in set(doc.to_array("DEP").tolist())}
        is_ud = _LABELS.issuperset(map(universal, labels))
        return self.own(doclike) if self.own and not is_ud else noun_chunks(doclike)


def serve(vocab: Vocab) -> None:
    """Give chunks to the vocab's Docs. A copied or loaded Doc has no other way."""
    served: Any = vocab
    if not isinstance(served.get_noun_chunks, _ByLabels):
        served.get_noun_chunks = _ByLabels(served.get_noun_chunks)


def serve_linking_pipeline() -> None:
    """For `find_listeners`: serve the vocab of the pipeline that has called it.

    spaCy tells a sourced component nothing of its new pipeline, and with `n_process`
    the component never sees a Doc of it. So we look at the caller.
    """
    nlp = sys._getframe(2).f_locals.get("self")
    if isinstance(nlp, Language):
        serve(nlp.vocab)


def noun_chunks(doclike: Doc | Span) -> Chunks:
    doc = doclike.doc
    if not doc.has_annotation("DEP"):
        raise ValueError(Errors.E029)
    label = doc.vocab.strings.add("NP")
    done = 0
    for token in doclike:
        if token.pos in (NOUN, PROPN, PRON) and not _is_inside(token):
            start, end = _edge(token, -1), _edge(token, 1) + 1
            if start >= done:
                done = end
                yield start, end, label


def _is_inside(token: Token) -> bool:
    """Whether the token belongs to its head's chunk, as does a possessive pronoun."""
    relation = universal(token.dep_)
    return relation == "expl" or (
        token.head.pos in (NOUN, PROPN, PRON)
        and (relation in _INSIDE or _is_possessive(token))
    )


def _is_possessive(token: Token) -> bool:
    bare = token.pos == PRON and token.n_lefts + token.n_rights == 0
    return bare and universal(token.dep_) == "nmod" and token.i < token.head.i


def _edge(noun: Token, step: int) -> int:
    """Grow outwards over the noun's modifiers, up to the first word that is none."""
    edge = noun.i
    for child in reversed(list(noun.lefts)) if step < 0 else noun.rights:
        if is_blank(child) or child.dep_ == "punct":
            continue
        near, far = (child.left_edge.i, child.right_edge.i)[::step]
        gap = noun.doc[min(edge, near) + 1 : max(edge, near)]
        adjacent = all(is_blank(token) or token.is_punct for token in gap)
        if not (
            adjacent and (universal(child.dep_) in _INSIDE or _is_possessive(child))
        ):
            break
        edge = far
    return edge
