"""Marks that end a sentence in one script, though Unicode does not say so."""

import regex

from .abbreviations import LETTER_NAMES_IN_URDU
from .typography import Tidied

_INDIC = r"[\u0900-\u0dff\p{Ol_Chiki}\p{Meetei_Mayek}]"
_ROMANISED = r"[ṃṁḥṛṣṇṭḍ][^\n.]{0,80}\w"
# Bars stand for a danda in the scripts of India, and in their romanisation.
BARS = rf"\|(?<=(?:{_INDIC}[\p{{Pe}}\p{{Pf}}\"'\d ]{{0,6}}|{_ROMANISED} ?)\|)\|?+"
VERSE_NUMBER = (
    rf"(?P<opens>[।॥]{{1,2}}+|{BARS}|\|\||//) ?"
    r"(?P<number>\d{1,4}(?:[.,:\-–]\d{1,4}){0,3}) ?(?P<closes>[।॥|]{1,2}+|//)"
)
COLONS = r"፡ ?፡|: ?:(?<=\p{Ethiopic}[\p{Pe}\p{Pf}\"\d ]{0,6}: ?:)"
# Tibetan leaves out the shad after the letters whose last stroke looks like one.
# Thai has no stop, but its polite particles come last in a sentence.
UNWRITTEN_STOP = regex.compile(
    r"(?=[ཀགཤค])(?:[ཀགཤ][\u0f72\u0f7a\u0f7c]?+\K(?=\s++[\u0f40-\u0f6c])"
    r"|(?:ครับ|ค่ะ|คะ)\K(?=\s++\p{Thai}))"
)

_LOCAL_STOP = regex.compile(
    rf"(?=[:፡|།༎।॥/])(?:{VERSE_NUMBER}|{BARS}|{COLONS}"
    r"|:(?<=\p{Armenian}[\p{Pe}\p{Pf}]{0,2}:)(?!\d)"
    r"|[།༎](?<=[\p{L}\p{M}]་? ?.)(?: ?[།༎])*+)"
)
_GREEK_QUESTION = regex.compile(r";(?<=\p{Greek} ?;)")
_STOP_BEFORE_LETTER = regex.compile(r"।(?=\p{L})")
_COMMA = regex.compile("၊")  # Burmese's, which Unicode takes for a stop
_ELIDED_START = regex.compile(r"['’]\p{Ll} (?=\p{Lu})")  # the next word has the capital
# Urdu writes its own stop after initials too. Some letters' names are also words.
_URDU_NAME = rf"(?:{LETTER_NAMES_IN_URDU})"
_URDU_WORD = r"(?:سی|ای|جی|کے|این|او|پی|وی)"
URDU_INITIAL = regex.compile(
    rf"۔(?:(?<=\b(?:{_URDU_NAME}|{_URDU_NAME}۔ ?{_URDU_WORD})۔)"
    rf"|(?<=\b{_URDU_WORD}۔)(?= ?(?:{_URDU_NAME}|{_URDU_WORD})۔))"
)


def with_plain_stops(text: Tidied) -> Tidied:
    """With marks that the splitter reads rightly. The danda is its stop."""
    for pattern, mark in (
        (_COMMA, ","),
        (URDU_INITIAL, ","),
        (_GREEK_QUESTION, "?"),
        (_LOCAL_STOP, "।"),
        (UNWRITTEN_STOP, "।"),
    ):
        text = text.edited([m.span() for m in pattern.finditer(text.text)], mark)
    lost = _STOP_BEFORE_LETTER.finditer(text.text)
    text = text.edited([(m.end(), m.end()) for m in lost], " ")
    return Tidied(_ELIDED_START.sub(lambda m: f"{m[0][0]}A ", text.text), text.offsets)
