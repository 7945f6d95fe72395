"""Properties of characters, in no particular language."""

from functools import lru_cache

import regex

from ...letters import is_letter

# Scripts that put no spaces between words.
UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
WORD = regex.compile(r"[\p{L}\p{M}]+")
GRAPHEME = regex.compile(r"\X")
_SOUND = regex.compile(r"[\p{Alphabetic}\d]")
_RUN = regex.compile(r"(.)\1\1+")


@lru_cache(maxsize=20_000)
def kind(char: str) -> str:
    """`A`, `a` or `0`; `w` in a script without spaces; else the character itself."""
    if UNSPACED.match(char):
        return "w"
    if char.isupper():
        return "A"
    if char.isdigit():
        return "0"
    return "a" if is_letter(char) else char


@lru_cache(maxsize=20_000)
def shape(text: str) -> str:
    """The kinds of a text's characters, with runs cut to two: `Dr.` is `Aa.`."""
    kinds = "".join(map(kind, text))
    return _RUN.sub(r"\1\1", kinds)


@lru_cache(maxsize=20_000)
def length(word: str) -> int:
    """Its letters, vowel signs and digits. An accent or a tone mark adds nothing."""
    return len(_SOUND.findall(word))


def is_caseless(char: str) -> bool:
    """Whether it is a letter that looks the same at a sentence's start."""
    return char.isalpha() and char.title() == char.lower()


def is_small(char: str) -> bool:
    """Whether it would be another letter at a sentence's start. Georgian's are not."""
    return char.islower() and char.title() != char
