"""Corrects spaCy's rules, which suit English, by what most languages do."""

from collections.abc import Container, Iterator
from itertools import pairwise

import regex

from .characters import WORD, is_caseless
from .local_stops import BARS, COLONS, VERSE_NUMBER
from .typography import outside_addresses

_LETTER = r"[\p{L}\p{M}]"
_CASED = r"[\p{Lu}\p{Ll}]\p{M}*"
# A short word with a capital and no vowel, such as `Dr`.
_TITLE = r"(?<![\w.'’\-])[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,2}"

# No cut falls beside these marks.
_INSIDE_WORD = regex.compile(
    rf"(?<={_CASED})(?:-(?={_CASED})|:(?=\p{{Ll}}))"
    rf"|(?<={_LETTER})['’](?={_LETTER})"
    r"|(?<=\p{Ethiopic})/(?=\p{Ethiopic})"
)
_MARKED_WORD = regex.compile(r"\b\w++(?:['’\-]\w*+)++")
# No cut falls inside these.
_ONE_TOKEN = regex.compile(rf"``|,,|(?<=\p{{Ethiopic}} ?)::|{_TITLE}\.(?= )")
_QUOTATION = regex.compile(
    r"(?<![\w'’])['‘‚](?=\S)(?:(?!\s['‘‚]\w)[^\n]){1,300}?(?<=\S)"
    r"(?:['’]|‘(?<!(?<!\w)‘[^\n]{1,300}))(?!\w)"
)
_FIRST_IN_WORD = regex.compile(r"['‘’](?<![\w'’].)(?=\p{Ll}|\p{Lu}\p{M}*\b)")
_LAST_IN_WORD = regex.compile(rf"['’](?<={_LETTER}.)(?![\w'’])")

# A cut falls on both sides of these. spaCy's rules know the letters of some scripts.
_OWN_TOKEN = regex.compile(
    rf"(?V1)(?<={_LETTER}),(?={_LETTER})"
    r"|(?<=(?<![\w.])(?:[\p{Ll}\p{Lu}]\p{M}*){3,30})\.(?![\w.])"
    r"|[\p{P}&&[\u3000-\u303f\uff00-\uffef]](?!(?<=\d[，．：])\d)"
    rf"|(?<={_LETTER})\|++(?!\w)"
)
_ELISION = regex.compile(r"՚(?=\p{L})")  # Armenian's apostrophe

# These hold whatever patterns spaCy has for the language.
_ALWAYS_INSIDE = regex.compile(
    r"/(?<=\p{Ethiopic}/)(?=\p{Ethiopic})(?:(?<=\b\w{1,3}/)|(?=\w{1,2}\b))"
    rf"|[‘`](?<={_LETTER}.)(?=\p{{L}})"
    r"|[.,](?<=\d.)(?=\d)(?![0-9])"  # spaCy takes other scripts' digits for letters
    r"|[\"״](?<=\p{Hebrew}.)(?=\p{Hebrew}\b)"
)
# A turned comma is a letter in Uzbek, and stands for the okina in Polynesia.
_TURNED_COMMA = regex.compile(rf"‘(?<={_LETTER}‘)(?![\w‘])|`(?<=[og]`)(?<!`\w*`)")
_OKINA = regex.compile(r"‘(?<![\w‘]‘)(?=[AEIOUĀĒĪŌŪ]\p{Ll})")
_STOP = regex.compile(rf"(?=[:፡|।॥/])(?:{VERSE_NUMBER}|{BARS}|{COLONS})")
_BRACKETED = regex.compile(r"[(\[](?P<inside>[\w\-'’]{1,40})[)\]]")
_WORD_BEFORE = regex.compile(rf"(?r){_LETTER}+")
_AFFIX = regex.compile(
    r"(?V1)-?(?:[[\p{Ll}\p{Lo}]--\p{Hangul}]\p{M}*){1,5}-?|\p{Lu}\p{Ll}{0,4}-?"
)


def corrected(text: str, cuts: set[int], special_cases: Container[str]) -> set[int]:
    """The offsets at which tokens start, given spaCy's."""
    cuts = set(cuts)
    for mark in outside_addresses(_OWN_TOKEN, text):
        word = text[max(mark.start() - 30, 0) : mark.end()].split()[-1]
        if word not in special_cases:
            cuts.update(mark.span())
    cuts.update(mark.end() for mark in _ELISION.finditer(text))
    joined = set(_joined(text))
    for word in _MARKED_WORD.finditer(text):
        if word.group() in special_cases:
            joined.difference_update(range(*word.span()))
    return cuts - joined


def corrected_for_all(text: str, cuts: set[int], is_neutral: bool) -> set[int]:
    """The same, for what no language's patterns cut rightly."""
    cuts = set(cuts)
    for mark in _ALWAYS_INSIDE.finditer(text):
        cuts.difference_update(mark.span())
    if "‘" in text or "`" in text:
        quotes = _quotes(text)
        ends = (m for m in _TURNED_COMMA.finditer(text) if m.end() not in quotes)
        cuts.difference_update(m.start() for m in ends)
        starts = (m for m in _OKINA.finditer(text) if m.start() not in quotes)
        cuts.difference_update(m.end() for m in starts if is_neutral)
    for start, end in (*_stops(text), *_bracketed(text, cuts)):
        cuts.difference_update(range(start, end))
        cuts.update((start, end))
    return cuts


def _stops(text: str) -> Iterator[tuple[int, int]]:
    """The tokens of stops that are typed with other marks, and of a verse's number."""
    for stop in outside_addresses(_STOP, text):
        if stop["number"]:
            yield from map(stop.span, ("opens", "number", "closes"))
        else:
            yield stop.span()


def _bracketed(text: str, cuts: set[int]) -> Iterator[tuple[int, int]]:
    """The tokens of a word of which spaCy cuts off one bracket and not the other.

    With an affix, as in `(re)read`, the word is one token. Else each bracket is one.
    """
    for match in outside_addresses(_BRACKETED, text):
        start, end = match.span()
        before = _WORD_BEFORE.match(text, max(start - 60, 0), start)
        after = WORD.match(text, end, end + 60)
        if not (before or after):
            continue
        edges = {start, start + 1, end - 1, end}
        if edges <= cuts:
            continue
        inside = match["inside"]
        word = (before or after).group()
        is_affix = _AFFIX.fullmatch(inside) and not (before and inside[0].isupper())
        if is_affix and is_caseless(inside.strip("-")[0]) == is_caseless(word[0]):
            yield before.start() if before else start, after.end() if after else end
        else:
            yield from pairwise(sorted(edges))


def _quotes(text: str) -> set[int]:
    """The edges of quotations in single marks."""
    return {at for quote in _QUOTATION.finditer(text) for at in quote.span()}


def _joined(text: str) -> Iterator[int]:
    """An apostrophe at a word's edge is a letter, unless two enclose a quotation."""
    for mark in _INSIDE_WORD.finditer(text):
        yield from mark.span()
    for token in _ONE_TOKEN.finditer(text):
        yield from range(token.start() + 1, token.end())
    quotes = _quotes(text)
    yield from (
        m.end() for m in _FIRST_IN_WORD.finditer(text) if m.start() not in quotes
    )
    yield from (
        m.start() for m in _LAST_IN_WORD.finditer(text) if m.end() not in quotes
    )
