"""Properties of characters, in no particular language."""

import unicodedata
from functools import lru_cache

import regex

# Scripts that put no spaces between words.
UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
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
    return "a" if unicodedata.category(char)[0] in "LM" else char


@lru_cache(maxsize=20_000)
def shape(text: str) -> str:
    """The kinds of a text's characters, with runs cut to two: `Dr.` is `Aa.`."""
    kinds = "".join(map(kind, text))
    return _RUN.sub(r"\1\1", kinds)


def composed(text: str) -> tuple[str, list[int] | range]:
    """The text in NFC, and the offset in `text` of each of its offsets."""
    if unicodedata.is_normalized("NFC", text):
        return text, range(len(text) + 1)
    parts: list[str] = []
    offsets: list[int] = []
    for cluster in regex.finditer(r"\s|\X", text):
        start, end = cluster.span()
        parts.append(unicodedata.normalize("NFC", cluster.group()))
        offsets.extend(min(start + i, end - 1) for i in range(len(parts[-1])))
    return "".join(parts), [*offsets, len(text)]
