"""The inventories of Universal Dependencies, version 2."""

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


def universal(relation: str) -> str:
    """Strip a relation's subtype: `nmod:poss` is `nmod`."""
    return relation.partition(":")[0]


def nfc(text: str) -> str:
    """The text in Unicode's composed form, which UD requires."""
    return unicodedata.normalize("NFC", text)
