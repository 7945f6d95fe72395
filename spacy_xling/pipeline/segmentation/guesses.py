"""Guesses which stops end no sentence, where no small letter after them says so."""

from collections.abc import Callable, Container
from typing import NamedTuple

import regex

from ...letters import small
from .abbreviations import Looks, is_roman, is_verb, looks
from .characters import WORD, is_caseless, is_small, length
from .gaps import Gap
from .quotations import is_reported
from .surroundings import Surroundings
from .typography import TERMINAL

SHORT = 4  # letters and vowel signs, of a word that a stray dot is taken to shorten
CLAUSE_WORDS = 6  # of a clause that says who spoke
NAMED_CLAUSE_WORDS = 3  # the same, if it starts with a name, as a sentence may too
ORDINAL, SPEECH, STRAY = "ordinal", "speech", "stray"

_ARMENIAN = regex.compile(r"\p{Armenian}")
_NEVER_DOTTED = regex.compile(r"[\p{Thai}\p{Ethiopic}]")  # they end no sentence so
# Units, and the year and century in languages that may end a sentence with a date.
_MEASURE = regex.compile(
    r"[a-x]{1,3}|[гвмрстлч]|гг|вв|рр|мм|см|км|кг|ст|млн|\p{L}+\p{Lu}.*"
)
_FEW_WORDS = regex.compile(
    r"(?<=(?:^|\p{Sentence_Terminal}\s|\n\n)(?:\S{1,30}\s){1,4})"
)
_DOT_AND_DASH = regex.compile(r"\. [\-–—]")
_TRAILS_OFF = regex.compile(r"\.{2,}|…|[?!]\)")
_ASIDE = regex.compile(r"[(\[][?!.…]+[)\]]$")  # as in `(!)`


