"""How text is cut where spaCy's rules fail and a small POS corpus shows nothing.

Each default has features of its own. So a corpus can overrule it by showing that very
case, while nothing that was learned from other cases does.
"""

from collections.abc import Callable, Container, Iterator

import regex

from .abbreviations import Looks, is_roman, looks
from .characters import GRAPHEME, is_caseless, is_small, length, shape
from .guesses import SHORT
from .local_stops import URDU_INITIAL
from .seams import Seam
from .typography import BULLETS, FOOTNOTE, outside_addresses

PRIOR = 2.0  # the log-odds that a default is right. Two examples overrule it.
KNOWN_PRIOR = 10.0  # the same where spaCy agrees, which a few slips must not overrule

_LETTER = r"[\p{L}\p{M}]"
# Tokens that spaCy may leave attached to a word. Its rules do know those of ASCII,
# Chinese and Japanese, whose punctuation is left out here.
_MARK = regex.compile(
    r"(?V1)([[\p{Terminal_Punctuation}՝]--[\x00-\x7f\u3000-\u303f\uff00-\uffef]])\1*+"
    r"(?!(?<=\d.)\d)"
    rf"|[—―⸺⸻]++|–(?:(?<={_LETTER}–)|(?={_LETTER}))|--++(?<={_LETTER}-+)"
    rf"|[{BULLETS}]++|(?m:^)[*+\-](?=\p{{Lu}}\p{{Ll}})"
)
_FOOTNOTE_PART = regex.compile(r"[\p{L}\p{M}\d]+|\S(?:(?<=[^\[\]])[⁰¹²³⁴-⁹†‡*]+)?")
_STOP = regex.compile(r"\.(?<=(?P<word>\S{0,30}[^\s.])\.)(?![\w.])")  # after a word
_UP_TO_A_START = regex.compile(r"\W{0,200}+")
_NUMBER = regex.compile(r"(?r)(?<![\w.,:])(?:\d{1,2}\.)?\d{1,3}$")
_NEXT_WORD = regex.compile(r",|\s+\w")
_INNER_STOP = regex.compile(
    r"\.(?=,|\s++\W?\w)(?<=(?<![\w.'’\-])(?P<word>\p{L}[\p{L}\p{M}]{0,11})\.)"
)
_AFTER_NUMBER = regex.compile(r"(?<=\d )")
_ABBREVIATED = Looks.TITLE, Looks.INITIAL, Looks.CLIPPED
_INITIALS = regex.compile(r"(?<![\w.])(?:(?:\p{L}\p{M}*+){1,3}+\.){2,6}+(?![\p{L}\d])")

Spans = list[tuple[int, int]]


def marks(text: str) -> tuple[Spans, Spans]:
    """The tokens of footnotes, and then dashes, bullets and other scripts' stops."""
    notes = [
        part.span()
        for note in outside_addresses(FOOTNOTE, text)
        for part in _FOOTNOTE_PART.finditer(text, *note.span())
    ]
    return notes, [m.span() for m in outside_addresses(_MARK, blanked(text, notes))]


def blanked(text: str, spans: Spans) -> str:
    """With spaces in place of those spans, which are in order."""
    parts: list[str] = []
    done = 0
    for start, end in spans:
        parts += text[done:start], " " * (end - start)
        done = end
    return "".join(parts) + text[done:]


def beside_marks(text: str, spans: Spans) -> Iterator[tuple[int, Seam]]:
    for start, end in spans:
        mark = shape(text[start:end])
        for at, other in (start, text[start - 1 : start]), (end, text[end : end + 1]):
            if other.strip():
                side = f"mark {mark} {at == end:d}"
                yield at, Seam([side, f"{side} {shape(other)}"], PRIOR)


def before_stops(
    text: str,
    cuts: Container[int],
    special_cases: Container[str],
    ends_sentence: Callable[[range], bool],
    joins: bool,
) -> Iterator[tuple[int, Seam]]:
    """A sentence's last stop is a token. With `joins`, an ordinal keeps its own.

    `cuts` are spaCy's. `ends_sentence` tells if the next starts at one of some offsets.
    """
    for stop in _STOP.finditer(text):
        at, word = stop.start(), stop["word"]
        after_digit = word[-1].isdigit()
        if at in cuts and not after_digit:
            continue
        bare = word[_UP_TO_A_START.match(word).end() :]
        dotted = "." in bare and not after_digit
        if dotted or f"{bare}." in special_cases:
            continue
        following = range(stop.end(), _UP_TO_A_START.match(text, at).end() + 1)
        if ends_sentence(following):
            yield at, Seam([f"last {shape(word[-2:])}", f"last word {bare}"], PRIOR)
        elif joins and _NUMBER.search(word) and _NEXT_WORD.match(text, stop.end()):
            yield at, Seam(["ordinal"], -PRIOR if at in cuts else -KNOWN_PRIOR)


def after_abbreviations(
    text: str,
    cuts: Container[int],
    ends_sentence: Callable[[range], bool],
    is_neutral: bool,
) -> Iterator[tuple[int, Seam]]:
    """A title, an initial or a Roman ordinal keeps its stop inside a sentence.

    So does a small word such as `nr.`, unless spaCy has patterns for the language.
    """
    for stop in _INNER_STOP.finditer(text):
        at, word = stop.start(), stop["word"]
        is_short = is_caseless(word[0]) and length(word) <= SHORT
        is_unit = length(word) == 1 and _AFTER_NUMBER.match(text, stop.start("word"))
        may_be = is_short or is_unit or is_roman(word) or looks(word) in _ABBREVIATED
        if not (may_be and at in cuts) or (is_small(word[0]) and not is_neutral):
            continue
        if not ends_sentence(range(at + 1, _UP_TO_A_START.match(text, at).end() + 1)):
            yield at, Seam([f"shortened {shape(word)}", f"shortened {word}."], -PRIOR)
    for stop in URDU_INITIAL.finditer(text):
        yield stop.start(), Seam(["shortened ۔"], -PRIOR)


def inside_initials(text: str) -> Iterator[tuple[int, Seam]]:
    """An abbreviation with a stop after each part, such as `z.B.`, is one token."""
    for match in _INITIALS.finditer(text):
        word, start = match.group(), match.start()
        sizes = [len(GRAPHEME.findall(part)) for part in word[:-1].split(".")]
        if sizes[-1] == 1 or sizes.count(1) > 1:  # unlike `x.com.` at a sentence's end
            for i in range(1, len(word)):
                if "." in word[i - 1 : i + 1]:
                    place = f"initials {word[i] == '.':d} {i + 1 == len(word):d}"
                    yield start + i, Seam([place, f"{place} {word.lower()}"], -PRIOR)
