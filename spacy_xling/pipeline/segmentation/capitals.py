"""Reads text in capitals as if it were written in the ordinary way."""

from collections.abc import Collection, Iterable, Mapping

import regex

from ...letters import small
from .characters import WORD, length

LEAST_WORDS = 4  # of a passage in capitals that shares its line with other text
LONG_WORD = 5  # letters. A passage has such a word, unlike a list of acronyms.

_NO_SMALL = regex.compile(r"(?V1)\p{Lu}[^[\p{Ll}\p{Lo}]--ß]{2,}+")
_WHOLE_WORDS = regex.compile(r"(?s)\b\w.*(?<!\w(?=\w))")
_LINE_START = regex.compile(r"(?<=(?:^|\n)\P{L}{0,20})")
_LINE_END = regex.compile(r"(?<=\n\P{L}{0,20})|$")
_PIECE = regex.compile(r"\w++(?:[.'’/\-]\w++)*+['’]?\.?")
_INITIALS = regex.compile(r"(?:\p{Lu}\p{M}*+\.)++")


def passages(text: str) -> list[tuple[int, int]]:
    """The spans that are all in capitals: whole lines, or several words on end."""
    found = []
    for run in _NO_SMALL.finditer(text):
        start, end = run.span()
        is_line = _LINE_END.match(text, end) and _LINE_START.match(text, start)
        if not is_line:
            sizes = [length(word) for word in WORD.findall(run.group())]
            if sum(size > 1 for size in sizes) < LEAST_WORDS or max(sizes) < LONG_WORD:
                continue
        if words := _WHOLE_WORDS.search(text, start, end + 1):
            found.append((words.start(), min(words.end(), end)))
    return found


def spellings(cases: Iterable[str], common_words: Collection[str]) -> dict[str, str]:
    """The special cases by their small letters, but not `So.` if `so` is common."""
    return {
        small(case): case
        for case in sorted(cases)
        if case.islower() or small(case).rstrip(".") not in common_words
    }


def in_ordinary_case(text: str, known: Mapping[str, str]) -> str:
    """As long as the text. Passages get small letters, but for `known` and initials."""

    def respelled(piece: regex.Match) -> str:
        word = small(piece.group())
        if _INITIALS.fullmatch(piece.group()) and length(word) == 1:
            return piece.group()
        if word in known:
            return known[word]
        return piece.group() if _INITIALS.fullmatch(piece.group()) else word

    parts: list[str] = []
    done = 0
    for start, end in passages(text):
        parts += text[done:start], _PIECE.sub(respelled, text[start:end])
        done = end
    return "".join(parts) + text[done:]
