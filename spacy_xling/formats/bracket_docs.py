"""Between phrase-structure trees and Docs, whether of words or of written tokens.

Each token keeps the brackets around its own words, with a star for a word: `(S (NP *`
for "The" and `*)` for "ferry". A multi-word token has several stars, and a blank one
has none. So the trees go wherever spaCy takes a token's attributes, and no more is
stored.
"""

import re
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..columns import set_column, token_key
from ..doc_arrays import one_sentence
from ..errors import XlingError
from ..extensions import BRACKETS, is_blank, mark_as_words, token_words
from ..structures.phrases import Phrase, PhraseTree, edges
from .brackets import TOP, unescape

NO_TAG = "X"

_SYMBOL = re.compile(r"\((\S+)|(\*)|\)")


def tree_to_doc(vocab: Vocab, tree: PhraseTree, *, phrases: bool = True) -> Doc:
    """A Doc of the tree's words. With `phrases`, it has those and the tags too."""
    words = list(map(unescape, tree.words))
    tags = tree.tags if phrases else None
    doc = Doc(vocab, words, spaces=[True] * len(words), tags=tags)
    if phrases:
        set_phrases(doc, [(len(words), tree.phrases)])
    return one_sentence(mark_as_words(doc))


def set_phrases(doc: Doc, sentences: Iterable[tuple[int, list[Phrase]]]) -> None:
    """For a Doc of words, from each sentence's length and its phrases."""
    brackets = (
        "".join(f"({label} " for label in opening) + "*" + ")" * closing
        for length, phrases in sentences
        for opening, closing in edges([Phrase(0, length, TOP), *phrases], length)
    )
    set_column(doc, BRACKETS, brackets)


def brackets_of(token: Token) -> str | None:
    """A merged token finds those of its parts. The later parts of a split have None."""
    data, start = token.doc.user_data, token.idx
    parts = [data.get(token_key(BRACKETS, start + i)) for i in range(len(token))]
    return None if set(parts) == {None} else "".join(filter(None, parts))


def read_phrases(brackets: Iterable[str | None]) -> tuple[list[Phrase], list[Phrase]]:
    """The sentences and the phrases in some tokens' brackets, counted in words."""
    found: list[Phrase] = []
    roots, stack, words = set(), list[int](), 0
    for label, word in _SYMBOL.findall("".join(filter(None, brackets))):
        if label:
            if not stack:
                roots.add(len(found))
            stack.append(len(found))
            found.append(Phrase(words, words, label))
        elif not stack:
            raise _not_whole()
        elif word:
            words += 1
        else:
            place = stack.pop()
            found[place] = found[place]._replace(stop=words)
    if stack or any(found[place].label != TOP for place in roots):
        raise _not_whole()
    phrases = [phrase for place, phrase in enumerate(found) if place not in roots]
    return [found[place] for place in sorted(roots)], phrases


def count_words(brackets: str | None) -> int:
    return sum(bool(word) for _, word in _SYMBOL.findall(brackets or ""))


def to_tree(span: Span | Doc) -> PhraseTree:
    """Whole parsed sentences as one tree over UD's words."""
    words, tags = zip(*_tagged_words(span))
    roots, phrases = read_phrases(map(brackets_of, span))
    if not roots or roots[-1].stop != len(words):
        raise _not_whole()
    return PhraseTree(list(words), list(tags), phrases)


def _tagged_words(span: Span | Doc) -> Iterator[tuple[str, str]]:
    for token in span:
        if words := token_words(token):
            yield from ((word["form"], word["upos"] or NO_TAG) for word in words)
        elif not is_blank(token):
            yield token.text, token.tag_ or token.pos_ or NO_TAG


def _not_whole() -> XlingError:
    return XlingError(
        "These tokens do not have whole trees of phrases. Their sentences were cut or "
        "joined after `span_parser` ran: parse them again."
    )
