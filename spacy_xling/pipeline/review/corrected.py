"""A pipeline's metadata holds a hash of each corrected sentence that it learned."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from spacy.language import Language

from ...files import fingerprint
from ...formats.sentence import Sentence
from ...letters import sentence_key
from ...ud import nfc


@dataclass(frozen=True)
class Corrected:
    """A set of sentences, of which it has only the hashes."""

    hashes: frozenset[str] = frozenset()
    loose: frozenset[str] = frozenset()  # those of them that ignore combining marks

    @classmethod
    def of(cls, nlp: Language) -> Self:
        """A pipeline that names no loose hashes was stored when all were loose."""
        stored = nlp.meta.get("xling", {})
        hashes = stored.get("corrected", ())
        return cls(frozenset(hashes), frozenset(stored.get("corrected_loose", hashes)))

    def __contains__(self, sentence: Sentence) -> bool:
        if sentence_hash(sentence) in self.hashes:
            return True
        return bool(self.loose) and _loose_hash(sentence) in self.loose

    def plus(self, sentences: Iterable[Sentence]) -> "Corrected":
        return Corrected(self.hashes.union(map(sentence_hash, sentences)), self.loose)

    def to_meta(self) -> dict[str, list[str]]:
        return {"corrected": sorted(self.hashes), "corrected_loose": sorted(self.loose)}


def remember(nlp: Language, sentences: Iterable[Sentence]) -> None:
    known = Corrected.of(nlp).plus(sentences)
    nlp.meta["xling"] = nlp.meta.get("xling", {}) | known.to_meta()


def sentence_hash(sentence: Sentence) -> str:
    """Stored models hold these, so what it gives must never change."""
    return fingerprint(sentence_key(sentence.text))[:12]


def _loose_hash(sentence: Sentence) -> str:
    return fingerprint("".join(filter(str.isalnum, nfc(sentence.text).casefold())))[:12]
