"""Pairs the words of two tokenisations of one text, by the CoNLL 2018 task's rules."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..formats.conllu import Row, Sentence
from ..ud import unspaced, word_form

Extent = tuple[int, int]  # in the text without its spaces


@dataclass(eq=False, slots=True)
class PlacedWord:
    row: Row
    start: int  # these are its token's
    end: int
    multiword: bool
    head: "PlacedWord | None" = None


@dataclass
class Layout:
    """Where a file's sentences, tokens and words lie in its text."""

    text: str = ""
    sentences: list[Extent] = field(default_factory=list)
    tokens: list[Extent] = field(default_factory=list)
    words: list[PlacedWord] = field(default_factory=list)


def lay_out(sentences: Iterable[Sentence]) -> Layout:
    layout, forms, end = Layout(), [], 0
    for sentence in sentences:
        words: list[PlacedWord] = []
        for token, rows in sentence.tokens:
            forms.append(unspaced(token.form))
            start, end = end, end + len(forms[-1])
            layout.tokens.append((start, end))
            words.extend(PlacedWord(row, start, end, len(rows) > 1) for row in rows)
        for word in words:
            if word.row.head not in ("_", "0"):
                word.head = words[int(word.row.head) - 1]
        layout.sentences.append((words[0].start, end))
        layout.words.extend(words)
    layout.text = "".join(forms)
    return layout


def match_words(
    gold: list[PlacedWord], system: list[PlacedWord]
) -> Iterator[tuple[PlacedWord, PlacedWord]]:
    """Words match by their characters' places or, in multi-word tokens, by form."""
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].multiword or system[s].multiword:
            end = gold[g].end if gold[g].multiword else system[s].end
            # A plain word that begins before the multi-word token stays outside.
            if not system[s].multiword and system[s].start < gold[g].start:
                s += 1
            elif not gold[g].multiword and gold[g].start < system[s].start:
                g += 1
            g_stop, s_stop = _region(gold, system, g, s, end)
            yield from _common_forms(gold[g:g_stop], system[s:s_stop])
            g, s = g_stop, s_stop
        elif (gold[g].start, gold[g].end) == (system[s].start, system[s].end):
            yield gold[g], system[s]
            g, s = g + 1, s + 1
        elif gold[g].start <= system[s].start:
            g += 1
        else:
            s += 1


def _region(
    gold: list[PlacedWord], system: list[PlacedWord], g: int, s: int, end: int
) -> tuple[int, int]:
    """Where the stretch that multi-word tokens tie together stops on each side."""

    def inside(words: list[PlacedWord], i: int) -> bool:
        if i >= len(words):
            return False
        return words[i].start < end if words[i].multiword else words[i].end <= end

    while inside(gold, g) or inside(system, s):
        if g < len(gold) and (s >= len(system) or gold[g].start <= system[s].start):
            word, g = gold[g], g + 1
        else:
            word, s = system[s], s + 1
        if word.multiword:
            end = max(end, word.end)
    return g, s


def _common_forms(
    gold: list[PlacedWord], system: list[PlacedWord]
) -> Iterator[tuple[PlacedWord, PlacedWord]]:
    """A longest common subsequence, ignoring case."""
    a, b = (
        [
            (word_form(w.row.form) if w.multiword else unspaced(w.row.form)).lower()
            for w in words
        ]
        for words in (gold, system)
    )
    longest = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in reversed(range(len(a))):
        for j in reversed(range(len(b))):
            both = (a[i] == b[j]) * (1 + longest[i + 1][j + 1])
            longest[i][j] = max(both, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(a) and j < len(b):
        if a[i] == b[j]:
            yield gold[i], system[j]
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
