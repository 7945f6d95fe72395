"""The custom attributes on Doc, Span and Token."""

from collections.abc import Iterable
from statistics import geometric_mean
from typing import Any

from spacy.tokens import Doc, Span, Token

PROBABILITIES = ("head_prob", "dep_prob", "pos_prob")

# Keys of Doc.user_data.
LANGUAGE = "xling_lang"  # the tagger's language ID for this Doc
WEIGHT = "xling_weight"  # scales the loss of every word in this Doc
TRANSLATION = "xling_translation"  # the words of a pool sentence's translation
TRANSLATION_TAGS = "xling_translation_tags"  # and their UPOS, once it is tagged
GIVEN_WORDS = "xling_given_words"  # the tokens are syntactic words already


def _words(token: Token) -> list[dict[str, Any]]:
    return [dict(word) for word in token._.xling_words or ()]


def _confidence(span: Span) -> float | None:
    probs = [token._.head_prob for token in span if not token.is_space]
    if not probs or None in probs:
        return None
    return geometric_mean(probs) if all(probs) else 0.0


for _name in (*PROBABILITIES, "xling_words"):
    Token.set_extension(_name, default=None, force=True)
Token.set_extension("words", getter=_words, force=True)
Span.set_extension("confidence", getter=_confidence, force=True)


def _keys(doc: Doc, name: str) -> list[Any]:
    """Where spaCy keeps a token's attribute. `Token._` takes ten times as long."""
    return [("._.", name, offset, None) for offset in doc.to_array("IDX").tolist()]


def get_column(doc: Doc, name: str) -> list[Any]:
    """One of our attributes, for every token."""
    return list(map(doc.user_data.get, _keys(doc, name)))


def set_column(doc: Doc, name: str, values: Iterable[Any]) -> None:
    doc.user_data.update(zip(_keys(doc, name), values, strict=True))


def mark_as_words(doc: Doc) -> Doc:
    """Say that a Doc's tokens are syntactic words, never to be expanded."""
    doc.user_data[GIVEN_WORDS] = True
    return doc
