"""The inventories of Universal Dependencies, version 2."""

import re
import unicodedata

# fmt: off
UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
    "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)
RELATIONS = (
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf",
    "compound", "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl",
    "fixed", "flat", "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod",
    "obj", "obl", "orphan", "parataxis", "punct", "reparandum", "vocative", "xcomp",
)
# The features that the official scorer compares.
FEATURES = frozenset((
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign",
    "Gender", "Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss",
    "PronType", "Reflex", "Tense", "VerbForm", "Voice",
))
# fmt: on

ROOT = "ROOT"  # on a Doc; CoNLL-U has "root"

# Soft hyphens, zero-width spaces and marks of direction, which only steer the layout.
# The zero-width joiner and non-joiner are not among them, since they change a spelling.
INVISIBLE = re.compile(
    "[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]+"
)


def universal(relation: str) -> str:
    """Strip a relation's subtype: `nmod:poss` is `nmod`."""
    return relation.partition(":")[0]


def nfc(text: str) -> str:
    """The text in Unicode's composed form, which UD requires."""
    return unicodedata.normalize("NFC", text)


def word_form(text: str) -> str:
    """In NFC, and without invisible characters. It is empty if the text is blank."""
    return nfc(INVISIBLE.sub("", text)).strip()


def unspaced(text: str) -> str:
    """The same without any whitespace, so that two tokenisations compare equal."""
    return word_form("".join(text.split()))


def word_forms(texts: list[str]) -> list[str]:
    """`word_form` for many. Any part of a text in NFC is in NFC too."""
    joined = "".join(texts)
    is_tidy = unicodedata.is_normalized("NFC", joined) and not INVISIBLE.search(joined)
    return list(map(str.strip if is_tidy else word_form, texts))
