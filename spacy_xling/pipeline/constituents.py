"""benepar's attributes, which show a Doc's phrases as Spans.

Their leaves are tokens. So a phrase that starts or ends inside a token, as in the
German `im`, has only the tokens that are wholly its own.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from ..errors import XlingError
from ..extensions import BRACKETS, Attributes, set_extensions
from ..formats.bracket_docs import NO_TAG, brackets_of, count_words, read_phrases
from ..formats.brackets import format_tree
from ..structures.phrases import Chain, PhraseTree, chains, moved, unchained

Edges = tuple[int, int]  # in a sentence's tokens


class _Tree(NamedTuple):
    """A sentence's constituents: itself, its phrases and its tokens that have words."""

    labels: dict[Edges, Chain]  # top down and from the left
    parents: dict[Edges, Edges]
    leaves: list[int]

    def below(self, top: Edges) -> Iterator[Edges]:
        """With itself."""
        return ((i, j) for i, j in self.labels if top[0] <= i and j <= top[1])


class _Place(NamedTuple):
    sentence: Span
    tree: _Tree
    edges: Edges

    def span(self, edges: Edges) -> Span:
        return self.sentence[edges[0] : edges[1]]


def labels(span: Span) -> Chain:
    place = _find(span)
    return place.tree.labels[place.edges]


def parent(span: Span) -> Span | None:
    place = _find(span)
    above = place.tree.parents.get(place.edges)
    return above and place.span(above)


def children(span: Span) -> Iterator[Span]:
    place = _find(span)
    pairs = place.tree.parents.items()
    return (place.span(edges) for edges, above in pairs if above == place.edges)


def constituents(span: Span) -> Iterator[Span]:
    place = _find(span)
    return map(place.span, place.tree.below(place.edges))


def parse_string(span: Span) -> str:
    sentence, tree, (start, stop) = _find(span)
    tokens = [sentence[i] for i in tree.leaves if start <= i < stop]
    rank = {token.i - sentence.start: k for k, token in enumerate(tokens)}
    phrases = unchained(
        (rank[i], rank[j - 1] + 1, tree.labels[i, j])
        for i, j in tree.below((start, stop))
        if tree.labels[i, j]
    )
    words = [token.text for token in tokens]
    tags = [token.tag_ or token.pos_ or NO_TAG for token in tokens]
    needs_top = len(tokens) > 1 and not tree.labels[start, stop]
    return format_tree(PhraseTree(words, tags, phrases), needs_top)


def register_constituents() -> None:
    set_extensions(_ATTRIBUTES, force=True)


def _find(span: Span) -> _Place:
    """Whitespace at the span's ends is no part of it."""
    doc = span.doc
    has_sentences = len(span) and doc.has_annotation("SENT_START")
    sentence = span[0].sent if has_sentences else doc[:]
    brackets = tuple(map(brackets_of, sentence))
    if set(brackets) == {None}:
        raise XlingError("This sentence has no phrases: `span_parser` has not run.")
    if not (tree := _tree(brackets)).leaves:  # a blank text is one empty constituent
        whole = 0, len(sentence)
        return _Place(sentence, tree._replace(labels={whole: ()}), whole)
    start, stop = span.start - sentence.start, span.end - sentence.start
    own = [i for i in tree.leaves if start <= i < stop]
    if not own or stop > len(sentence) or (own[0], own[-1] + 1) not in tree.labels:
        raise XlingError(f"{span.text[:80]!r} is not a constituent.")
    return _Place(sentence, tree, (own[0], own[-1] + 1))


@lru_cache(maxsize=4)  # a walk through a tree asks for the same one many times
def _tree(brackets: tuple[str | None, ...]) -> _Tree:
    # For each gap between words: the token where a phrase starts there, or stops.
    starts: list[int] = []
    stops, leaves = [0], list[int]()
    for i, own in enumerate(brackets):
        if own is None and leaves:  # a further part of a token that was split
            stops[-1] = i + 1
            leaves.append(i)
        elif words := count_words(own):
            starts += [i] * (len(stops) - len(starts))  # with those inside the last
            stops += [stops[-1]] * (words - 1) + [i + 1]
            leaves.append(i)
    starts += [len(brackets)] * (len(stops) - len(starts))
    found = chains(moved(read_phrases(brackets)[1], starts, stops))
    spans = {*found, *((i, i + 1) for i in leaves)}
    spans |= {(leaves[0], leaves[-1] + 1)} if leaves else set()
    ordered, parents = sorted(spans, key=lambda span: (span[0], -span[1])), {}
    path: list[Edges] = []
    for span in ordered:
        while path and path[-1][1] < span[1]:
            path.pop()
        if path:
            parents[span] = path[-1]
        path.append(span)
    return _Tree({span: found.get(span, ()) for span in ordered}, parents, leaves)


def _of_token(getter: Callable[[Span], Any], token: Token) -> Any:
    return getter(token.doc[token.i : token.i + 1])


_ATTRIBUTES: Attributes = {(Token, BRACKETS): {"default": None}}
_ATTRIBUTES |= {
    (Span, getter.__name__): {"getter": getter}
    for getter in (parse_string, labels, children, constituents, parent)
}
_ATTRIBUTES |= {
    (Token, getter.__name__): {"getter": partial(_of_token, getter)}
    for getter in (parse_string, labels, parent)
}
