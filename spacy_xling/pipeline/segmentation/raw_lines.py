"""Raw text as the splitter learns from it, and the habits that counting shows."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import accumulate

import regex

from .characters import UNSPACED, WORD, is_small
from .gaps import Gap, gaps
from .local_stops import with_plain_stops
from .typography import marker_end, tidied, without_footnotes

STRETCH_LINES = 200  # are judged together, since a file may join texts of both kinds
SENTENCE_LINES = 0.85  # lines are sentences if they have this share of the plain ends
OWN_STOP = 0.2  # a mark that ends this share of the sentences is a full stop
INFORMAL = 0.05  # past this share of small starts, a small letter tells little
SHORT_WORD = 5  # no longer word is taken for an abbreviation without other evidence

_SMALL_NUMBER = regex.compile(r"(?<!\d)\d{1,2}(?!\d)")
_LONG_WORD = regex.compile(rf"(?r)(?:\p{{Alphabetic}}\p{{M}}*?){{{SHORT_WORD + 1}}}$")
_CLOSERS = regex.compile(r"(?r)[\s\p{Pe}\p{Pf}\p{Pi}\"']*$")


class RawLines:
    """Lines of sentences or of paragraphs, in parts that were written independently."""

    def __init__(
        self, parts: Iterable[Iterable[str]], common_words: Collection[str]
    ) -> None:
        self.lines: list[str] = []
        self.stretch_of: list[tuple[int, int]] = []
        for number, part in enumerate(parts):
            texts = map(_plain, part)
            for i, text in enumerate(filter(None, texts)):
                self.lines.append(f"{text} ")
                self.stretch_of.append((number, i // STRETCH_LINES))
        self.starts = list(accumulate(map(len, self.lines), initial=0))
        self.line_starts = set(self.starts)
        self.text = text = "".join(self.lines)
        self.gaps = list(gaps(text))
        self.words = Counter(WORD.findall(text))
        self.small_numbers = len(_SMALL_NUMBER.findall(text))

        self.stops = self._own_stops()
        self.pauses: set[str] = set()
        ends = [gap for gap in self.gaps if self.is_plain_end(gap)]
        self.has_capitals = share(is_small(gap.word[:1]) for gap in ends) <= 0.5
        small = share(self.goes_on(gap) for gap in ends if gap.tail == ".")
        self.is_informal = small > INFORMAL
        if small > 0.5:  # as in Armenian, where a dot is a mere pause
            self.pauses = {"."}
        self.openers = self._openers(common_words)

    def line_of(self, gap: Gap) -> int:
        """That of the text before the gap."""
        return bisect_right(self.starts, gap.end - 1) - 1

    def follows_marker(self, gap: Gap) -> bool:
        line = self.line_of(gap)
        return gap.end - self.starts[line] <= marker_end(self.lines[line])

    def has_stop(self, gap: Gap) -> bool:
        is_stop = gap.is_terminal or _last_mark(gap.tail) in self.stops
        return is_stop and gap.tail not in self.pauses

    def is_dot(self, gap: Gap) -> bool:
        """Whether it might be either a full stop or an abbreviation's."""
        return gap.tail == "." and self.has_stop(gap)

    def is_plain_end(self, gap: Gap) -> bool:
        """Whether the text before the gap can hardly be an abbreviation."""
        stem = gap.stem[-SHORT_WORD - 1 :]
        is_long = _LONG_WORD.search(gap.stem)
        is_word = is_long or "." not in gap.tail or UNSPACED.search(stem)
        return self.has_stop(gap) and bool(is_word)

    def goes_on(self, gap: Gap) -> bool:
        return self.has_capitals and is_small(gap.word[:1])

    def is_opener(self, gap: Gap) -> bool:
        return gap.word[:1].isupper() and gap.word.lower() in self.openers

    def paragraphs(self) -> set[int]:
        """The lines that may hold several sentences."""
        inside: Counter[int] = Counter()
        stretches: dict[tuple[int, int], list[bool]] = defaultdict(list)
        for gap in self.gaps:
            is_sure = self.is_opener(gap) and self.has_stop(gap)
            if is_sure or (self.is_plain_end(gap) and not self.goes_on(gap)):
                line, at_end = self.line_of(gap), gap.end in self.line_starts
                stretches[self.stretch_of[line]].append(at_end)
                inside[line] += not at_end
        of_sentences = {
            stretch
            for stretch, ends in stretches.items()
            if sum(ends) >= SENTENCE_LINES * len(ends)
        }
        return {
            line
            for line, stretch in enumerate(self.stretch_of)
            if stretch not in of_sentences or inside[line] > 2
        }

    def _own_stops(self) -> set[str]:
        """The marks that serve as a full stop, as the colon may in Armenian.

        A text that mostly ends its sentences with a dot has none, whatever it quotes.
        """
        before_lines = Counter(_last_mark(line[-8:]) for line in self.lines)
        before_capitals = Counter(
            _last_mark(gap.tail)
            for gap in self.gaps
            if gap.word.istitle() and self.words[gap.word.lower()]
        )
        return {
            mark
            for counts in (before_lines, before_capitals)
            if counts["."] < max(counts.values(), default=0)
            for mark, count in counts.items()
            if mark and count >= max(OWN_STOP * counts.total(), 10)
        }

    def _openers(self, common_words: Collection[str]) -> set[str]:
        """The words that have a capital mostly where a sentence starts."""
        first = Counter(
            gap.word
            for gap in self.gaps
            if gap.end in self.line_starts or self.is_plain_end(gap)
        )
        after_gap = Counter(gap.word for gap in self.gaps)
        seen = {word.lower() for word in first if self.words[word.lower()]}
        # spaCy's lists have nouns too, so they stand in only for a text that is tiny.
        shown = [word for word in common_words if self.words[word]]
        is_tiny = len(shown) < len(common_words) / 10
        return {
            word
            for word in seen.union(common_words if is_tiny else shown)
            if (title := word.capitalize()) != word
            and self.words[title] - after_gap[title] <= first[title]
            and (first[title] or self.words[title] <= self.words[word])
        }


def _plain(line: str) -> str:
    return with_plain_stops(without_footnotes(tidied(line))).text.strip()


def share(answers: Iterable[bool]) -> float:
    counts = Counter(answers)
    return counts[True] / (counts.total() + 1)


def _last_mark(text: str) -> str:
    """The last punctuation, but for closing quotes and brackets."""
    mark = _CLOSERS.sub("", text, count=1)[-1:]
    return "" if not mark or WORD.match(mark) or mark.isdigit() else mark
