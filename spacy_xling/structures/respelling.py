"""Respellings that make a sentence look like one of a language the encoder lacks.

A parser that has only seen words that the encoder knows is lost on any others. Noise in
the letters helps with close relatives (Aepli and Sennrich, 2022). A cipher leaves only
punctuation, capitals and lengths, which is all that a distant language offers.
"""

from collections import Counter
from collections.abc import Iterable
from random import Random

from ..letters import is_letter

LETTERS = 40  # the commonest of a language, from which new ones are drawn
NEIGHBOURS = 4  # a cipher exchanges letters among this many of similar frequency


def common_letters(words: Iterable[str]) -> list[str]:
    """In lower case, and with the most frequent first."""
    counts = Counter(char for word in words for char in word.lower() if is_letter(char))
    return [letter for letter, _ in counts.most_common(LETTERS)]


def misspelt(words: list[str], letters: list[str], random: Random) -> list[str]:
    """With a letter changed, added or dropped in some share of the words."""
    share = random.uniform(0.15, 0.85)

    def edited(word: str) -> str:
        places = [i for i, char in enumerate(word) if is_letter(char)]
        if not places or random.random() >= share:
            return word
        at = random.choice(places)
        old, new = word[at], letters[int(len(letters) * random.random() ** 2)]
        edits = [_cased_like(old, new), old + new] + [""] * (at > 0)
        return word[:at] + random.choice(edits) + word[at + 1 :]

    return list(map(edited, words))


def enciphered(words: list[str], letters: list[str], random: Random) -> list[str]:
    """With letters exchanged for one another, in the same way throughout."""
    key: dict[str, str] = {}
    for start in range(0, len(letters), NEIGHBOURS):
        group = letters[start : start + NEIGHBOURS]
        random.shuffle(group)
        key.update(zip(group, group[1:] + group[:1]))
    return [
        "".join(_cased_like(char, key.get(char.lower(), char)) for char in word)
        for word in words
    ]


def _cased_like(model: str, letter: str) -> str:
    return letter.upper() if model.isupper() else letter
