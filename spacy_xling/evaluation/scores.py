"""F1 scores in per cent, equal to those of UD's official scorer."""

import os.path
from collections.abc import Callable, Iterable

from ..errors import XlingError
from ..formats.conllu import Row, Sentence
from ..ud import FEATURES, universal, word_form
from .matching import PlacedWord, lay_out, match_words

Scores = dict[str, float]


def score(gold: Iterable[Sentence], system: Iterable[Sentence]) -> dict[str, Scores]:
    """Scores under the keys `with_punct` and `without_punct`.

    Punctuation is what the gold file tags PUNCT. For a system word that matches no
    gold word, its own tag decides.
    """
    truth, guess = lay_out(gold), lay_out(system)
    if truth.text != guess.text:
        at = len(os.path.commonprefix([truth.text, guess.text]))
        raise XlingError(
            f"The two files hold different text. After {truth.text[:at][-20:]!r}, gold "
            f"has {truth.text[at : at + 20]!r} and system {guess.text[at : at + 20]!r}."
        )
    match = {s: g for g, s in match_words(truth.words, guess.words)}

    def attached(g: PlacedWord, s: PlacedWord) -> bool:
        if "_" in (g.row.head, s.row.head):
            return False
        return g.head is None if s.head is None else match.get(s.head, s) is g.head

    tests: dict[str, Callable[[PlacedWord, PlacedWord], bool]] = {
        "words": lambda g, s: True,
        "upos": lambda g, s: g.row.upos == s.row.upos,
        "feats": lambda g, s: universal_features(g.row) == universal_features(s.row),
        "lemmas": lambda g, s: word_form(g.row.lemma) in ("_", word_form(s.row.lemma)),
        "uas": attached,
        "las": lambda g, s: attached(g, s) and _relation(g) == _relation(s),
    }

    def on_words(skip: str | None) -> Scores:
        expected = sum(word.row.upos != skip for word in truth.words)
        found = sum(match.get(word, word).row.upos != skip for word in guess.words)
        pairs = [(g, s) for s, g in match.items() if g.row.upos != skip]
        return {
            name: _f1(sum(test(*pair) for pair in pairs), expected, found)
            for name, test in tests.items()
        }

    extents = {
        name: _f1(len(set(expected) & set(found)), len(expected), len(found))
        for name, expected, found in (
            ("sentences", truth.sentences, guess.sentences),
            ("tokens", truth.tokens, guess.tokens),
        )
    }
    return {"with_punct": extents | on_words(None), "without_punct": on_words("PUNCT")}


def _f1(correct: int, expected: int, found: int) -> float:
    return 200 * correct / (expected + found) if correct else 0.0


def _relation(word: PlacedWord) -> str:
    return universal(word.row.deprel)


def universal_features(word: Row) -> set[str]:
    pairs = word.feats.split("|")
    return {pair for pair in pairs if pair.partition("=")[0] in FEATURES}