class Guesser(NamedTuple):
    """For the gaps of one text, with what is known of its language."""

    around: Surroundings
    common_words: Container[str]
    is_opener: Callable[[str], bool]
    abbreviations: Container[str]
    ordinals: bool

    def hides_case(self, gap: Gap) -> bool:
        """Whether the next word's case says nothing of a sentence's start."""
        first = gap.word[:1]
        if is_small(first):
            return gap.is_terminal and self.around.lacks_capitals(gap.end)
        return self.around.is_in_capitals(gap.end + len(gap.lead))

    def recased(self, gap: Gap) -> Gap:
        """As it would likely be written in ordinary case, if it `hides_case`."""
        stem = small(gap.stem)
        forms = (stem, stem.title(), gap.stem)
        known = [form for form in forms if form + gap.tail in self.abbreviations]
        if known and (known[0] == stem or stem not in self.common_words):
            stem = known[0]
        elif is_roman(gap.bare) or self._is_initial_or_acronym(gap):
            stem = gap.stem
        earlier, word, after = map(small, (gap.earlier, gap.word, gap.after))
        gap = gap._replace(earlier=earlier, stem=stem, word=word, after=after)
        if self._goes_on(gap):
            return gap
        return gap._replace(word=word.capitalize(), after=after.title())

    def reason(self, gap: Gap) -> str | None:
        """Why the sentence is likely to go on, if it is."""
        first = gap.word[:1]
        if is_small(first) or (first.isupper() and self.is_opener(small(gap.word))):
            return None
        if _DOT_AND_DASH.fullmatch(gap.tail):
            gap = gap._replace(tail=".")
        if gap.tail == ".":
            reason = self._reason_for_dot(gap)
        else:
            reason = SPEECH if gap.is_terminal and self._is_reported(gap) else None
        return None if reason and self._is_plain_word(gap) else reason

    def _is_initial_or_acronym(self, gap: Gap) -> bool:
        """For a word in capitals. One with no vowel is a title if it comes first."""
        word, at = gap.bare, gap.end
        if length(word) == 1:
            is_word = small(word) in self.common_words or self.around.has_word(word, at)
            return not (is_word and looks(small(word)) is Looks.SYLLABLE)
        is_last = not (_is_first(gap) or gap.earlier[-1:].isdigit())
        return looks(small(word)) is Looks.CLIPPED and is_last and gap.word.isupper()

    def _is_reported(self, gap: Gap) -> bool:
        text = self.around.text
        if not is_reported(gap, text, CLAUSE_WORDS):
            return False
        if is_small(gap.word[:1]) and self.is_opener(gap.word):
            return is_reported(gap, text, NAMED_CLAUSE_WORDS + 1)
        if not gap.word[:1].isupper():
            return True
        is_name = self.around.has_name(gap.word, gap.end)
        return is_reported(gap, text, NAMED_CLAUSE_WORDS if is_name else 2)

    def _is_plain_word(self, gap: Gap) -> bool:
        """Whether the next word owes its capital to the start of a sentence."""
        is_capital = gap.word[:1].isupper() and not gap.after.endswith(".")
        return is_capital and self.around.has_word(small(gap.word), gap.end)

    def _goes_on(self, gap: Gap) -> bool:
        if not gap.is_terminal or gap.stem + gap.tail in self.abbreviations:
            return True
        if _ASIDE.search(gap.tail):
            return True
        if _TRAILS_OFF.fullmatch(gap.tail):
            return not self.is_opener(gap.word)
        if gap.tail != ".":
            return self._is_reported(gap)
        if gap.digits:
            in_capitals = self.around.is_in_capitals(gap.end + len(gap.lead))
            is_ordinal = self.ordinals or (gap.may_be_ordinal and not in_capitals)
            return is_ordinal and not self.is_opener(gap.word)
        if _ARMENIAN.search(gap.stem):  # its dot is a pause
            return self.around.has_own_stop(gap.end)
        is_short = looks(gap.bare) in (Looks.DOTTED, Looks.INITIAL) or _is_measure(gap)
        return is_short or bool(self._reason_for_dot(gap))

    def _reason_for_dot(self, gap: Gap) -> str | None:
        word = gap.bare
        if gap.digits or is_roman(word):
            return ORDINAL if self._is_ordinal(gap) else None
        found = looks(word)
        follows_number = gap.earlier[-1:].isdigit()
        if _is_measure(gap):  # `In 1990 a.` would be too short for a sentence
            is_early = len(word) == 1 and _FEW_WORDS.match(self.around.text, gap.end)
            return Looks.INITIAL if is_early and not word.isascii() else None
        if is_small(word[-1:]) and _ends_phrase(gap):
            return None
        if found in (Looks.TITLE, Looks.INITIAL, Looks.DOTTED):
            return found
        is_syllable = found in (Looks.CLIPPED, Looks.SYLLABLE)
        if is_syllable and length(word) == 1 and is_small(word[0]) and follows_number:
            return Looks.INITIAL
        if is_syllable and is_caseless(word[0]) and _precedes_initial(gap):
            return Looks.INITIAL
        if found is Looks.CLIPPED or (is_syllable and _is_first(gap)):
            reason = str(found)
        elif is_caseless(word[:1]) and self._is_stray(gap):
            reason = STRAY
        else:
            return None
        is_word = word in self.common_words or self.around.has_word(word, gap.end)
        return None if is_word else reason

    def _is_ordinal(self, gap: Gap) -> bool:
        if (gap.digits and not gap.may_be_ordinal) or not WORD.match(gap.word):
            return False
        if is_caseless(gap.word[0]):
            return self.ordinals or self.around.has_own_stop(gap.end)
        if self.ordinals:
            return True
        if gap.digits:
            return gap.digits < 3 and self.around.has_ordinals(gap.end)
        return _is_first(gap) or (gap.bare == "II" and gap.earlier.islower())

    def _is_stray(self, gap: Gap) -> bool:
        """Whether it is a short word's dot, where sentences end in another way."""
        if (
            length(gap.bare) > SHORT
            or not WORD.fullmatch(gap.bare)
            or is_verb(gap.bare)
        ):
            return False
        return bool(_NEVER_DOTTED.match(gap.bare)) or self.around.has_own_stop(gap.end)


def _is_first(gap: Gap) -> bool:
    return not gap.earlier or bool(TERMINAL.match(gap.earlier[-1]))


def _is_measure(gap: Gap) -> bool:
    is_short = looks(gap.bare) is not Looks.WORD and _MEASURE.fullmatch(gap.bare)
    return gap.earlier[-1:].isdigit() and bool(is_short)


def _ends_phrase(gap: Gap) -> bool:
    """Whether it is the last part of an abbreviation such as `a.m.` or `т. д.`."""
    is_second = gap.earlier.endswith(".") and length(gap.earlier) == 1
    return "." in gap.bare and gap.bare.islower() or is_second and gap.earlier.islower()


def _precedes_initial(gap: Gap) -> bool:
    is_short = looks(gap.word) in (Looks.INITIAL, Looks.CLIPPED, Looks.SYLLABLE)
    return is_short and gap.after == f"{gap.word}."
