"""Finds where sentences start, from the characters around punctuation."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any

import regex

from ...models.logistic import Decision, fit, log_odds
from ..base import StoredAsJson
from .any_script import with_plain_stops
from .characters import is_small, shape
from .gaps import Gap, gaps
from .raw_labels import labelled
from .raw_lines import RawLines
from .typography import (
    ADDRESS,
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
_AFTER_BLANK_LINE = regex.compile(r"(?:\n[^\S\n]*+\n|\u2029)\s*+")
_INLINE_BULLET = regex.compile(
    rf"[{BULLETS}](?<=[\p{{Sentence_Terminal}}:]\W{{1,8}})[^\S\n]*+"
)
_INNER_MARK = regex.compile(r"[\n\u2029]|(?:[^\w\s,\-'’]|[\-'’](?!\w))\W{0,99}+(?!$)")
_CAPITALISED = regex.compile(r"\p{Lu}\w*")
_REFERS = regex.compile(r"(?<=\b\p{Lu}\p{Ll}{0,2}\. )\d")  # as in `Fig. 3.`
_NO_WORDS = regex.compile(r"\W*+(?:\d{1,2}\.\s+)?")


class Splitter(StoredAsJson):
    """A blank line always ends a sentence, and a list's item always starts one.

    Untrained, it splits after a full stop, unless a small letter follows. It then takes
    `common_words` for the openers, which are the words that have a capital only at a
    sentence's start. `ordinals` says that the language writes them as in `3. Mai`.
    """

    def __init__(
        self, common_words: Collection[str] = (), ordinals: bool = False
    ) -> None:
        self.common_words = frozenset(common_words)
        self.learned = {
            "weights": {},
            "abbreviations": {},
            "openers": dict.fromkeys(sorted(common_words), True),
            "ordinals": ordinals,
            "any_script": True,
        }

    def left_out(self, stored: dict[str, Any]) -> dict[str, Any]:
        """Its weights show the openers: common words that followed many shapes."""
        if "openers" in stored:
            return {"any_script": False}
        names = (
            name for name in stored["weights"] if name.startswith("shape and next")
        )
        counts = Counter(name.rpartition(" ")[2] for name in names)
        found = (word.lower() for word, n in counts.items() if n > 3 and word.istitle())
        openers = sorted(self.common_words.intersection(found))
        flags = {"ordinals": False, "any_script": False}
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
        self.learned["abbreviations"] = known
        raw = RawLines([tagged, lines], self.common_words)
        self.learned["openers"] = dict.fromkeys(sorted(raw.openers), True)
        decisions = (
            Decision(*self._features(gap), answer)
            for gap, answer in labelled(raw, known)
        )
        self.learned["weights"] = fit(decisions, l2=0.5)

    def expect_abbreviations(self, special_cases: Iterable[str]) -> None:
        """Until it learns, special cases like `Prof.` end no sentence."""
        cases = (case for case in special_cases if case.endswith(".") and len(case) > 2)
        self.learned["abbreviations"] |= dict.fromkeys(sorted(cases), True)

    def add_abbreviation(self, text: str) -> None:
        """Its punctuation then ends a sentence only before an opener."""
        if TERMINAL.match(text[-1:]) and any(map(str.isalnum, text)):
            self.learned["abbreviations"][text] = ADDED

    def starts(self, text: str) -> list[int]:
        """The offsets of all sentences but the first, in order."""
        if not _INNER_MARK.search(text):  # as in most lines of a large raw text
            return []
        read, weights = without_footnotes(tidied(text)), self.learned["weights"]
        if self.learned["any_script"] and not weights:  # else raw text showed its stops
            read = with_plain_stops(read)
        plain, offsets = read
        found = {
            gap.end
            for gap in gaps(plain)
            if log_odds(weights, *self._features(gap)) > 0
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
        found.update(match.end() for match in _AFTER_BLANK_LINE.finditer(plain))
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
        return word[:1].isupper() and word.lower() in self.learned["openers"]

    def _has_lost_space(self, gap: Gap) -> bool:
        """For a gap that was put in. `Math.Round` and `Yahoo!Mail` lost none."""
        if not gap.word[:1].isupper() or gap.tail[:1] not in ".?!" or gap.digits:
            return True
        is_word = len(gap.stem) > 3 and is_small(gap.stem[0])
        is_common = self._is_opener(gap.word) or gap.word.lower() in self.common_words
        knows_none = not (self.common_words or self.learned["openers"])
        return is_word or is_common or knows_none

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
        known = self.learned["abbreviations"]
        if known.get(stem.lstrip('([„“"') + tail) == ADDED:
            return [], PRIOR if opener else -PRIOR
        abbreviation = stem + tail in known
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
        ordinal = self.learned["ordinals"] and 0 < gap.digits <= 3
        goes_on = is_small(word[:1]) or gap.is_amid_marks
        initial = len(stem) == 1 and stem.isupper() and tail == "." and not opener
        likely = ends and not (abbreviation or ordinal or initial or goes_on)
        return features, PRIOR if likely else -PRIOR
