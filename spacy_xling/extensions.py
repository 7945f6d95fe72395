"""The custom attributes on Doc, Span and Token.

spaCy keeps a token's values under its offset in the text, and leaves them there when
tokens are merged. So a merged token finds those of its parts inside its own stretch.
"""

import warnings
from collections.abc import Iterable
from functools import partial
from statistics import geometric_mean
from typing import Any

from spacy.tokens import Doc, Span, Token

from .columns import is_of_token, token_key
from .letters import is_spelt
from .ud import word_form

PROBABILITIES = ("head_prob", "dep_prob", "pos_prob")
WORDS = "words"
STORED_WORDS = "xling_words"  # their name in the DocBins of version 0.1
# A tag's number, and how far to trust it. It goes from the tagger to the parser alone.
GUESS = "xling_guess"
TAG_WEIGHT = "xling_tag_weight"  # of its tag's loss, in a round's selection
BRACKETS = "xling_brackets"  # those around a token's words: see formats/bracket_docs.py
TOKEN_ATTRIBUTES = (*PROBABILITIES, WORDS, STORED_WORDS, BRACKETS)

# Keys of Doc.user_data.
LANGUAGE = "xling_lang"  # the tagger's language ID for this Doc
WEIGHT = "xling_weight"  # scales the loss of every word in this Doc
TRANSLATION = "xling_translation"  # the words of a pool sentence's translation
TRANSLATION_TAGS = "xling_translation_tags"  # and their UPOS, once it is tagged
SUBTYPES = "xling_subtypes"  # the subtypes that this Doc's treebank marks
GIVEN_WORDS = "xling_given_words"  # the tokens are syntactic words already

Word = dict[str, Any]
Attributes = dict[tuple[Any, str], dict[str, Any]]  # by their class and name


def token_words(token: Token) -> list[Word]:
    """`Token._.words`. The parts of a token that was split have none."""
    doc, start = token.doc, token.idx
    first = _stored_words(doc, start)
    if first is None:
        return []
    if len(first) == 1 and first[0]["form"] == token.text:
        return [dict(first[0])]
    if token.i + 1 < len(doc) and _stored_words(doc, token.nbor().idx) is None:
        return []
    parts = (_stored_words(doc, start + i) or () for i in range(len(token)))
    return [dict(word) for part in parts for word in part]


def set_token_words(token: Token, words: Iterable[Word]) -> None:
    """`Doc.from_json` sets those of a merged token part by part, so they add up."""
    words, key = tuple(words), token_key(WORDS, token.idx)
    earlier = tuple(token.doc.user_data.get(key, ()))
    if earlier and earlier[0].get("form") != token.text:
        last = earlier[-1].get("id", 0)
        follows = words[0].get("id") == last + 1 if words else not is_spelt(token.text)
        words = earlier + words if follows else words
    token.doc.user_data[key] = words


def probability(name: str, token: Token) -> float | None:
    """That of the token's highest word, unless another value was set."""
    value = token.doc.user_data.get(token_key(name, token.idx))
    words = token_words(token)
    own = [word.get(name) for word in words]
    if not all(map(word_form, (token.text[0], token.text[-1]))):
        own.append(1.0)  # that of whitespace that was merged in
    if words and len(own) > 1 and value in own:
        return _highest(token, words).get(name)
    return value


def confidence(span: Span) -> float | None:
    """`Span._.confidence`."""
    probs: list[Any] = [probability("head_prob", t) for t in span if not is_blank(t)]
    if not probs or None in probs:
        return None
    return geometric_mean(probs) if all(probs) else 0.0


def is_blank(token: Token) -> bool:
    """Whether it is whitespace, or invisible and not given as a word."""
    return token.is_space or not (word_form(token.text) or has_given_words(token.doc))


def has_given_words(doc: Doc) -> bool:
    return bool(doc.has_unknown_spaces or doc.user_data.get(GIVEN_WORDS))


def mark_as_words(doc: Doc) -> Doc:
    """Say that a Doc's tokens are syntactic words, never to be expanded."""
    doc.user_data[GIVEN_WORDS] = True
    return doc


def is_ours(key: Any) -> bool:
    """Whether a key of `Doc.user_data` holds one of our tokens' attributes."""
    return is_of_token(key) and key[1] in TOKEN_ATTRIBUTES


def register(force: bool = False) -> None:
    """Without `force`, a name that another package has taken is left to it.

    spaCy imports us for every pipeline, so only our components may insist.
    """
    set_extensions(_ATTRIBUTES, force)


def set_extensions(attributes: Attributes, force: bool) -> None:
    for (kind, name), options in attributes.items():
        if kind.has_extension(name):
            if not force or kind.get_extension(name)[2] is options.get("getter"):
                continue
            message = f"spacy_xling replaces the attribute {kind.__name__}._.{name}."
            warnings.warn(message, stacklevel=3)
        kind.set_extension(name, force=True, **options)


def _stored_words(doc: Doc, offset: int) -> Any:
    data = doc.user_data
    return data.get(token_key(WORDS, offset), data.get(token_key(STORED_WORDS, offset)))


def _highest(token: Token, words: list[Word]) -> Word:
    """The one that hangs from the token's head."""
    above = token_words(token.head) if token.head != token else [{"id": 0}]
    heads = {word.get("id") for word in above}
    return next((word for word in words if word.get("head") in heads), words[0])


def _set_probability(name: str, token: Token, value: float | None) -> None:
    token.doc.user_data[token_key(name, token.idx)] = value


def _span_confidence(span: Span) -> float | None:
    """Other packages use this name too, for a value that they set."""
    key = "._.", "confidence", span.start_char, span.end_char
    data: Any = span.doc.user_data
    return data[key] if key in data else confidence(span)


_ATTRIBUTES: Attributes = {
    (Token, name): {
        "getter": partial(probability, name),
        "setter": partial(_set_probability, name),
    }
    for name in PROBABILITIES
}
_ATTRIBUTES[Token, WORDS] = {"getter": token_words, "setter": set_token_words}
_ATTRIBUTES[Token, STORED_WORDS] = {"default": None}
_ATTRIBUTES[Span, "confidence"] = {"getter": _span_confidence}

register()
