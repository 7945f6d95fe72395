"""What changed between two parses of the same words. Punctuation is left out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

import numpy as np

from ..formats.conllu import Row, Sentence

LENGTHS = ("1–10", "11–20", "21–30", "31–40", "41 or more")
BINS = 10
RESAMPLES = 2000


class Attachment(NamedTuple):
    """What one parser made of one word."""

    head: int
    relation: str
    confidence: float
    right: bool | None  # None without gold

    @classmethod
    def of(cls, row: Row, gold: Row | None) -> "Attachment":
        misc = dict(item.partition("=")[::2] for item in row.misc.split("|"))
        right = int(row.head) == int(gold.head) if gold else None
        return cls(int(row.head), row.deprel, float(misc["HeadProb"]), right)


class ComparedWord(NamedTuple):
    form: str
    upos: str  # the gold's, if there is any
    sentence_length: int
    before: Attachment
    after: Attachment

    @property
    def changed(self) -> bool:
        return self.before.head != self.after.head

    @property
    def gain(self) -> int:
        return bool(self.after.right) - bool(self.before.right)


class Group(NamedTuple):
    """In per cent: UAS, or without gold the mean confidence, and changed heads."""

    name: str
    words: int
    before: float
    after: float
    changed: float


class Bin(NamedTuple):
    """The words whose confidence is in a tenth of the range, from `low`."""

    low: float
    words: int
    confidence: float
    accuracy: float


def compare(
    before: Iterable[Sentence],
    after: Iterable[Sentence],
    gold: Iterable[Sentence] | None = None,
) -> list[list[ComparedWord]]:
    """The sentences' words, from parses that have `HeadProb` in MISC."""
    sentences = []
    for old, new, true in zip(before, after, repeat(None) if gold is None else gold):
        rows = zip(old.words, new.words, true.words if true else repeat(None))
        size = len(new.words)
        sentences.append(
            [
                ComparedWord(
                    b.form, (g or b).upos, size, *(Attachment.of(r, g) for r in (a, b))
                )
                for a, b, g in rows
            ]
        )
    return sentences


def scored(*sentences: list[ComparedWord]) -> list[ComparedWord]:
    return [word for words in sentences for word in words if word.upos != "PUNCT"]


def length_class(length: int) -> str:
    return LENGTHS[min((length - 1) // 10, len(LENGTHS) - 1)]


def by_upos(words: Iterable[ComparedWord]) -> list[Group]:
    return sorted(_groups(words, lambda w: w.upos), key=lambda group: -group.words)


def by_length(words: Iterable[ComparedWord]) -> list[Group]:
    groups = _groups(words, lambda word: length_class(word.sentence_length))
    return sorted(groups, key=lambda group: LENGTHS.index(group.name))


def group(name: str, words: Sequence[ComparedWord]) -> Group:
    before, after = (
        100 * fmean(a.confidence if a.right is None else a.right for a in side)
        for side in zip(*((word.before, word.after) for word in words))
    )
    return Group(name, len(words), before, after, 100 * fmean(w.changed for w in words))


def _groups(
    words: Iterable[ComparedWord], key: Callable[[ComparedWord], str]
) -> list[Group]:
    members = defaultdict(list)
    for word in words:
        members[key(word)].append(word)
    return [group(name, own) for name, own in members.items()]


def calibration(attachments: Iterable[Attachment]) -> list[Bin]:
    members = defaultdict(list)
    for attachment in attachments:
        members[min(int(attachment.confidence * BINS), BINS - 1)].append(attachment)
    return [
        Bin(
            number / BINS,
            len(own),
            fmean(a.confidence for a in own),
            fmean(bool(a.right) for a in own),
        )
        for number, own in sorted(members.items())
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """The mean gap between confidence and accuracy, over words, in points."""
    gaps = [abs(b.confidence - b.accuracy) for b in bins]
    return 100 * fmean(gaps, [b.words for b in bins])


def gain_interval(sentences: Iterable[list[ComparedWord]]) -> tuple[float, float]:
    """For the gain in UAS: the middle 95% of a paired bootstrap over sentences."""
    own = [words for words in map(scored, sentences) if words]
    counts = np.array([(sum(word.gain for word in words), len(words)) for words in own])
    random = np.random.default_rng(0)
    draws = (random.choice(counts, len(counts)).sum(0) for _ in range(RESAMPLES))
    low, high = np.percentile([100 * gain / n for gain, n in draws], [2.5, 97.5])
    return float(low), float(high)


def gain_p_value(sentences: Iterable[list[ComparedWord]]) -> float:
    """A two-sided paired t-test on each sentence's number of right heads.

    It takes the normal distribution for Student's, so it needs hundreds of sentences.
    """
    gains = [sum(word.gain for word in scored(words)) for words in sentences]
    if not (error := stdev(gains) / len(gains) ** 0.5):
        return 0.0 if any(gains) else 1.0
    return 2 * NormalDist().cdf(-abs(fmean(gains)) / error)
