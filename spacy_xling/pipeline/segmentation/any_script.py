"""Corrects spaCy's neutral rules, which suit English, by what most languages do."""

from collections.abc import Container, Iterator

import regex

from .typography import Tidied, outside_addresses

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
    r"(?<![\w'’])['‘‚](?=\S)(?:(?!\s['‘‚]\w)[^\n]){1,300}?(?<=\S)['’‘](?!\w)"
)
_FIRST_IN_WORD = regex.compile(r"(?<![\w'’])['‘’](?=\p{Ll}|\p{Lu}\b)")
_LAST_IN_WORD = regex.compile(rf"(?<={_LETTER})['’](?![\w'’])")

# A cut falls on both sides of these. spaCy's rules know the letters of some scripts.
_OWN_TOKEN = regex.compile(
    rf"(?V1)(?<={_LETTER}),(?={_LETTER})"
    r"|(?<=(?<![\w.])(?:\p{Ll}\p{M}*|\p{Lu}){3,30})\.(?![\w.])"
    r"|[\p{P}&&[\u3000-\u303f\uff00-\uffef]](?!(?<=\d[，．：])\d)"
    rf"|(?<={_LETTER})\|++(?!\w)"
)
_ELISION = regex.compile(r"՚(?=\p{L})")  # Armenian's apostrophe

_INDIC = r"[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}]"
# Marks that end a sentence in one script, though Unicode does not say so.
_LOCAL_STOP = regex.compile(
    r":(?<=\p{Armenian}[\p{Pe}\p{Pf}]{0,2}:)(?!\d)"
    r"|;(?<=\p{Greek} ?;)"
    r"|፡፡|::(?<=\p{Ethiopic} ?::)"
    rf"|\|(?<={_INDIC} ?\|)\|?"
    r"|[།༎](?<=[\p{L}\p{M}]་? ?.)(?: ?[།༎])*+"
)
_STOP_BEFORE_LETTER = regex.compile(r"।(?=\p{L})")
# Burmese's comma, which Unicode takes for a stop, and the stop of a title.
_NO_STOP = regex.compile(rf"၊|\.(?<={_TITLE}\.)")
_ELIDED_START = regex.compile(r"['’]\p{Ll} (?=\p{Lu})")  # the next word has the capital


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


def with_plain_stops(text: Tidied) -> Tidied:
    """With marks that an untrained splitter reads rightly. The danda is its stop."""
    text = text.edited([m.span() for m in _NO_STOP.finditer(text.text)], ",")
    text = text.edited([m.span() for m in _LOCAL_STOP.finditer(text.text)], "।")
    lost = _STOP_BEFORE_LETTER.finditer(text.text)
    text = text.edited([(m.end(), m.end()) for m in lost], " ")
    letters = list(text.text)
    for match in _ELIDED_START.finditer(text.text):
        letters[match.start() + 1] = "A"
    return Tidied("".join(letters), text.offsets)


def _joined(text: str) -> Iterator[int]:
    """An apostrophe at a word's edge is a letter, unless two enclose a quotation."""
    for mark in _INSIDE_WORD.finditer(text):
        yield from mark.span()
    for token in _ONE_TOKEN.finditer(text):
        yield from range(token.start() + 1, token.end())
    quotes = {at for quote in _QUOTATION.finditer(text) for at in quote.span()}
    yield from (
        m.end() for m in _FIRST_IN_WORD.finditer(text) if m.start() not in quotes
    )
    yield from (
        m.start() for m in _LAST_IN_WORD.finditer(text) if m.end() not in quotes
    )
