"""Finds where sentences start, from the characters around punctuation."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any

import regex
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...letters import is_word_char
from ...models.logistic import Decision, fit, log_odds
from ..base import StoredAsJson
from .abbreviations import Looks
from .characters import is_caseless, is_small, length, shape
from .gaps import Gap, gaps
from .guesses import SPEECH, Guesser
from .local_stops import UNWRITTEN_STOP, with_plain_stops
from .raw_labels import labelled
from .raw_lines import RawLines
from .surroundings import Surroundings
from .typography import (
    ADDRESS,
    AFTER_BLANK_LINE,
    BULLETS,
    TERMINAL,
    list_items,
    tidied,
    without_footnotes,
)

PRIOR = 2.5
ADDED = "added"  # marks an abbreviation that the user has named

_LONE_ADDRESSES = regex.compile(
    rf"\s*+(?:{ADDRESS.pattern}(?<![,;:])\s++)++(?=\p{{Lu}})"
)
_INLINE_BULLET = regex.compile(
    rf"[{BULLETS}](?<=[\p{{Sentence_Terminal}}:]\W{{1,8}})[^\S\n]*+"
)
_INNER_MARK = regex.compile(r"[\n\u2029]|(?:[^\w\s,\-'’]|[\-'’](?!\w))\W{0,99}+(?!$)")
_CAPITALISED = regex.compile(r"\p{Lu}\w*")
_REFERS = regex.compile(r"(?<=\b\p{Lu}\p{Ll}{0,2}\. )\d")  # as in `Fig. 3.`
_NO_WORDS = regex.compile(r"\W*+(?:\d{1,2}\.\s+)?")


class Splitter(StoredAsJson):
    """A blank line always ends a sentence, and a list's item always starts one.

    Untrained, it splits after a full stop, unless a small letter follows or a `Guesser`
    objects. It then takes `common_words` for the openers, which are the words that have
    a capital only at a sentence's start. `ordinals` says that the language writes them
    as in `3. Mai`.
    """

    hashed = ("weights", "openers")

    def __init__(
        self, common_words: Collection[str] = (), ordinals: bool = False
    ) -> None:
        self.common_words = frozenset(common_words)
        self.learned = {
            "weights": {},
            "abbreviations": {},
            "openers": dict.fromkeys(map(hash_string, common_words), True),
            "ordinals": ordinals,
            "guesses": True,
        }

    def left_out(self, stored: dict[str, Any]) -> dict[str, Any]:
        """Weights that were learned without the guesses could not overrule them.

        They show the openers, which are common words that followed many shapes.
        """
        if "openers" in stored:
            guesses = stored.get("any_script", False) and not stored["weights"]
            return {"guesses": guesses}
        names = (
            name for name in stored["weights"] if name.startswith("shape and next")
        )
        counts = Counter(name.rpartition(" ")[2] for name in names)
        found = (word.lower() for word, n in counts.items() if n > 3 and word.istitle())
        openers = sorted(self.common_words.intersection(found))
        flags = {"ordinals": False, "guesses": False}
        return {"openers": dict.fromkeys(openers, True), **flags}

    def learn(
        self,
        lines: Iterable[str],
        special_cases: Iterable[str] = (),
        tagged: Iterable[str] = (),
    ) -> None:
        """A line is a sentence or a paragraph. Special cases like `Dr.` are a hint.

        `tagged` has the texts of a POS corpus, which may differ in kind from the lines.
        """
        cases = (case for case in special_cases if case.endswith(".") and len(case) > 1)
        added = {k: v for k, v in self.learned["abbreviations"].items() if v == ADDED}
        known = dict.fromkeys(sorted(cases), True) | added
        self.learned |= {"abbreviations": known, "guesses": True}
        raw = RawLines([tagged, lines], self.common_words)
        self.learned["openers"] = dict.fromkeys(map(hash_string, raw.openers), True)
        guesser = self._guesser(raw.text)
        decisions = (
            Decision(*self._guessed_features(gap, guesser), answer)
            for gap, answer in labelled(raw, guesser)
        )
        self.learned["weights"] = fit(decisions, l2=0.5)

    def expect_abbreviations(self, special_cases: Iterable[str]) -> None:
        """Until it learns, special cases like `Prof.` end no sentence."""
        cases = (case for case in special_cases if case.endswith(".") and len(case) > 2)
        self.learned["abbreviations"] |= dict.fromkeys(sorted(cases), True)

    def add_abbreviation(self, text: str) -> None:
        """Its punctuation then ends a sentence only before an opener."""
        if TERMINAL.match(text[-1:]) and any(map(is_word_char, text)):
            self.learned["abbreviations"][text] = ADDED

    def starts(self, text: str) -> list[int]:
        """The offsets of all sentences but the first, in order."""
        if not (_INNER_MARK.search(text) or UNWRITTEN_STOP.search(text)):
            return []  # as for most lines of a large raw text
        read, weights = without_footnotes(tidied(text)), self.learned["weights"]
        plain, offsets = with_plain_stops(read) if self.learned["guesses"] else read
        guesser = self._guesser(plain)
        found = {
            gap.end
            for gap in gaps(plain)
            if log_odds(weights, *self._guessed_features(gap, guesser)) > 0
            and (offsets[gap.end - 1] < offsets[gap.end] or self._has_lost_space(gap))
        }
        # A link between two sentences is part of neither.
        for start, end in pairwise([0, *sorted(found), len(plain)]):
            if link := _LONE_ADDRESSES.match(plain, start, end + 1):
                found.add(link.end())
        found = self._with_items(plain, found)
        # A dash or an item's number is no sentence, but leads up to the next.
        for start, end in pairwise([0, *sorted(found)]):
            if _NO_WORDS.fullmatch(plain, start, end):
                is_referred_to = _REFERS.match(plain, start)
                found.discard(start if is_referred_to else end)
        found.update(match.end() for match in AFTER_BLANK_LINE.finditer(plain))
        first = len(plain) - len(plain.lstrip())
        return [offsets[at] for at in sorted(found) if first < at < len(plain)]

    def sentences(self, text: str) -> list[str]:
        edges = pairwise([0, *self.starts(text), len(text)])
        return [text[start:end].strip() for start, end in edges]

    def _with_items(self, text: str, found: set[int]) -> set[int]:
        markers = [bullet.span() for bullet in _INLINE_BULLET.finditer(text)]
        for marker, content, next_line in list_items(text):
            markers.append((marker, content))
            word = _CAPITALISED.match(text, next_line)  # an item may lack its stop
            if word and self._is_opener(word.group()):
                found.add(next_line)
        inside = {at for start, end in markers for at in range(start + 1, end + 1)}
        return found.union(start for start, _ in markers) - inside

    def _is_opener(self, word: str) -> bool:
        return word[:1].isupper() and self._opens(word.lower())

    def _opens(self, small_word: str) -> bool:
        return hash_string(small_word) in self.learned["openers"]

    def _has_lost_space(self, gap: Gap) -> bool:
        """For a gap that was put in. `Math.Round` and `Yahoo!Mail` lost none."""
        if not gap.word[:1].isupper() or gap.tail[:1] not in ".?!" or gap.digits:
            return True
        is_word = length(gap.stem) > 3 and is_small(gap.stem[0])
        is_common = self._is_opener(gap.word) or gap.word.lower() in self.common_words
        knows_none = not (self.common_words or self.learned["openers"])
        return is_word or is_common or knows_none

    def _guesser(self, text: str) -> Guesser:
        known = self.learned["abbreviations"], self.learned["ordinals"]
        return Guesser(Surroundings(text), self.common_words, self._opens, *known)

    def _guessed_features(self, gap: Gap, guesser: Guesser) -> tuple[list[str], float]:
        """A guess has features of its own, so that only its own cases overrule it."""
        guesses = self.learned["guesses"]
        if self._is_added(gap):
            return self._features(gap)
        if (guesses or gap.word.isupper()) and guesser.hides_case(gap):
            gap = guesser.recased(gap)
        if not (guesses and (reason := guesser.reason(gap))):
            return self._features(gap)
        if reason == SPEECH:
            return [f"guess speech {gap.word[:12]}"], -PRIOR
        features = [f"guess {gap.bare}. {gap.right}"]
        # Raw text is often cut wrongly after just these, by a tool that needs capitals.
        is_sure = reason == Looks.TITLE or is_caseless(gap.bare[:1])
        if not is_sure:
            context = f"{shape(gap.earlier)[:2]} {gap.left} {gap.right}"
            features += f"guess {reason} {context}", f"guess next {gap.word[:12]}"
        return features, -PRIOR

    def _is_added(self, gap: Gap) -> bool:
        word = gap.stem.lstrip('([„“"') + gap.tail
        return bool(self.learned["abbreviations"].get(word) == ADDED)

    def _features(self, gap: Gap) -> tuple[list[str], float]:
        _, earlier, stem, tail, _, word, after = gap
        left, right, ends = gap.left, gap.right, gap.is_terminal
        capital = word[:1].isupper()
        opener = self._is_opener(word)
        lexical = [
            f"word {stem.lower()}{tail}",
            f"next {ends:d} {word[:12]}",
            f"shape and next {left} {word[:12]}",
            f"earlier {earlier[-12:].lower()} {left}",
        ]
        # Few texts end a sentence with a number, so what they show of ordinals must not
        # decide these.
        if capital and gap.digits and (opener or gap.digits > 3):
            return [f"number {opener:d} {gap.digits > 3:d}", *lexical], PRIOR
        if self._is_added(gap):
            return [], PRIOR if opener else -PRIOR
        abbreviation = stem + tail in self.learned["abbreviations"]
        features = [
            f"tail {tail}",
            f"class {ends:d} {right}",
            f"sides {tail} {right}",
            f"abbreviation {abbreviation:d} {ends:d} {right}",
            f"shapes {left} {right}",
            f"length {min(len(stem), 5)} {left}",
            f"suffix {stem[-3:].lower()}{tail}",
            f"next shape {left} {shape(after)[:4]}",
            *lexical,
        ]
        if capital:
            features.append(f"opener {opener:d} {tail}")
        if gap.lead:  # such as the dash that starts a speech, whatever stands before it
            features.append(f"lead {right}")
        ordinal = self.learned["ordinals"] and 0 < gap.digits <= 3
        if ordinal and self.learned["guesses"]:
            ordinal = gap.may_be_ordinal
        goes_on = is_small(word[:1]) or gap.is_amid_marks
        initial = (
            length(stem) == 1 and stem[:1].isupper() and tail == "." and not opener
        )
        likely = ends and not (abbreviation or ordinal or initial or goes_on)
        return features, PRIOR if likely else -PRIOR
