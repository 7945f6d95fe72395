"""What counts as a letter, and as the same letter, in any script."""

import unicodedata
from functools import lru_cache

import regex

# Letters, digits and marks in a shape that a typesetter chose: Arabic's positional
# forms and its stretching stroke, ligatures, and wide, narrow or styled letters.
PRESENTATION = regex.compile(
    r"(?V1)[[\p{dt=Initial}\p{dt=Medial}\p{dt=Final}\p{dt=Isolated}\p{dt=Font}"
    r"\p{dt=Wide}\p{dt=Narrow}\ufb00-\ufb4f]&&[\p{L}\p{N}]]"
    r"|\u0640(?<=[\p{L}\p{M}]\u0640)"
)
_DIACRITIC = regex.compile(r"(?V1)[\P{ccc=0}--\p{InSC=Vowel_Dependent}]")
# The last is the dot that a capital İ leaves on its small letter.
_NOT_SPELLING = regex.compile(
    r"[^\p{L}\p{M}\p{N}]|[\p{Default_Ignorable_Code_Point}\p{Me}]|(?<=i)\u0307"
)


def plain_letters(text: str) -> str:
    """In NFC, with ordinary letters in place of their presentation forms."""
    if text.isascii():
        return text
    plain = PRESENTATION.sub(lambda found: plain_letter(found[0]), text)
    return unicodedata.normalize("NFC", plain)


@lru_cache(maxsize=4096)
def plain_letter(char: str) -> str:
    """For a match of `PRESENTATION`. It may stand for several letters, or for none."""
    return unicodedata.normalize("NFKC", char).replace(" ", "").replace("\u0640", "")


def is_letter(char: str) -> bool:
    """Unlike `str.isalpha`, it counts vowel signs and tone marks."""
    return unicodedata.category(char)[0] in "LM"


def is_spelt(word: str) -> bool:
    """Whether it has letters, and nothing else."""
    return bool(word) and all(map(is_letter, word))


def is_word_char(char: str) -> bool:
    """A letter or a digit."""
    return unicodedata.category(char)[0] in "LMN"


def small(text: str) -> str:
    """In small letters, and as long as it was."""
    return text.replace("İ", "i").lower()


def without_diacritics(text: str) -> str:
    """An abugida's vowel signs stay, since no writer leaves those out."""
    return _DIACRITIC.sub("", unicodedata.normalize("NFD", text))


def sentence_key(text: str) -> str:
    """Equal for sentences that differ only in case, spacing and punctuation."""
    return plain_letters(_NOT_SPELLING.sub("", plain_letters(text).casefold()))
