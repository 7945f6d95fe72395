"""A pipeline's metadata holds a hash of each corrected sentence that it learned."""

from collections.abc import Container, Iterable

from spacy.language import Language

from ...files import fingerprint
from ...formats.sentence import Sentence
from ...ud import sentence_key


def remembered(nlp: Language) -> set[str]:
    return set(nlp.meta.get("xling", {}).get("corrected", ()))


def remember(nlp: Language, sentences: Iterable[Sentence]) -> None:
    hashes = sorted(remembered(nlp).union(map(sentence_hash, sentences)))
    nlp.meta["xling"] = nlp.meta.get("xling", {}) | {"corrected": hashes}


def is_remembered(hashes: Container[str], sentence: Sentence) -> bool:
    return sentence_hash(sentence) in hashes


def sentence_hash(sentence: Sentence) -> str:
    """Stored models hold these, so what it gives must never change."""
    return fingerprint(sentence_key(sentence.text))[:12]
