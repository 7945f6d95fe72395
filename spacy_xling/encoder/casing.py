"""Gives words in capitals the case that the encoder knows them in.

An encoder has seen little text in capitals, and cuts it into pieces of a letter or two.
Its vocabulary lists common pieces first, and so shows which spelling is the usual one.
"""

from collections.abc import Iterator, Sequence
from math import log

import regex

from ..letters import plain_letters, small
from ..ud import nfc
from .pieces import Vocabulary, word_pieces

HEADLINE_WORDS = 4  # the fewest that show a habit of starting each with a capital
FUNCTION_WORD = 3  # letters. A headline may leave such a word in lower case.
# What a spelling gains, in log-odds: that which a word has amid ordinary text, where
# capitals are often an acronym's, and lower case where capitals say nothing.
AS_WRITTEN = 6.0
SMALL = 1.0

_GREEK_VOWEL = regex.compile("[αεηιουω]")

Words = Sequence[str]


def recased(vocabulary: Vocabulary, words: Words) -> Words:
    """One sentence's words."""
    capitals = [i for i, word in enumerate(words) if word[:1].isupper()]
    if not (vocabulary.respells and capitals):
        return words
    in_small = [word for word in words if word[:1].islower()]
    is_headline = len(capitals) >= max(HEADLINE_WORDS, len(in_small) + 1) and all(
        len(word) <= FUNCTION_WORD for word in in_small
    )
    is_shouted = not in_small and all(words[i].isupper() for i in capitals)
    first = next((i for i, word in enumerate(words) if word[:1].isalnum()), 0)
    result = list(words)
    for i in capitals:
        if is_shouted or is_headline or (len(words[i]) > 1 and words[i].isupper()):
            bonus = 0.0 if is_shouted or is_headline else AS_WRITTEN
            result[i] = _usual(vocabulary, words[i], bonus, i == first)
    return result


def _usual(vocabulary: Vocabulary, word: str, bonus: float, is_first: bool) -> str:
    word = plain_letters(word)
    lower = list(_lower_cases(word))
    gains = dict.fromkeys((word[0] + form[1:] for form in lower), 0.0)
    gains |= {word: bonus} | dict.fromkeys(lower, SMALL)
    pieces = word_pieces(vocabulary, gains)
    # By Zipf's law, a piece's probability is about the inverse of its rank.
    best = min(
        gains, key=lambda form: sum(log(2 + i) for i in pieces[form]) - gains[form]
    )
    return word[0] + best[1:] if is_first else best


def _lower_cases(word: str) -> Iterator[str]:
    """Capitals hide Turkic's dotless i, German's ß and Greek's accent."""
    yield (lower := small(word))
    if "I" in word:
        yield small(word.replace("I", "ı"))
    if "SS" in word:
        yield lower.replace("ss", "ß")
    for vowel in list(_GREEK_VOWEL.finditer(lower))[-3:] if word.isupper() else ():
        yield nfc(f"{lower[: vowel.end()]}\u0301{lower[vowel.end() :]}")
